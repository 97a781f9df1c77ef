/* trueband-cli evaluate: measures how often the bands hold a simulated truth. A thread does the
 * work, so that this one is free to notice Ctrl-C and to show progress. */
#include <errno.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <stdio.h>

#include "cli/commands.h"
#include "document/evaluation/chart.h"
#include "document/evaluation/json.h"
#include "document/evaluation/tables.h"
#include "formats/graph-file.h"

#define PROGRESS_PERIOD_MS 250

typedef struct {
  char *location, *node_id, *only, *output;
  GStrv settings;
  gboolean is_json, is_detailed, shows_graph;
  TbPictureFormat format;

  TbGraph *graph; /* the user's, with its evaluation; or else the trials */
  TbEvaluation *evaluation;
  GArray *trials;

  GCancellable *cancellable;
  GError *error;
  int percent_done, is_finished; /* atomic */
} Job;

static void
job_clear (Job *job)
{
  g_free (job->location);
  g_free (job->node_id);
  g_free (job->only);
  g_free (job->output);
  g_strfreev (job->settings);
  g_clear_pointer (&job->graph, tb_graph_free);
  tb_evaluation_free (job->evaluation);
  g_clear_pointer (&job->trials, g_array_unref);
  g_clear_object (&job->cancellable);
  g_clear_error (&job->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Job, job_clear)

static gboolean
prepare (Job *job, GStrv arguments, GError **error)
{
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &job->is_json, N_ ("Write every figure as JSON") },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &job->output,
      N_ ("Also draw the results as PNG, SVG or PDF"), N_ ("FILE") },
    { "node", 0, 0, G_OPTION_ARG_FILENAME, &job->node_id, N_ ("With a graph: only this node"),
      N_ ("ID") },
    { "set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &job->settings,
      N_ ("With a graph: set a parameter or a top-level key; may be repeated"),
      N_ ("ID.PARAMETER=VALUE") },
    { "only", 0, 0, G_OPTION_ARG_STRING, &job->only,
      N_ ("Run only the experiments of this name, which may have * and ?"), N_ ("NAME") },
    { "detail", 0, 0, G_OPTION_ARG_NONE, &job->is_detailed,
      N_ ("Give each trial of an experiment its own line") },
    { "graph", 0, 0, G_OPTION_ARG_NONE, &job->shows_graph,
      N_ ("Write the graph of the first trial instead of running any") },
    { 0 },
  };

  if (!tb_cli_parse (arguments, _ ("[GRAPH]"),
                     _ ("Runs the built-in experiments, or a graph with simulated sources, on true "
                        "and on disturbed streams, and says how often the bands hold the truth."),
                     entries, 0, &job->location, error) ||
      (job->output && !tb_picture_find_format (job->output, &job->format, error)))
    return FALSE;
  if (!job->location && (job->node_id || job->settings))
    return tb_fail (error, TB_ERROR_INPUT, _ ("--node and --set need a graph"));
  if (job->location && (job->only || job->is_detailed || job->shows_graph))
    return tb_fail (error, TB_ERROR_INPUT,
                    _ ("--only, --detail and --graph are for the built-in experiments"));

  if (job->location)
    job->graph = tb_cli_open_graph (job->location, (const char *const *) job->settings, error);
  else
    job->trials = tb_trials_new (job->only ? job->only : "*", error);
  return job->graph || job->trials;
}

static void
set_progress (double fraction, gpointer job)
{
  g_atomic_int_set (&((Job *) job)->percent_done, (int) (100 * fraction));
}

/* Leaves only the experiments that have run to their end. */
static void
run_trials (Job *job)
{
  const TbEvaluationOptions options = { .cancellable = job->cancellable };
  guint first = 0;

  for (guint i = 0; i < job->trials->len; i++) {
    set_progress ((double) i / job->trials->len, job);
    if (!tb_trial_run (&g_array_index (job->trials, TbTrial, i), options, &job->error))
      break;
    if (i + 1 == tb_trials_find_end (job->trials, first))
      first = i + 1;
  }
  g_array_set_size (job->trials, first);
}

static gpointer
work (gpointer data)
{
  Job *job = data;
  const TbEvaluationOptions options = { .node_id = job->node_id,
                                        .cancellable = job->cancellable,
                                        .progressed = set_progress,
                                        .user_data = job };

  if (job->graph)
    job->evaluation = tb_evaluate (job->graph, &options, &job->error);
  else
    run_trials (job);
  g_atomic_int_set (&job->is_finished, TRUE);
  g_main_context_wakeup (NULL);
  return NULL;
}

/* A second signal finds no handler, and ends the process at once. */
static gboolean
on_signal (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  return G_SOURCE_REMOVE;
}

static gboolean
show_progress (gpointer job)
{
  g_printerr (TB_CLEAR_LINE "%s (%d%%)", _ ("evaluating"),
              g_atomic_int_get (&((Job *) job)->percent_done));
  return G_SOURCE_CONTINUE;
}

static void
work_and_wait (Job *job)
{
  guint progress =
      isatty (STDERR_FILENO) ? g_timeout_add (PROGRESS_PERIOD_MS, show_progress, job) : 0;
  GThread *thread;

  job->cancellable = g_cancellable_new ();
  g_unix_signal_add (SIGINT, on_signal, job->cancellable);
  g_unix_signal_add (SIGTERM, on_signal, job->cancellable);
  thread = g_thread_new ("evaluate", work, job);
  while (!g_atomic_int_get (&job->is_finished))
    g_main_context_iteration (NULL, TRUE);
  g_thread_join (thread);

  while (g_source_remove_by_user_data (job->cancellable))
    continue;
  if (progress)
    g_printerr (TB_CLEAR_LINE);
  g_clear_handle_id (&progress, g_source_remove);
}

static gboolean
print (const char *text, GError **error)
{
  return (fputs (text, stdout) != EOF && fflush (stdout) == 0) ||
         tb_fail (error, TB_ERROR_INPUT, _ ("cannot write to %s: %s"), _ ("standard output"),
                  g_strerror (errno));
}

static gboolean
print_first_graph (const Job *job, GError **error)
{
  g_autoptr (TbGraph) graph = tb_trial_graph_new (&g_array_index (job->trials, TbTrial, 0), error);
  g_autofree char *text = graph ? tb_graph_file_dup_text (graph) : NULL;

  return text && print (text, error);
}

static gboolean
print_results (const Job *job, GError **error)
{
  g_autofree char *text = NULL;

  if (job->trials) {
    text = job->is_json ? tb_trials_dup_json (job->trials, job->error == NULL)
                        : tb_trials_dup_tables (job->trials, job->is_detailed);
    return print (text, error);
  }
  for (guint i = 0; i < job->evaluation->warnings->len; i++)
    tb_cli_print_message (job->evaluation->warnings->pdata[i]);
  text = job->is_json
             ? tb_evaluation_dup_json (job->evaluation, tb_graph_get_probability (job->graph))
             : tb_evaluation_dup_table (job->evaluation);
  return print (text, error);
}

static gboolean
save_chart (const Job *job, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (job->output);
  g_autoptr (GBytes) picture =
      job->trials ? tb_trials_render_chart (job->trials, job->format, error)
                  : tb_evaluation_render_chart (
                        job->evaluation, tb_graph_get_probability (job->graph), job->format, error);

  return picture && g_file_replace_contents (file, g_bytes_get_data (picture, NULL),
                                             g_bytes_get_size (picture), NULL, FALSE,
                                             G_FILE_CREATE_NONE, NULL, NULL, error);
}

static gboolean
evaluate (GStrv arguments, GError **error)
{
  g_auto (Job) job = { 0 };

  if (!prepare (&job, arguments, error))
    return FALSE;
  if (job.shows_graph)
    return print_first_graph (&job, error);

  work_and_wait (&job);
  if (g_error_matches (job.error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
    tb_cli_print_message (job.graph ? _ ("interrupted before there were results")
                                    : _ ("interrupted; only finished experiments are listed"));
    return job.graph || print_results (&job, error);
  }
  if (job.error) {
    g_propagate_error (error, g_steal_pointer (&job.error));
    return FALSE;
  }
  return print_results (&job, error) && (!job.output || save_chart (&job, error));
}

int
tb_command_evaluate (GStrv arguments)
{
  g_autoptr (GError) error = NULL;

  return evaluate (arguments, &error) ? 0 : tb_cli_report (error);
}
