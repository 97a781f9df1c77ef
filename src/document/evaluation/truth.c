/* Walks from the node back to its sources. Each node tells its inputs which truth it needs of
 * them, and the sources and samplers are set to give that. */
#include "document/evaluation/truth.h"

#include <glib/gi18n.h>

#include "io/simulate.h"
#include "io/sources.h"

/* A source's interval is cut into at most this many parts to meet a coarser grid. */
#define MAX_REFINEMENT 100

typedef struct {
  gint64 grid_ns; /* the truth is needed at the multiples of this; 0 for the stream's times */
  gboolean keeps_losses; /* only the rows that arrived count, as in a sum */
} Need;

static gboolean
is_op (const TbGraphNode *node, const char *op_id)
{
  return g_str_equal (node->op->id, op_id);
}

static gboolean
has_setting (const TbGraphNode *node, const char *name)
{
  g_autoptr (GVariant) value = g_variant_lookup_value (node->values, name, NULL);

  return value != NULL;
}

static gint64
get_grid_ns (const TbGraphNode *node)
{
  const TbSettings settings = tb_graph_node_get_settings (node);

  return (is_op (node, "resample") || is_op (node, "join")) && has_setting (node, "interval")
             ? tb_settings_get_duration_ns (&settings, "interval")
             : 0;
}

/* Whether its true output at any time follows from its true input at that time alone. */
static gboolean
is_pointwise (const TbGraphNode *node)
{
  static const char *const ops[] = {
    "formula", "project", "select", "sample", "fill", "alarm", NULL
  };

  if (is_op (node, "join"))
    return !has_setting (node, "interval") && !has_setting (node, "on");
  return node->op->operator_class == TB_CLASS_CONTROL || g_strv_contains (ops, node->op->id);
}

static gboolean
is_about_rows_present (const TbGraphNode *node)
{
  static const char *const functions[] = { "count", "sum", "min", "max", "median", "stddev", NULL };
  const char *function;

  return is_op (node, "aggregate") &&
         g_variant_lookup (node->values, "function", "&s", &function) &&
         g_strv_contains (functions, function);
}

static Need
get_need_of_inputs (const TbGraphNode *node, Need own)
{
  if (is_op (node, "fill"))
    return (Need){ .grid_ns = own.grid_ns };
  if (is_pointwise (node))
    return own;
  return (Need){ get_grid_ns (node), is_about_rows_present (node) };
}

/* A node that feeds two others can meet only what both need. */
static void
add_need (GHashTable *needs, const char *id, Need need, gboolean *is_interpolated)
{
  Need *earlier = g_hash_table_lookup (needs, id);

  if (!earlier) {
    g_hash_table_insert (needs, g_strdup (id), g_memdup2 (&need, sizeof need));
    return;
  }
  earlier->keeps_losses &= need.keeps_losses;
  if (earlier->grid_ns != need.grid_ns) {
    earlier->grid_ns = 0;
    *is_interpolated = TRUE;
  }
}

static gint64
find_common_divisor (gint64 a, gint64 b)
{
  while (b != 0) {
    const gint64 rest = a % b;
    a = b;
    b = rest;
  }
  return ABS (a);
}

static gboolean
set_duration (TbGraph *graph, const char *id, const char *name, gint64 duration_ns, GError **error)
{
  return tb_graph_set (
      graph, id, name,
      duration_ns > 0 ? g_variant_new_take_string (tb_dup_duration_text (duration_ns)) : NULL,
      error);
}

/* Gives the source a row at every grid point. A grid of twice its interval or more has a filter
 * before it, which needs the rows between as well. */
static gboolean
move_to_grid (TbGraph *graph, const TbGraphNode *source, gint64 grid_ns, gboolean *is_interpolated,
              GError **error)
{
  const TbSettings settings = tb_graph_node_get_settings (source);
  TbSimulationTiming timing;
  gint64 interval_ns = grid_ns, first_ns, last_ns;

  if (!tb_simulation_read_timing (&settings, &timing, error))
    return FALSE;
  if (grid_ns / 2 >= timing.interval_ns)
    interval_ns = find_common_divisor (grid_ns, timing.interval_ns);
  if (interval_ns < grid_ns && interval_ns < timing.interval_ns / MAX_REFINEMENT) {
    *is_interpolated = TRUE;
    return TRUE;
  }
  first_ns = timing.start_ns + timing.delay_ns;
  last_ns = first_ns + (timing.n_rows - 1) * timing.interval_ns;
  first_ns = -tb_floor_divide (-first_ns, interval_ns) * interval_ns;

  return set_duration (graph, source->id, "interval", interval_ns, error) &&
         set_duration (graph, source->id, "delay", first_ns - timing.start_ns, error) &&
         set_duration (graph, source->id, "duration", MAX (0, last_ns - first_ns) + 1, error);
}

/* Turns a resampler's factor into the interval that gives the same rows, if there is one. */
static gboolean
replace_factor (TbGraph *graph, const TbGraphNode *resampler)
{
  const TbSettings own = tb_graph_node_get_settings (resampler);
  const gint64 factor = tb_settings_get_integer (&own, "factor");
  const TbGraphNode *node = resampler;
  TbSimulationTiming timing;
  TbSettings settings;

  do
    node = tb_graph_find_node (graph, node->inputs[0], NULL);
  while (is_pointwise (node) && !node->inputs[1]);
  settings = tb_graph_node_get_settings (node);
  return node->op == &tb_simulate_operator &&
         tb_simulation_read_timing (&settings, &timing, NULL) && timing.interval_ns % factor == 0 &&
         (timing.start_ns + timing.delay_ns) % (timing.interval_ns / factor) == 0 &&
         tb_graph_set (graph, resampler->id, "factor", NULL, NULL) &&
         set_duration (graph, resampler->id, "interval", timing.interval_ns / factor, NULL);
}

static gboolean
meet_need (TbGraph *graph, const TbGraphNode *node, Need need, gboolean *is_interpolated,
           GError **error)
{
  if (is_op (node, "sample") && !need.keeps_losses)
    return tb_graph_set (graph, node->id, "rate", g_variant_new_double (1), error);
  if (node->op != &tb_simulate_operator)
    return TRUE;
  return tb_graph_set (graph, node->id, "output",
                       g_variant_new_string (need.keeps_losses ? "exact" : "truth"), error) &&
         (need.grid_ns == 0 || move_to_grid (graph, node, need.grid_ns, is_interpolated, error));
}

gboolean
tb_truth_check_sources (const TbGraph *graph, GError **error)
{
  for (guint i = 0; i < graph->nodes->len; i++) {
    const TbGraphNode *node = graph->nodes->pdata[i];
    const char *output = "readings";

    if (node->op->operator_class != TB_CLASS_SOURCE)
      continue;
    g_variant_lookup (node->values, "output", "&s", &output);
    if (node->op != &tb_simulate_operator)
      tb_fail (error, TB_ERROR_GRAPH,
               _ ("the truth behind a “%s” source is not known. Put a “simulate” node with the "
                  "same channels in its place"),
               node->op->id);
    else if (!g_str_equal (output, "readings"))
      tb_fail (error, TB_ERROR_GRAPH, _ ("“output” must be “readings” for an evaluation"));
    else
      continue;
    tb_prefix_node (error, node->id);
    return FALSE;
  }
  return TRUE;
}

TbGraph *
tb_truth_graph_new (const TbGraph *graph, const char *node_id, gboolean *is_interpolated,
                    GError **error)
{
  g_autoptr (TbGraph) truth = tb_graph_dup (graph);
  g_autoptr (GPtrArray) sorted = tb_graph_sort (truth, error);
  g_autoptr (GHashTable) needs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  if (!sorted)
    return NULL;
  *is_interpolated = FALSE;
  add_need (needs, node_id, (Need){ 0 }, is_interpolated);
  for (guint i = sorted->len; i-- > 0;) {
    const TbGraphNode *node = sorted->pdata[i];
    const Need *need = g_hash_table_lookup (needs, node->id);

    if (!need) {
      g_autofree char *id = g_strdup (node->id);
      tb_graph_remove_node (truth, id);
      continue;
    }
    if (is_op (node, "resample") && has_setting (node, "factor") && !replace_factor (truth, node))
      *is_interpolated = TRUE;
    if (need->grid_ns > 0 && node->inputs[0] && !is_pointwise (node))
      *is_interpolated |= get_grid_ns (node) != need->grid_ns;
    for (GStrv input = node->inputs; *input; input++)
      add_need (needs, *input, get_need_of_inputs (node, *need), is_interpolated);
    if (!meet_need (truth, node, *need, is_interpolated, error))
      return NULL;
  }
  return g_steal_pointer (&truth);
}
