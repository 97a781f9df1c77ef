#include "document/save.h"

#include "config.h"

#include <glib/gi18n.h>
#include <string.h>

#include "formats/graph-file.h"

/* Relative where the file lies under @to_folder, so that the two can move together. */
static char *
dup_moved_path (const char *path, const char *from_folder, GFile *to_folder)
{
  g_autofree char *base = g_canonicalize_filename (from_folder ? from_folder : ".", NULL);
  g_autofree char *absolute = g_canonicalize_filename (path, base);
  g_autoptr (GFile) from = g_file_new_for_path (base);
  g_autoptr (GFile) file = g_file_new_for_path (absolute);
  char *relative;

  if (g_str_equal (path, "-") || (!g_path_is_absolute (path) && g_file_equal (from, to_folder)))
    return g_strdup (path);
  relative = g_file_get_relative_path (to_folder, file);
  return relative ? relative : g_steal_pointer (&absolute);
}

static gboolean
move_paths (TbGraph *graph, const TbGraphNode *node, GFile *folder, GError **error)
{
  for (const TbParameter *parameter = node->op->parameters; parameter && parameter->name;
       parameter++) {
    g_autofree char *moved = NULL;
    const char *path;

    if (parameter->type != TB_PARAMETER_PATH ||
        !g_variant_lookup (node->values, parameter->name, "&s", &path))
      continue;
    moved = dup_moved_path (path, graph->folder, folder);
    if (!g_utf8_validate (moved, -1, NULL))
      return tb_fail (error, TB_ERROR_GRAPH, _ ("the path to “%s” is not valid UTF-8"), path);
    if (!tb_graph_set (graph, node->id, parameter->name, g_variant_new_string (moved), error))
      return FALSE;
  }
  return TRUE;
}

gboolean
tb_save_graph (const TbGraph *graph, GVariant *view, const char *path, GError **error)
{
  g_autoptr (TbGraph) copy = tb_graph_dup (graph);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *text = NULL;

  g_clear_pointer (&copy->view, g_variant_unref);
  copy->view = view ? g_variant_ref (view) : NULL;
  for (guint i = 0; i < copy->nodes->len; i++)
    if (!move_paths (copy, copy->nodes->pdata[i], folder ? folder : file, error))
      return FALSE;
  text = tb_graph_file_dup_text (copy);
  return g_file_replace_contents (file, text, strlen (text), NULL, FALSE, G_FILE_CREATE_NONE, NULL,
                                  NULL, error);
}
