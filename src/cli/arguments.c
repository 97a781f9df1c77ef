/* What the commands share in reading their arguments and reporting trouble. */
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "cli/commands.h"
#include "document/open.h"
#include "formats/graph-file.h"

void
tb_cli_print_message (const char *message)
{
  g_autofree char *text = g_utf8_make_valid (message, -1);

  /* A name from a file must not be able to steer the terminal. */
  for (char *at = text; *at; at++)
    if (g_ascii_iscntrl (*at))
      *at = ' ';
  /* On a terminal it takes the place of the progress line. */
  g_printerr ("%strueband-cli: %s\n", isatty (STDERR_FILENO) ? TB_CLEAR_LINE : "", text);
}

int
tb_cli_report (const GError *error)
{
  tb_cli_print_message (error->message);
  return TB_EXIT_BAD_INPUT;
}

gboolean
tb_cli_parse (GStrv arguments, const char *usage, const char *summary, const GOptionEntry *entries,
              guint min_operands, char **operand, GError **error)
{
  g_autofree char *synopsis = g_strconcat (arguments[0], " ", usage, NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (synopsis);
  g_auto (GStrv) rest = g_strdupv (arguments);
  GStrv operands;

  g_option_context_set_summary (context, summary);
  g_option_context_add_main_entries (context, entries, textdomain (NULL));
  if (!g_option_context_parse_strv (context, &rest, error))
    return FALSE;

  operands = rest + 1 + (g_strcmp0 (rest[1], "--") == 0);
  if (g_strv_length (operands) < min_operands || g_strv_length (operands) > 1)
    return tb_fail (error, TB_ERROR_INPUT, _ ("usage: trueband-cli %s [OPTION…]"), synopsis);
  *operand = g_strdup (operands[0]);
  return TRUE;
}

TbGraph *
tb_cli_open_graph (const char *location, const char *const *settings, GError **error)
{
  g_autoptr (TbGraph) graph = tb_open_graph (location, error);
  g_autoptr (GPtrArray) sorted = NULL;

  if (!graph)
    return NULL;
  for (; settings && *settings; settings++)
    if (!tb_graph_file_apply_setting (graph, *settings, error))
      return NULL;

  sorted = tb_graph_sort (graph, error);
  if (!sorted && !g_uri_peek_scheme (location))
    g_prefix_error (error, "%s: ", location);
  return sorted ? g_steal_pointer (&graph) : NULL;
}

static gboolean
is_same_file (const char *a, const char *b)
{
  GStatBuf first, second;

  return g_stat (a, &first) == 0 && g_stat (b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino && S_ISREG (first.st_mode);
}

gboolean
tb_cli_check_output (const char *output, const char *location, const TbGraph *graph, GError **error)
{
  gboolean is_input = location && is_same_file (output, location);

  for (guint i = 0; i < graph->nodes->len; i++) {
    const TbSettings settings = tb_graph_node_get_settings (graph->nodes->pdata[i]);

    for (const TbParameter *parameter = settings.declared; parameter && parameter->name;
         parameter++) {
      g_autofree char *path = parameter->type == TB_PARAMETER_PATH
                                  ? tb_settings_dup_text (&settings, parameter->name)
                                  : NULL;
      g_autofree char *resolved = path ? tb_dup_resolved_path (graph->folder, path) : NULL;
      is_input |= resolved && is_same_file (output, resolved);
    }
  }
  return !is_input ||
         tb_fail (error, TB_ERROR_INPUT, _ ("%s: the output would overwrite an input"), output);
}
