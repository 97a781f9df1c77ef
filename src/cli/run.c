/* trueband-cli run: writes one node's rows as CSV. */
#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/overhead.h"
#include "formats/csv-writer.h"

#define MAX_BATCH_ROWS (1 << 20)
/* How long a paced replay sleeps before it looks for Ctrl-C again. */
#define MAX_NAP_US 50000

typedef struct {
  const char *node_id;
  const char *path; /* NULL for standard output */
  TbCsvWriter *writer;
  GString *text;
  FILE *file; /* opened with the first text, so that a run that fails at once destroys nothing */
  gboolean has_rows, is_abandoned;
  GError *error;
  TbOverhead *overhead; /* NULL if it is not reported */

  double speed;
  gint64 first_ns, first_us;
} Output;

static void
fail_to_write (Output *output)
{
  const int cause = errno;

  if (!output->error)
    tb_fail (&output->error, TB_ERROR_INPUT, _ ("cannot write to %s: %s"),
             output->path ? output->path : _ ("standard output"), g_strerror (cause));
  output->is_abandoned = TRUE;
}

static void
write_rows (Output *output, const TbBatch *batch, gboolean is_urgent)
{
  const char *unwritten;

  if (output->is_abandoned)
    return;
  tb_csv_writer_write (output->writer, batch, g_string_truncate (output->text, 0));
  while ((unwritten = tb_csv_writer_next_unwritten (output->writer))) {
    g_autofree char *message =
        g_strdup_printf (_ ("“%s” appeared after the header, and is not written. Name it in the "
                            "source’s “sensors” to have its column from the start"),
                         unwritten);
    tb_cli_print_message (message);
  }
  if (output->text->len == 0)
    return;

  if (!output->file)
    output->file = output->path ? g_fopen (output->path, "we") : stdout;
  if (!output->file ||
      fwrite (output->text->str, 1, output->text->len, output->file) < output->text->len ||
      (is_urgent && fflush (output->file) != 0)) {
    fail_to_write (output);
    tb_cli_stop ();
  }
}

static void
write_paced (Output *output, const TbBatch *batch)
{
  for (guint row = 0; row < tb_batch_count_rows (batch); row++) {
    g_autoptr (TbBatch) slice = tb_batch_new_slice (batch, row, 1);
    double due_us;

    if (output->first_us == 0) {
      output->first_ns = tb_batch_time_end (batch, row);
      output->first_us = g_get_monotonic_time ();
    }
    due_us = (double) output->first_us +
             (double) (tb_batch_time_end (batch, row) - output->first_ns) / 1000 / output->speed;
    while ((double) g_get_monotonic_time () < due_us && !tb_cli_is_stopping ())
      g_usleep ((gulong) CLAMP (due_us - (double) g_get_monotonic_time (), 1, MAX_NAP_US));
    /* What the replay has not reached yet is not part of it. */
    if ((double) g_get_monotonic_time () < due_us)
      return;
    write_rows (output, slice, TRUE);
  }
}

static void
on_rows (gpointer user_data, const char *node_id, const TbBatch *batch)
{
  Output *output = user_data;

  if (output->overhead)
    tb_overhead_count (output->overhead, node_id, batch);
  if (!g_str_equal (node_id, output->node_id))
    return;
  output->has_rows |= tb_batch_count_rows (batch) > 0;
  if (output->speed > 0 && !batch->schema->is_live && tb_batch_count_rows (batch) > 0)
    write_paced (output, batch);
  else
    write_rows (output, batch, batch->schema->is_live);
}

static void
on_ended (gpointer user_data, const char *node_id, const GError *error)
{
  Output *output = user_data;

  output->is_abandoned |= error && !output->has_rows;
  if (g_str_equal (node_id, output->node_id)) {
    write_rows (output, NULL, TRUE);
    tb_cli_stop ();
  }
}

static gboolean
write_graph (const TbGraph *graph, guint batch_rows, Output *output, GError **error)
{
  g_autoptr (TbCsvWriter) writer = tb_csv_writer_new (tb_graph_get_propagation (graph));
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean has_run;

  output->writer = writer;
  output->text = text;
  if (!output->path && isatty (STDOUT_FILENO))
    tb_cli_hide_progress ();
  has_run = tb_cli_run_graph (graph, batch_rows,
                              &(TbObserver){ .rows = on_rows, .ended = on_ended }, output, error);
  if (output->file && (output->path ? fclose (output->file) : fflush (output->file)) != 0)
    fail_to_write (output);
  if (has_run && !output->error && output->overhead)
    tb_overhead_report (output->overhead);

  if (!output->error)
    return has_run;
  g_clear_error (error);
  g_propagate_error (error, output->error);
  return FALSE;
}

static gboolean
run (GStrv arguments, GError **error)
{
  g_autofree char *location = NULL;
  g_autofree char *node_id = NULL;
  g_autofree char *path = NULL;
  g_auto (GStrv) settings = NULL;
  g_autoptr (TbGraph) graph = NULL;
  g_autoptr (TbOverhead) overhead = NULL;
  gboolean wants_overhead = FALSE;
  int batch_rows = TB_DEFAULT_BATCH_ROWS;
  Output output = { 0 };
  const TbGraphNode *node;
  const GOptionEntry entries[] = {
    { "node", 0, 0, G_OPTION_ARG_FILENAME, &node_id,
      N_ ("Write this node’s rows instead of the last node’s"), N_ ("ID") },
    { "set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings,
      N_ ("Set a parameter or a top-level key; may be repeated"), N_ ("ID.PARAMETER=VALUE") },
    { "batch", 0, 0, G_OPTION_ARG_INT, &batch_rows, N_ ("Rows per batch, which changes no result"),
      N_ ("ROWS") },
    { "speed", 0, 0, G_OPTION_ARG_DOUBLE, &output.speed,
      N_ ("Replay a recording at this many times its own pace"), N_ ("FACTOR") },
    { "overhead", 0, 0, G_OPTION_ARG_NONE, &wants_overhead,
      N_ ("Report what the windows cost, also without a size control"), NULL },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &path,
      N_ ("Write to this file instead of standard output"), N_ ("FILE") },
    { 0 },
  };

  if (!tb_cli_parse (arguments, _ ("GRAPH|RECORDING|URL"),
                     _ ("Runs a graph, a recording or a stream, and writes its rows with their "
                        "quality as CSV."),
                     entries, 1, &location, error))
    return FALSE;
  if (batch_rows < 1 || batch_rows > MAX_BATCH_ROWS)
    return tb_fail (error, TB_ERROR_INPUT, _ ("--batch must be from 1 to %d"), MAX_BATCH_ROWS);
  if (!(output.speed >= 0))
    return tb_fail (error, TB_ERROR_INPUT, _ ("--speed must not be negative"));

  graph = tb_cli_open_graph (location, (const char *const *) settings, error);
  if (!graph)
    return FALSE;
  node = node_id ? tb_graph_find_node (graph, node_id, error)
                 : graph->nodes->pdata[graph->nodes->len - 1];
  output.path = g_strcmp0 (path, "-") == 0 ? NULL : path;
  if (!node || (output.path && !tb_cli_check_output (output.path, location, graph, error)))
    return FALSE;
  output.node_id = node->id;
  overhead = tb_overhead_new (graph, wants_overhead);
  output.overhead = overhead;
  return write_graph (graph, batch_rows, &output, error);
}

int
tb_command_run (GStrv arguments)
{
  g_autoptr (GError) error = NULL;

  return run (arguments, &error) ? 0 : tb_cli_report (error);
}
