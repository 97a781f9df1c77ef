/* aggregate: merges groups of rows into one row each. */
#include <glib/gi18n.h>
#include <math.h>

#include "ops/grouper.h"
#include "ops/ops.h"

typedef struct {
  TbSummary summary;
  TbLength length, step;
  TbGrouper *grouper;
  GArray *channels;
  gint64 window;
  guint64 n_rows_in, n_rows_out;
} Aggregate;

static TbLength
get_step (const TbSettings *settings)
{
  return tb_settings_get_length (settings, tb_settings_has (settings, "step") ? "step" : "length");
}

static gboolean
check (const TbSettings *settings, GError **error)
{
  if ((tb_settings_get_length (settings, "length").unit == TB_LENGTH_ROWS) !=
      (get_step (settings).unit == TB_LENGTH_ROWS))
    return tb_fail (error, TB_ERROR_GRAPH,
                    _ ("“length” and “step” must both be numbers of rows, or both be durations"));
  return TRUE;
}

static double
measure (TbLength length)
{
  return (double) (length.unit == TB_LENGTH_ROWS ? length.count : tb_length_to_ns (length));
}

static gboolean
start (TbNode *node, GError **error)
{
  Aggregate *aggregate = tb_node_get_state (node);
  const TbSettings *settings = tb_node_get_settings (node);

  aggregate->length = tb_settings_get_length (settings, "length");
  aggregate->step = get_step (settings);
  aggregate->window = tb_settings_get_integer (settings, "window");
  aggregate->summary = (TbSummary){
    .function = (TbSummaryFunction) tb_settings_get_choice (settings, "function"),
    .quality = tb_node_get_quality (node),
    .per_ns = tb_settings_get_duration_ns (settings, "per"),
    .overlap = ceil (measure (aggregate->length) / measure (aggregate->step)),
    .min_completeness = tb_settings_get_number (settings, "min_completeness"),
  };
  aggregate->grouper = tb_grouper_new (&aggregate->summary, aggregate->length, aggregate->step);

  if (aggregate->summary.min_completeness > 0 &&
      aggregate->summary.quality->propagation == TB_PROPAGATION_OFF)
    return tb_fail (error, TB_ERROR_GRAPH, _ ("“%s” reads quality, but propagation is “off”"),
                    "min_completeness");
  return TRUE;
}

static gint64
get_output_interval_ns (const Aggregate *aggregate, gint64 input_interval_ns)
{
  if (aggregate->step.unit == TB_LENGTH_ROWS)
    return (gint64) MIN (measure (aggregate->step) * (double) input_interval_ns,
                         (double) TB_TIME_LIMIT_NS / 2);
  return input_interval_ns > 0 ? MAX (input_interval_ns, tb_length_to_ns (aggregate->step)) : 0;
}

static TbSchema *
configure (TbNode *node, const TbSchema *const *inputs, GError **error)
{
  Aggregate *aggregate = tb_node_get_state (node);
  TbSchema *schema;

  g_clear_pointer (&aggregate->channels, g_array_unref);
  aggregate->channels = tb_node_find_channels (node, inputs[0], "channels", error);
  if (!aggregate->channels)
    return NULL;

  schema = tb_schema_dup (inputs[0]);
  schema->has_end = TRUE;
  schema->interval_ns = get_output_interval_ns (aggregate, inputs[0]->interval_ns);
  g_ptr_array_set_size (schema->channels, 0);
  for (guint i = 0; i < aggregate->channels->len; i++) {
    TbChannelInfo *info = tb_summary_describe (
        &aggregate->summary,
        tb_schema_get_channel (inputs[0], g_array_index (aggregate->channels, guint, i)));
    info->interval_ns = get_output_interval_ns (aggregate, info->interval_ns);
    tb_schema_take_channel (schema, info);
  }
  tb_grouper_configure (aggregate->grouper, inputs[0], schema, aggregate->channels);
  return schema;
}

static void
emit (TbNode *node, TbBatch *output)
{
  Aggregate *aggregate = tb_node_get_state (node);

  for (guint i = 0; i < tb_batch_count_channels (output); i++)
    tb_column_set_constant (&output->channels[i].lanes[TB_LANE_WINDOW_SIZE],
                            TB_WHOLE (aggregate->window), tb_batch_count_rows (output));
  aggregate->n_rows_out += tb_batch_count_rows (output);
  tb_node_emit (node, output);
}

static gboolean
push (TbNode *node, guint port, const TbBatch *batch, GError **error)
{
  Aggregate *aggregate = tb_node_get_state (node);
  TbBatch *output = tb_batch_new (tb_node_get_schema (node));
  const gboolean is_within_limit = tb_grouper_push (aggregate->grouper, batch, output, error);

  aggregate->n_rows_in += tb_batch_count_rows (batch);
  emit (node, output);
  return is_within_limit;
}

static void
finish (TbNode *node, guint port)
{
  const Aggregate *aggregate = tb_node_get_state (node);
  TbBatch *output = tb_batch_new (tb_node_get_schema (node));

  tb_grouper_finish (aggregate->grouper, output);
  emit (node, output);
  if (aggregate->n_rows_in > 0 && aggregate->n_rows_out == 0 && aggregate->summary.overlap > 1)
    tb_node_warn (node, _ ("the input is shorter than “length”, and a sliding window reports only "
                           "when it is full"));
}

static void
clear (TbNode *node)
{
  Aggregate *aggregate = tb_node_get_state (node);

  tb_grouper_free (aggregate->grouper);
  g_clear_pointer (&aggregate->channels, g_array_unref);
}

static const TbParameter parameters[] = {
  { "function", TB_PARAMETER_CHOICE, N_ ("Function"),
    N_ ("mean: of all readings that were due. sum: of those present. slope: of the least-squares "
        "line."),
    .flags = TB_PARAMETER_REQUIRED, .choices = tb_summary_function_names },
  { "channels", TB_PARAMETER_CHANNELS, N_ ("Channels"),
    N_ ("The channels to merge, which keep their names. Without it, all.") },
  { "length", TB_PARAMETER_LENGTH, N_ ("Length"),
    N_ ("The size of a group: a number of rows, or a duration."), .flags = TB_PARAMETER_REQUIRED },
  { "step", TB_PARAMETER_LENGTH, N_ ("Step"),
    N_ ("How far apart groups start. Without it, the length; a shorter step makes them slide.") },
  { "per", TB_PARAMETER_DURATION, N_ ("Slope per"), N_ ("The time that a slope refers to."),
    .fallback = "'1s'" },
  { "min_completeness", TB_PARAMETER_NUMBER, N_ ("Least completeness"),
    N_ ("A group that is less complete than this has no value."), .fallback = "0", .max = 1,
    .slider_max = 1 },
  { "window", TB_PARAMETER_INTEGER, N_ ("Window size"),
    N_ ("How many results share one set of quality figures."), .fallback = "1", .min = 1,
    .max = 1000000, .slider_min = 1, .slider_max = 100 },
  { 0 },
};

const TbOperator tb_aggregate_operator = {
  .id = "aggregate",
  .title = N_ ("Aggregate"),
  .help = N_ ("Merges groups of rows into one row each, in jumping or sliding windows."),
  .operator_class = TB_CLASS_MERGING,
  .min_inputs = 1,
  .max_inputs = 1,
  .parameters = parameters,
  .state_size = sizeof (Aggregate),
  .check = check,
  .start = start,
  .configure = configure,
  .push = push,
  .finish = finish,
  .clear = clear,
};
