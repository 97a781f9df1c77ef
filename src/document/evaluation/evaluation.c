#include "document/evaluation/evaluation.h"

#include <glib/gi18n.h>

#include "core/engine.h"
#include "document/evaluation/truth.h"

/* One run's rows. The engine's thread owns it until the run has finished. */
typedef struct {
  TbEngine *engine;
  const char *node_id; /* NULL to keep every node's rows */
  GCancellable *cancellable;
  GHashTable *rows; /* node id → TbBatch */
  guint64 n_values;
  GPtrArray *warnings; /* may be NULL */
  GError *error;
} Capture;

static void
count_values (Capture *capture, const TbBatch *batch)
{
  capture->n_values += (guint64) tb_batch_count_rows (batch) * tb_batch_count_channels (batch);
  if (capture->n_values > TB_MAX_EVALUATED_VALUES && !capture->error)
    tb_fail (&capture->error, TB_ERROR_LIMIT,
             _ ("an evaluation can hold %d million values. Shorten the simulation, or evaluate "
                "one node"),
             TB_MAX_EVALUATED_VALUES / 1000000);
}

static void
on_rows (gpointer user_data, const char *node_id, const TbBatch *batch)
{
  Capture *capture = user_data;
  TbBatch *kept = g_hash_table_lookup (capture->rows, node_id);

  if (capture->error ||
      g_cancellable_set_error_if_cancelled (capture->cancellable, &capture->error)) {
    tb_engine_stop (capture->engine);
    return;
  }
  if (capture->node_id && !g_str_equal (node_id, capture->node_id))
    return;
  if (!kept)
    g_hash_table_insert (capture->rows, g_strdup (node_id), kept = tb_batch_new (batch->schema));
  tb_batch_extend (kept, batch);
  count_values (capture, batch);
}

static void
on_warned (gpointer user_data, const char *node_id, const char *message)
{
  const Capture *capture = user_data;

  if (capture->warnings)
    g_ptr_array_add (capture->warnings, g_strdup (message));
}

static void
on_ended (gpointer user_data, const char *node_id, const GError *error)
{
  Capture *capture = user_data;

  if (error && !capture->error)
    capture->error = g_error_copy (error);
}

/* Returns the rows by node id. */
static GHashTable *
run (const TbGraph *original, TbPropagation propagation, Capture capture, GError **error)
{
  static const TbObserver observer = { .rows = on_rows, .warned = on_warned, .ended = on_ended };
  g_autoptr (TbGraph) graph = tb_graph_dup (original);
  g_autoptr (GHashTable) rows =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) tb_batch_free);
  g_autoptr (TbEngine) engine = tb_engine_new (&(TbEngineOptions){ 0 }, &observer, &capture);

  capture.engine = engine;
  capture.rows = rows;
  if (!tb_graph_set (graph, NULL, "propagation",
                     g_variant_new_string (tb_propagation_names[propagation]), error) ||
      !tb_engine_run (engine, graph, error))
    return NULL;
  tb_engine_wait (engine);
  if (!capture.error)
    return g_steal_pointer (&rows);
  g_propagate_error (error, capture.error);
  return NULL;
}

/* `off` is the quickest, but a node that reads quality refuses it. */
static GHashTable *
run_truth (const TbGraph *graph, Capture capture, GError **error)
{
  GHashTable *rows = run (graph, TB_PROPAGATION_OFF, capture, NULL);

  return rows ? rows : run (graph, TB_PROPAGATION_CALIBRATED, capture, error);
}

static void
finding_free (gpointer data)
{
  TbFinding *finding = data;

  g_free (finding->node_id);
  g_free (finding->channel);
  g_free (finding);
}

/* @runs has each mode's rows by node id, or NULL for a mode that is skipped. */
static gboolean
evaluate_node (TbEvaluation *evaluation, const TbGraph *graph, const char *node_id,
               GHashTable *const *runs, const TbEvaluationOptions *options, GError **error)
{
  const Capture capture = { .node_id = node_id, .cancellable = options->cancellable };
  const TbBatch *calibrated = g_hash_table_lookup (runs[TB_PROPAGATION_CALIBRATED], node_id);
  gboolean is_interpolated;
  g_autoptr (TbGraph) true_graph = tb_truth_graph_new (graph, node_id, &is_interpolated, error);
  g_autoptr (GHashTable) true_run = true_graph ? run_truth (true_graph, capture, error) : NULL;
  const TbBatch *truth = true_run ? g_hash_table_lookup (true_run, node_id) : NULL;

  for (guint i = 0; truth && calibrated && i < tb_batch_count_channels (calibrated); i++) {
    const char *channel = calibrated->channels[i].info->name;
    TbFinding *finding;

    if (options->channel && !g_str_equal (channel, options->channel))
      continue;
    finding = g_new (TbFinding, 1);
    *finding = (TbFinding){ g_strdup (node_id), g_strdup (channel), is_interpolated };
    g_ptr_array_add (evaluation->findings, finding);
    for (TbPropagation mode = 0; mode < TB_N_EVALUATED_MODES; mode++) {
      const TbBatch *rows = runs[mode] ? g_hash_table_lookup (runs[mode], node_id) : NULL;

      if (rows)
        finding->modes[mode] =
            tb_score_channel (rows, i, truth, mode, tb_graph_get_probability (graph));
    }
  }
  return true_run != NULL;
}

static void
report_progress (const TbEvaluationOptions *options, guint n_done, guint n_nodes)
{
  if (options->progressed)
    options->progressed ((double) n_done / (TB_N_EVALUATED_MODES + n_nodes), options->user_data);
}

TbEvaluation *
tb_evaluate (const TbGraph *graph, const TbEvaluationOptions *options, GError **error)
{
  g_autoptr (TbEvaluation) evaluation = g_new (TbEvaluation, 1);
  g_autoptr (GHashTable) calibrated = NULL;
  g_autoptr (GHashTable) paper = NULL;
  Capture capture = { .node_id = options->node_id, .cancellable = options->cancellable };
  const guint n_nodes = options->node_id ? 1 : graph->nodes->len;

  evaluation->findings = g_ptr_array_new_with_free_func (finding_free);
  evaluation->warnings = g_ptr_array_new_with_free_func (g_free);
  if (!tb_truth_check_sources (graph, error) ||
      (options->node_id && !tb_graph_find_node (graph, options->node_id, error)))
    return NULL;

  /* These run the whole graph, since a controller acts on the nodes before it. */
  if (!options->skips_paper && !(paper = run (graph, TB_PROPAGATION_PAPER, capture, error)))
    return NULL;
  report_progress (options, 1, n_nodes);
  capture.warnings = evaluation->warnings;
  if (!(calibrated = run (graph, TB_PROPAGATION_CALIBRATED, capture, error)))
    return NULL;

  for (guint i = 0; i < n_nodes; i++) {
    const TbGraphNode *node = graph->nodes->pdata[i];

    report_progress (options, TB_N_EVALUATED_MODES + i, n_nodes);
    if (!evaluate_node (evaluation, graph, options->node_id ? options->node_id : node->id,
                        (GHashTable *[]){ calibrated, paper }, options, error))
      return NULL;
  }
  return g_steal_pointer (&evaluation);
}

void
tb_evaluation_free (TbEvaluation *evaluation)
{
  if (!evaluation)
    return;
  g_ptr_array_unref (evaluation->findings);
  g_ptr_array_unref (evaluation->warnings);
  g_free (evaluation);
}
