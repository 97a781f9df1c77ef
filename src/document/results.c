#include "document/results.h"

#include "config.h"

#include <glib/gi18n.h>
#include <string.h>

#include "document/roles.h"
#include "formats/local-time.h"

struct TbResults {
  TbGraph *graph;
  TbHistory *history;

  GMutex lock;
  GArray *messages;
  guint n_left_out;
  GHashTable *reaches; /* node id → gint64: the time of its last row */
  gboolean has_finished;
};

static void
message_clear (gpointer data)
{
  g_free (((TbMessage *) data)->text);
}

static GArray *
new_messages (void)
{
  GArray *messages = g_array_new (FALSE, FALSE, sizeof (TbMessage));

  g_array_set_clear_func (messages, message_clear);
  return messages;
}

static void
append_message (GArray *messages, const char *text, gboolean is_error)
{
  const TbMessage message = { g_utf8_make_valid (text, -1), is_error,
                              !is_error &&
                                  g_str_has_suffix (text, tb_zone_get_assumption_text ()) };

  g_array_append_val (messages, message);
}

TbResults *
tb_results_new (const TbGraph *graph, gsize history_bytes)
{
  TbResults *results = g_atomic_rc_box_new0 (TbResults);

  results->graph = tb_graph_dup (graph);
  results->history = tb_history_new (tb_graph_get_propagation (graph), history_bytes);
  g_mutex_init (&results->lock);
  results->messages = new_messages ();
  results->reaches = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  for (guint i = 0; i < graph->nodes->len; i++) {
    const TbGraphNode *node = graph->nodes->pdata[i];
    g_autofree char *column = g_strconcat (node->id, ".state", NULL);
    if (tb_graph_node_is_alarm (node))
      tb_history_follow_alarm (results->history, node->id, column);
  }
  return results;
}

TbResults *
tb_results_ref (TbResults *results)
{
  return g_atomic_rc_box_acquire (results);
}

static void
results_clear (gpointer data)
{
  TbResults *results = data;

  tb_graph_free (results->graph);
  tb_history_free (results->history);
  g_mutex_clear (&results->lock);
  g_array_unref (results->messages);
  g_hash_table_unref (results->reaches);
}

void
tb_results_unref (TbResults *results)
{
  g_atomic_rc_box_release_full (results, results_clear);
}

static void
on_rows (gpointer user_data, const char *node_id, const TbBatch *batch)
{
  TbResults *results = user_data;
  const guint n_rows = tb_batch_count_rows (batch);
  gint64 reach_ns;

  tb_history_push (results->history, node_id, batch);
  if (n_rows == 0)
    return;
  reach_ns = tb_batch_time_end (batch, n_rows - 1);
  g_mutex_lock (&results->lock);
  g_hash_table_insert (results->reaches, g_strdup (node_id),
                       g_memdup2 (&reach_ns, sizeof reach_ns));
  g_mutex_unlock (&results->lock);
}

/* NULL if there are several. */
static const TbGraphNode *
find_only_source (const TbGraph *graph)
{
  const TbGraphNode *source = NULL;

  for (guint i = 0; i < graph->nodes->len; i++) {
    if (!tb_graph_node_is_source (graph->nodes->pdata[i]))
      continue;
    if (source)
      return NULL;
    source = graph->nodes->pdata[i];
  }
  return source;
}

/* A message of the only source need not name its node, nor a warning its file's folder. */
static const char *
shorten (const TbGraph *graph, const char *message, gboolean is_error)
{
  const TbGraphNode *source = find_only_source (graph);
  g_autoptr (GError) node_prefix = g_error_new_literal (TB_ERROR, TB_ERROR_INPUT, "");
  g_autofree char *resolved = NULL;
  const char *path, *slash;

  if (source)
    tb_prefix_node (&node_prefix, source->id);
  if (!source || !g_str_has_prefix (message, node_prefix->message))
    return message;
  message += strlen (node_prefix->message);

  if (is_error || !g_variant_lookup (source->values, "path", "&s", &path))
    return message;
  resolved = tb_dup_resolved_path (graph->folder, path);
  slash = strrchr (resolved, G_DIR_SEPARATOR);
  return slash && g_str_has_prefix (message, resolved) ? message + (slash + 1 - resolved) : message;
}

static void
on_warned (gpointer user_data, const char *node_id, const char *message)
{
  TbResults *results = user_data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&results->lock);

  if (results->messages->len < TB_MAX_MESSAGES)
    append_message (results->messages, shorten (results->graph, message, FALSE), FALSE);
  else
    results->n_left_out++;
}

static void
on_ended (gpointer user_data, const char *node_id, const GError *error)
{
  TbResults *results = user_data;

  tb_history_end (results->history, node_id);
  g_mutex_lock (&results->lock);
  if (error)
    append_message (results->messages, shorten (results->graph, error->message, TRUE), TRUE);
  g_mutex_unlock (&results->lock);
}

static void
on_finished (gpointer user_data)
{
  TbResults *results = user_data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&results->lock);

  results->has_finished = TRUE;
}

const TbObserver tb_results_observer = {
  .rows = on_rows,
  .warned = on_warned,
  .ended = on_ended,
  .finished = on_finished,
};

const TbGraph *
tb_results_get_graph (const TbResults *results)
{
  return results->graph;
}

TbHistory *
tb_results_get_history (const TbResults *results)
{
  return results->history;
}

gboolean
tb_results_has_finished (TbResults *results)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&results->lock);

  return results->has_finished;
}

GArray *
tb_results_dup_messages (TbResults *results)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&results->lock);
  GArray *messages = new_messages ();

  for (guint i = 0; i < results->messages->len; i++) {
    const TbMessage *message = &g_array_index (results->messages, TbMessage, i);
    append_message (messages, message->text, message->is_error);
  }
  if (results->n_left_out > 0) {
    g_autofree char *text =
        g_strdup_printf (ngettext ("%u more warning is not listed",
                                   "%u more warnings are not listed", results->n_left_out),
                         results->n_left_out);
    append_message (messages, text, FALSE);
  }
  return messages;
}

static gint64
get_reach_ns (TbResults *results, const char *node_id)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&results->lock);
  const gint64 *reach_ns = g_hash_table_lookup (results->reaches, node_id);

  return reach_ns ? *reach_ns : TB_TIME_MIN;
}

gboolean
tb_results_has_reached (TbResults *results, TbResults *earlier)
{
  for (guint i = 0; i < results->graph->nodes->len; i++) {
    const TbGraphNode *node = results->graph->nodes->pdata[i];
    if (get_reach_ns (results, node->id) < get_reach_ns (earlier, node->id))
      return FALSE;
  }
  return TRUE;
}
