#include "core/run.h"

#include <glib/gi18n.h>

#include "core/paper.h"
#include "core/stage.h"

/* Wide streams get shorter batches. */
#define MAX_BATCH_CELLS (1 << 20)

struct TbRun {
  TbQuality quality;
  guint batch_rows;
  const TbObserver *observer;
  gpointer user_data;

  GPtrArray *stages; /* each after its inputs */
  GPtrArray *sources;
  GPtrArray *controllers;
  guint n_ended;

  gboolean is_sliced;
  TbStage *slice_source;
  guint slice_rows_left;
};

static void
warn (const char *message, gpointer user_data)
{
  const TbStage *stage = user_data;
  g_autofree char *placed = g_strdup_printf (_ ("node “%s”: %s"), stage->spec->id, message);

  if (stage->run->observer->warned)
    stage->run->observer->warned (stage->run->user_data, stage->spec->id, placed);
}

static void take_input (TbStage *stage, guint port, const TbBatch *batch);
static void end_input (TbStage *stage, guint port);

/* Each batch goes all the way down before the next is made, so that an operator that makes many
 * rows from few never has them all in memory. */
static void
post (TbStage *stage, TbBatch *taken)
{
  g_autoptr (TbBatch) batch = taken;

  if (batch && stage->run->observer->rows)
    stage->run->observer->rows (stage->run->user_data, stage->spec->id, batch);
  for (guint i = 0; batch && i < stage->wires->len; i++) {
    const TbWire *wire = &g_array_index (stage->wires, TbWire, i);
    take_input (wire->stage, wire->port, batch);
  }
}

static TbBatch *
settle (TbStage *stage, const TbBatch *batch)
{
  return tb_paper_settle (stage->room, batch, &stage->run->quality, stage->feed != NULL);
}

static void
emit (TbBatch *batch, gpointer user_data)
{
  TbStage *stage = user_data;

  if (stage->room) {
    post (stage, settle (stage, batch));
    tb_batch_free (batch);
  } else {
    post (stage, batch);
  }
}

static void
end_stage (TbStage *stage, const GError *cause)
{
  g_autoptr (GError) error = cause ? g_error_copy (cause) : NULL;

  if (stage->room)
    post (stage, settle (stage, NULL));
  stage->has_ended = TRUE;
  stage->run->n_ended++;
  tb_prefix_node (&error, stage->spec->id);
  if (stage->run->observer->ended)
    stage->run->observer->ended (stage->run->user_data, stage->spec->id, error);
  for (guint i = 0; i < stage->wires->len; i++) {
    const TbWire *wire = &g_array_index (stage->wires, TbWire, i);
    end_input (wire->stage, wire->port);
  }
}

static void
notice_end (TbStage *stage)
{
  if (!stage->has_ended && tb_node_has_ended (stage->node))
    end_stage (stage, tb_node_get_error (stage->node));
}

static void
take_input (TbStage *stage, guint port, const TbBatch *batch)
{
  if (!stage->spec->op->judge) {
    tb_node_push (stage->node, port, batch);
  } else {
    if (!stage->governed_source)
      tb_feedback_observe (stage, batch);
    if (!tb_node_has_ended (stage->node))
      post (stage, tb_batch_dup (batch));
  }
  notice_end (stage);
}

static void
end_input (TbStage *stage, guint port)
{
  tb_node_finish (stage->node, port);
  notice_end (stage);
}

static void
stage_free (gpointer data)
{
  TbStage *stage = data;

  if (!stage->feed)
    tb_node_free (stage->node);
  tb_intake_free (stage->intake);
  tb_waiting_room_free (stage->room);
  g_queue_clear_full (&stage->ready, (GDestroyNotify) tb_batch_free);
  g_clear_error (&stage->intake_error);
  g_array_unref (stage->wires);
  g_free (stage);
}

static TbStage *
add_stage (TbRun *run, const TbGraph *graph, const TbGraphNode *spec, GHashTable *stages_by_id,
           GHashTable *feeds)
{
  const TbOperatorClass operator_class = spec->op->operator_class;
  TbStage *stage = g_new0 (TbStage, 1);

  stage->run = run;
  stage->spec = spec;
  stage->wires = g_array_new (FALSE, FALSE, sizeof (TbWire));
  for (guint port = 0; spec->inputs[port]; port++) {
    TbStage *input = g_hash_table_lookup (stages_by_id, spec->inputs[port]);
    g_array_append_vals (input->wires, &(TbWire){ stage, port }, 1);
    if (spec->op->judge) {
      run->is_sliced |= tb_feedback_connect (stage, input, run->quality.propagation);
      g_ptr_array_add (run->controllers, stage);
    }
  }
  if (run->quality.propagation == TB_PROPAGATION_PAPER &&
      (operator_class == TB_CLASS_SOURCE || operator_class == TB_CLASS_MERGING))
    stage->room = tb_waiting_room_new (TB_PROPAGATION_PAPER);

  if (operator_class == TB_CLASS_SOURCE) {
    stage->feed = g_hash_table_lookup (feeds, spec->id);
    stage->node = tb_feed_get_node (stage->feed);
    stage->settings = tb_graph_node_get_settings (spec);
    stage->intake = tb_intake_new (&stage->settings, spec->id, &run->quality, warn, stage);
    g_ptr_array_add (run->sources, stage);
  } else {
    stage->node = tb_node_new (spec, &(TbNodeHost){ .quality = &run->quality,
                                                    .folder = graph->folder,
                                                    .emit = emit,
                                                    .warn = warn,
                                                    .user_data = stage });
    tb_node_start (stage->node);
  }
  g_ptr_array_add (run->stages, stage);
  return stage;
}

TbRun *
tb_run_new (const TbGraph *graph, GHashTable *feeds, guint batch_rows, const TbObserver *observer,
            gpointer user_data)
{
  g_autoptr (GHashTable) stages_by_id = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) sorted = tb_graph_sort (graph, NULL);
  TbRun *run = g_new0 (TbRun, 1);

  tb_quality_init (&run->quality, tb_graph_get_propagation (graph),
                   tb_graph_get_probability (graph));
  run->batch_rows = batch_rows;
  run->observer = observer;
  run->user_data = user_data;
  run->stages = g_ptr_array_new_with_free_func (stage_free);
  run->sources = g_ptr_array_new ();
  run->controllers = g_ptr_array_new ();
  for (guint i = 0; i < sorted->len; i++) {
    const TbGraphNode *spec = sorted->pdata[i];
    g_hash_table_insert (stages_by_id, spec->id, add_stage (run, graph, spec, stages_by_id, feeds));
  }
  return run;
}

void
tb_run_free (TbRun *run)
{
  if (!run)
    return;
  g_ptr_array_unref (run->stages);
  g_ptr_array_unref (run->sources);
  g_ptr_array_unref (run->controllers);
  g_free (run);
}

static void
send (TbRun *run, TbStage *source, TbBatch *batch)
{
  tb_feedback_apply (run->controllers, source, batch);
  emit (batch, source);
}

static void
refill (TbRun *run, TbStage *source)
{
  const char *warning;

  while (g_queue_is_empty (&source->ready) && !source->is_drained) {
    g_autoptr (TbBatch) raw = tb_feed_take (source->feed, run->batch_rows);

    if (!raw && !tb_feed_is_exhausted (source->feed))
      break;
    source->is_drained =
        !tb_intake_push (source->intake, raw, &source->ready, &source->intake_error) || !raw;
    if (raw)
      run->batch_rows =
          MIN (run->batch_rows, MAX_BATCH_CELLS / (tb_batch_count_channels (raw) + 1));
  }
  while ((warning = tb_feed_next_warning (source->feed)))
    warn (warning, source);
}

/* Makes sure that each source has a batch ready, has ended, or is live and silent. Channels are
 * announced first, so that a wrong name is found before any row has moved. */
static gboolean
prepare_sources (TbRun *run)
{
  gboolean has_worked = FALSE;

  for (guint i = 0; i < run->sources->len; i++) {
    TbStage *source = run->sources->pdata[i];
    const TbBatch *next;

    if (source->has_ended)
      continue;
    refill (run, source);
    next = g_queue_peek_head (&source->ready);
    if (next && !source->is_announced) {
      source->is_announced = TRUE;
      send (run, source, tb_batch_new (next->schema));
    } else if (!next && source->is_drained) {
      end_stage (source,
                 source->intake_error ? source->intake_error : tb_node_get_error (source->node));
      has_worked = TRUE;
    }
  }
  return has_worked;
}

static gint64
get_next_time_ns (const TbStage *source)
{
  const TbBatch *next = source->ready.head->data;

  return tb_batch_count_rows (next) > 0 ? tb_batch_time (next, 0) : TB_TIME_MIN;
}

static TbStage *
choose_source (TbRun *run)
{
  TbStage *earliest = NULL;

  if (run->slice_rows_left > 0 && run->slice_source->ready.head)
    return run->slice_source;

  for (guint i = 0; i < run->sources->len; i++) {
    TbStage *source = run->sources->pdata[i];
    if (source->ready.head &&
        (!earliest || get_next_time_ns (source) < get_next_time_ns (earliest)))
      earliest = source;
  }
  /* A live source may run dry in the middle of its slice, and goes on with it later. */
  if (earliest && run->is_sliced && (run->slice_rows_left == 0 || earliest != run->slice_source)) {
    tb_feedback_decide (run->controllers);
    run->slice_source = earliest;
    run->slice_rows_left = TB_FEEDBACK_SLICE_ROWS;
  }
  return earliest;
}

gboolean
tb_run_step (TbRun *run)
{
  const gboolean has_worked = prepare_sources (run);
  TbStage *source = choose_source (run);
  TbBatch *next, *batch;
  guint count;

  if (!source)
    return has_worked;

  next = g_queue_peek_head (&source->ready);
  count = MIN (tb_batch_count_rows (next), run->batch_rows);
  if (run->is_sliced) {
    count = MIN (count, run->slice_rows_left);
    run->slice_rows_left -= count;
  }
  batch = tb_batch_take_front (next, count);
  if (tb_batch_count_rows (next) == 0)
    tb_batch_free (g_queue_pop_head (&source->ready));
  else /* How far ahead the next row is known depends on the batch size. */
    batch->watermark_ns = tb_batch_time (batch, count - 1);
  send (run, source, batch);
  return TRUE;
}

gboolean
tb_run_is_finished (const TbRun *run)
{
  return run->n_ended == run->stages->len;
}

void
tb_run_report_status (const TbRun *run, GHashTable *statuses)
{
  for (guint i = 0; i < run->stages->len; i++) {
    const TbStage *stage = run->stages->pdata[i];
    TbNodeStatus *status = g_new0 (TbNodeStatus, 1);

    for (guint counter = 0; counter < TB_N_COUNTERS; counter++)
      status->counters[counter] = tb_node_get_count (stage->node, counter);
    if (stage->feed)
      status->counters[TB_COUNTER_DROPPED] += tb_feed_count_dropped (stage->feed);
    status->progress = tb_node_get_progress (stage->node);
    status->is_live = stage->feed && !stage->spec->op->read;
    status->is_waiting = tb_node_is_waiting (stage->node);
    status->has_ended = stage->has_ended;
    g_hash_table_insert (statuses, g_strdup (stage->spec->id), status);
  }
}
