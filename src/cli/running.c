/* Runs a graph for a command. The engine's thread does the work, so this one is free to notice
 * Ctrl-C and to show progress even while a source waits for its input. */
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <math.h>

#include "cli/commands.h"

#define PROGRESS_PERIOD_MS 500

typedef struct {
  const TbGraph *graph;
  const TbObserver *observer;
  gpointer user_data;
  TbEngine *engine;
  GMainLoop *loop;
  GError *error;
  gboolean has_shown_progress;
  int is_stopping;
} Running;

/* A process runs one graph, and its signals are the whole process's. */
static Running *running;
static gboolean is_progress_hidden;

void
tb_cli_hide_progress (void)
{
  is_progress_hidden = TRUE;
}

void
tb_cli_stop (void)
{
  g_atomic_int_set (&running->is_stopping, TRUE);
  tb_engine_stop (running->engine);
}

gboolean
tb_cli_is_stopping (void)
{
  return g_atomic_int_get (&running->is_stopping);
}

static void
on_started (gpointer user_data, guint run, const TbGraph *graph)
{
  if (running->observer->started)
    running->observer->started (user_data, run, graph);
}

static void
on_warned (gpointer user_data, const char *node_id, const char *message)
{
  tb_cli_print_message (message);
  if (running->observer->warned)
    running->observer->warned (user_data, node_id, message);
}

static void
on_ended (gpointer user_data, const char *node_id, const GError *error)
{
  if (error && !running->error) {
    running->error = g_error_copy (error);
    tb_cli_stop ();
  }
  if (running->observer->ended)
    running->observer->ended (user_data, node_id, error);
}

static gboolean
quit (gpointer loop)
{
  g_main_loop_quit (loop);
  return G_SOURCE_REMOVE;
}

static void
on_finished (gpointer user_data)
{
  if (running->observer->finished)
    running->observer->finished (user_data);
  g_idle_add (quit, running->loop);
}

/* A second signal finds no handler, and ends the process at once. */
static gboolean
on_signal (gpointer source_id)
{
  tb_cli_stop ();
  *(guint *) source_id = 0;
  return G_SOURCE_REMOVE;
}

static gboolean
get_status (guint index, TbNodeStatus *status)
{
  return tb_engine_get_status (running->engine,
                               ((TbGraphNode *) running->graph->nodes->pdata[index])->id, status);
}

static gboolean
show_progress (gpointer unused)
{
  g_autofree char *rows = NULL;
  guint64 n_rows = 0;
  double progress = NAN;
  TbNodeStatus status;

  for (guint i = 0; i < running->graph->nodes->len; i++) {
    if (((TbGraphNode *) running->graph->nodes->pdata[i])->op->operator_class == TB_CLASS_SOURCE &&
        get_status (i, &status)) {
      n_rows += status.counters[TB_COUNTER_ROWS];
      progress = fmin (progress, status.progress);
    }
  }
  rows = g_strdup_printf (ngettext ("%'lu row read", "%'lu rows read", n_rows),
                          (unsigned long) n_rows);
  g_printerr (TB_CLEAR_LINE "%s", rows);
  if (!isnan (progress))
    g_printerr (" (%.0f%%)", floor (100 * progress));
  running->has_shown_progress = TRUE;
  return G_SOURCE_CONTINUE;
}

/* Warnings are given once, so the totals follow at the end. */
static void
report_losses (void)
{
  TbNodeStatus status;

  for (guint i = 0; i < running->graph->nodes->len; i++) {
    const TbGraphNode *node = running->graph->nodes->pdata[i];
    g_autofree char *message = NULL;

    /* A recording states its own totals. */
    if (node->op->read || !get_status (i, &status) ||
        status.counters[TB_COUNTER_SKIPPED] + status.counters[TB_COUNTER_LATE] +
                status.counters[TB_COUNTER_REPEATED] + status.counters[TB_COUNTER_DROPPED] ==
            0)
      continue;
    message = g_strdup_printf (
        _ ("node “%s”: rows left out in all: %lu skipped, %lu late, %lu repeated, %lu dropped"),
        node->id, (unsigned long) status.counters[TB_COUNTER_SKIPPED],
        (unsigned long) status.counters[TB_COUNTER_LATE],
        (unsigned long) status.counters[TB_COUNTER_REPEATED],
        (unsigned long) status.counters[TB_COUNTER_DROPPED]);
    tb_cli_print_message (message);
  }
}

gboolean
tb_cli_run_graph (const TbGraph *graph, guint batch_rows, const TbObserver *observer,
                  gpointer user_data, GError **error)
{
  const TbObserver relay = { on_started, observer->rows, on_warned, on_ended, on_finished };
  g_autoptr (TbEngine) engine =
      tb_engine_new (&(TbEngineOptions){ .batch_rows = batch_rows }, &relay, user_data);
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);
  Running state = { graph, observer, user_data, engine, loop };
  guint sources[3] = { 0 };

  running = &state;
  sources[0] = g_unix_signal_add (SIGINT, on_signal, &sources[0]);
  sources[1] = g_unix_signal_add (SIGTERM, on_signal, &sources[1]);
  if (isatty (STDERR_FILENO) && !is_progress_hidden)
    sources[2] = g_timeout_add (PROGRESS_PERIOD_MS, show_progress, NULL);

  if (tb_engine_run (engine, graph, &state.error)) {
    g_main_loop_run (loop);
    tb_engine_wait (engine);
    if (state.has_shown_progress)
      g_printerr (TB_CLEAR_LINE);
    report_losses ();
  }
  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    g_clear_handle_id (&sources[i], g_source_remove);
  running = NULL;

  if (state.error)
    g_propagate_error (error, state.error);
  return state.error == NULL;
}
