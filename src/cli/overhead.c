#include "cli/overhead.h"

#include <glib/gi18n.h>

#include "cli/commands.h"
#include "core/window.h"

typedef struct {
  char *name;
  TbPool *pool;
  guint64 n_windows, n_readings;
} Count;

struct TbOverhead {
  const TbGraph *graph;
  GHashTable *sources; /* node id → an array of Count, by channel */
};

static void
count_free (gpointer data)
{
  Count *count = data;

  g_free (count->name);
  tb_pool_free (count->pool);
  g_free (count);
}

TbOverhead *
tb_overhead_new (const TbGraph *graph, gboolean is_wanted)
{
  g_autoptr (TbOverhead) overhead = g_new (TbOverhead, 1);

  overhead->graph = graph;
  overhead->sources =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);
  for (guint i = 0; i < graph->nodes->len; i++) {
    const TbGraphNode *node = graph->nodes->pdata[i];

    is_wanted |= node->op->operator_class == TB_CLASS_CONTROL;
    if (node->op->operator_class == TB_CLASS_SOURCE)
      g_hash_table_insert (overhead->sources, node->id,
                           g_ptr_array_new_with_free_func (count_free));
  }
  return is_wanted ? g_steal_pointer (&overhead) : NULL;
}

void
tb_overhead_free (TbOverhead *overhead)
{
  g_hash_table_unref (overhead->sources);
  g_free (overhead);
}

static void
count_window (const TbWindow *window, gpointer user_data)
{
  Count *count = user_data;

  count->n_windows++;
  count->n_readings += window->n_expected;
}

void
tb_overhead_count (TbOverhead *overhead, const char *node_id, const TbBatch *batch)
{
  GPtrArray *counts = g_hash_table_lookup (overhead->sources, node_id);

  for (guint i = 0; counts && i < tb_batch_count_channels (batch); i++) {
    if (i == counts->len) {
      Count *count = g_new0 (Count, 1);

      count->name = g_strconcat (node_id, "/", batch->channels[i].info->name, NULL);
      count->pool = tb_pool_new (TB_PROPAGATION_CALIBRATED, count_window, count);
      g_ptr_array_add (counts, count);
    }
    tb_pool_push (((Count *) counts->pdata[i])->pool, batch, i);
  }
}

/* Returns the channel's values per reading, or 0 if it had none. */
static double
report_channel (Count *count)
{
  g_autofree char *message = NULL;
  double size;

  tb_pool_flush (count->pool);
  if (count->n_readings == 0)
    return 0;
  size = (double) count->n_readings / (double) count->n_windows;
  message = g_strdup_printf (
      _ ("overhead of “%s”: %.3f values per reading, in windows of %.1f on average"), count->name,
      tb_window_overhead (size), size);
  tb_cli_print_message (message);
  return tb_window_overhead (size);
}

void
tb_overhead_report (TbOverhead *overhead)
{
  g_autofree char *message = NULL;
  double total = 0;
  guint n_channels = 0;

  if (tb_graph_get_propagation (overhead->graph) == TB_PROPAGATION_OFF) {
    tb_cli_print_message (_ ("no overhead, since propagation is “off”"));
    return;
  }
  for (guint i = 0; i < overhead->graph->nodes->len; i++) {
    const TbGraphNode *node = overhead->graph->nodes->pdata[i];
    const GPtrArray *counts = g_hash_table_lookup (overhead->sources, node->id);

    for (guint k = 0; counts && k < counts->len; k++) {
      const double rate = report_channel (counts->pdata[k]);
      total += rate;
      n_channels += rate > 0;
    }
  }
  if (n_channels == 0)
    return;
  message = g_strdup_printf (_ ("overhead in all: %.3f values per row instead of %u (+%.1f%%)"),
                             total, n_channels, 100 * (total / n_channels - 1));
  tb_cli_print_message (message);
}
