#include "core/feed.h"

#include <glib/gi18n.h>

/* How far a live source may run ahead of the graph before its oldest rows go. */
#define MAX_BACKLOG_CELLS (1 << 24)
/* What a batch costs beside its rows, in cells per channel. */
#define BATCH_OVERHEAD_CELLS 64
#define MAX_WARNINGS 1000

struct TbFeed {
  const TbOperator *op;
  TbNode *node;
  GSourceFunc wake;
  gpointer user_data;

  GQueue history; /* batches that the run has taken */
  GQueue backlog; /* and those that it has not */
  gsize history_cells, backlog_cells;
  gsize max_history_cells;
  guint64 n_forgotten; /* rows that have left the history */
  guint64 n_dropped;

  GPtrArray *warnings;
  guint n_warnings_taken;
};

static gsize
count_cells (const TbBatch *batch)
{
  return ((gsize) tb_batch_count_rows (batch) + BATCH_OVERHEAD_CELLS) *
         (1 + tb_batch_count_channels (batch) + batch->schema->texts->len);
}

/* Returns the number of rows removed. */
static guint64
trim (GQueue *batches, gsize *cells, gsize max_cells)
{
  guint64 n_rows = 0;

  while (*cells > max_cells) {
    g_autoptr (TbBatch) oldest = g_queue_pop_head (batches);
    *cells -= count_cells (oldest);
    n_rows += tb_batch_count_rows (oldest);
  }
  return n_rows;
}

static void
on_warn (const char *message, gpointer user_data)
{
  TbFeed *feed = user_data;

  if (feed->warnings->len < MAX_WARNINGS)
    g_ptr_array_add (feed->warnings, g_strdup (message));
  else if (feed->warnings->len == MAX_WARNINGS)
    g_ptr_array_add (feed->warnings, g_strdup (_ ("further warnings are not shown")));
  feed->wake (feed->user_data);
}

static void
on_emit (TbBatch *batch, gpointer user_data)
{
  TbFeed *feed = user_data;

  g_queue_push_tail (&feed->backlog, batch);
  feed->backlog_cells += count_cells (batch);
  if (!feed->op->read) {
    const guint64 n_rows = trim (&feed->backlog, &feed->backlog_cells,
                                 feed->max_history_cells + MAX_BACKLOG_CELLS + count_cells (batch));
    if (n_rows > 0 && feed->n_dropped == 0)
      on_warn (_ ("rows come faster than the graph takes them, so some are dropped"), feed);
    feed->n_dropped += n_rows;
    feed->n_forgotten += n_rows;
  }
  feed->wake (feed->user_data);
}

static void
on_ended (gpointer user_data)
{
  const TbFeed *feed = user_data;

  feed->wake (feed->user_data);
}

TbFeed *
tb_feed_new (const TbGraphNode *spec, const char *folder, const TbEngineOptions *options,
             GCancellable *cancellable, GSourceFunc wake, gpointer user_data)
{
  TbFeed *feed = g_new0 (TbFeed, 1);
  const gboolean is_live = spec->op->read == NULL;
  const TbNodeHost host = {
    .clock = options->clock,
    .cancellable = is_live ? NULL : cancellable,
    .folder = folder,
    .emit = on_emit,
    .warn = on_warn,
    .ended = on_ended,
    .user_data = feed,
  };

  feed->op = spec->op;
  feed->wake = wake;
  feed->user_data = user_data;
  feed->max_history_cells = is_live ? options->live_history_cells : 0;
  feed->warnings = g_ptr_array_new_with_free_func (g_free);
  feed->node = tb_node_new (spec, &host);
  tb_node_start (feed->node);
  return feed;
}

void
tb_feed_free (TbFeed *feed)
{
  if (!feed)
    return;
  tb_node_free (feed->node);
  g_queue_clear_full (&feed->history, (GDestroyNotify) tb_batch_free);
  g_queue_clear_full (&feed->backlog, (GDestroyNotify) tb_batch_free);
  g_ptr_array_unref (feed->warnings);
  g_free (feed);
}

gboolean
tb_feed_can_serve (const TbFeed *feed, const TbGraphNode *spec)
{
  const TbSettings wanted = tb_graph_node_get_settings (spec);
  const gboolean is_fruitless =
      tb_node_has_ended (feed->node) && tb_node_get_count (feed->node, TB_COUNTER_ROWS) == 0;

  if (feed->op->read || feed->op != spec->op || is_fruitless ||
      !g_str_equal (tb_node_get_id (feed->node), spec->id))
    return FALSE;

  /* The parameters that every source has are applied by the run, not by the source. */
  for (const TbParameter *parameter = spec->op->parameters; parameter && parameter->name;
       parameter++) {
    g_autoptr (GVariant) before =
        tb_settings_dup_value (tb_node_get_settings (feed->node), parameter->name);
    g_autoptr (GVariant) after = tb_settings_dup_value (&wanted, parameter->name);
    if (before && after ? !g_variant_equal (before, after) : before != after)
      return FALSE;
  }
  return TRUE;
}

void
tb_feed_rewind (TbFeed *feed)
{
  while (!g_queue_is_empty (&feed->history))
    g_queue_push_head (&feed->backlog, g_queue_pop_tail (&feed->history));
  feed->backlog_cells += feed->history_cells;
  feed->history_cells = 0;
  feed->n_dropped = feed->n_forgotten;
  feed->n_warnings_taken = 0;
}

TbNode *
tb_feed_get_node (const TbFeed *feed)
{
  return feed->node;
}

TbBatch *
tb_feed_take (TbFeed *feed, guint max_rows)
{
  TbBatch *batch;

  while (feed->op->read && g_queue_is_empty (&feed->backlog) && !tb_node_has_ended (feed->node))
    tb_node_read (feed->node, max_rows);
  batch = g_queue_pop_head (&feed->backlog);
  if (!batch)
    return NULL;

  feed->backlog_cells -= count_cells (batch);
  if (feed->max_history_cells > 0) {
    g_queue_push_tail (&feed->history, tb_batch_dup (batch));
    feed->history_cells += count_cells (batch);
    feed->n_forgotten += trim (&feed->history, &feed->history_cells, feed->max_history_cells);
  } else {
    feed->n_forgotten += tb_batch_count_rows (batch);
  }
  return batch;
}

const char *
tb_feed_next_warning (TbFeed *feed)
{
  return feed->n_warnings_taken < feed->warnings->len
             ? feed->warnings->pdata[feed->n_warnings_taken++]
             : NULL;
}

gboolean
tb_feed_is_exhausted (const TbFeed *feed)
{
  return feed->backlog.length == 0 && tb_node_has_ended (feed->node);
}

guint64
tb_feed_count_dropped (const TbFeed *feed)
{
  return feed->n_dropped;
}
