#include "document/open.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>

#include "document/operators.h"
#include "examples.h"
#include "formats/graph-file.h"

#define EXAMPLE "hydraulic.trueband"
#define SNIFFED_BYTES 4096

static TbGraph *
new_single_source (const char *op_id, const char *parameter, const char *location, GError **error)
{
  const TbOperator *op = tb_registry_find (tb_operators_get_registry (), op_id, error);
  g_autoptr (TbGraph) graph = tb_graph_new ();

  if (!op)
    return NULL;
  if (!g_utf8_validate (location, -1, NULL)) {
    g_autofree char *shown = g_filename_display_name (location);
    tb_fail (error, TB_ERROR_INPUT, _ ("%s: the name is not valid UTF-8; rename the file"), shown);
    return NULL;
  }
  tb_graph_insert_node (graph, -1, op_id, op, NULL);
  return tb_graph_set (graph, op_id, parameter, g_variant_new_string (location), error)
             ? g_steal_pointer (&graph)
             : NULL;
}

/* Reads one byte past @limit, if there is one. */
static GString *
read_start (const char *path, gsize limit, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  FILE *file = g_fopen (path, "rbe");
  int cause = errno;
  char block[SNIFFED_BYTES];

  while (file && text->len <= limit && !feof (file) && !ferror (file))
    g_string_append_len (text, block, (gssize) fread (block, 1, sizeof block, file));
  if (file) {
    cause = ferror (file) ? errno : 0;
    fclose (file);
  }
  if (cause == 0)
    return g_steal_pointer (&text);
  tb_fail (error, TB_ERROR_INPUT, "%s: %s", path, g_strerror (cause));
  return NULL;
}

static gboolean
is_graph_file (const char *path)
{
  g_autoptr (GString) start = NULL;

  if (g_str_has_suffix (path, ".trueband"))
    return TRUE;
  /* Looking into a pipe would use it up. */
  if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
    start = read_start (path, 0, NULL);
  /* Whatever stands before it, so that a faulty graph is not read as a table. */
  return start && g_regex_match_simple ("\"trueband\"\\s*:|\"nodes\"\\s*:\\s*\\[", start->str,
                                        G_REGEX_RAW, 0);
}

static TbGraph *
read_graph_file (const char *path, GError **error)
{
  g_autoptr (GString) text = read_start (path, TB_MAX_GRAPH_FILE_BYTES, error);
  TbGraph *graph;

  if (!text)
    return NULL;
  if (text->len > TB_MAX_GRAPH_FILE_BYTES) {
    tb_fail (error, TB_ERROR_LIMIT, _ ("%s: a graph file may have at most %d MB"), path,
             TB_MAX_GRAPH_FILE_BYTES >> 20);
    return NULL;
  }
  graph = tb_graph_file_parse (text->str, text->len, path, tb_operators_get_registry (), error);
  if (graph && strchr (path, G_DIR_SEPARATOR))
    graph->folder = g_path_get_dirname (path);
  return graph;
}

TbGraph *
tb_open_graph (const char *location, GError **error)
{
  const char *scheme = strstr (location, "://") ? g_uri_peek_scheme (location) : NULL;

  if (g_strcmp0 (scheme, "http") == 0 || g_strcmp0 (scheme, "https") == 0)
    return new_single_source ("http", "url", location, error);
  if (scheme) {
    tb_fail (error, TB_ERROR_INPUT,
             _ ("cannot open %s:// addresses; http:// and https:// are known"), scheme);
    return NULL;
  }
  if (!g_str_equal (location, "-") && is_graph_file (location))
    return read_graph_file (location, error);
  return new_single_source ("file", "path", location, error);
}

TbGraph *
tb_open_example (GError **error)
{
  g_autoptr (GBytes) bytes =
      g_resource_lookup_data (tb_examples_get_resource (), "/org/trueband/examples/" EXAMPLE,
                              G_RESOURCE_LOOKUP_FLAGS_NONE, error);

  if (!bytes)
    return NULL;
  return tb_graph_file_parse (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), EXAMPLE,
                              tb_operators_get_registry (), error);
}
