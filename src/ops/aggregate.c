/* aggregate: merges groups of rows into one row each. */
#include <glib/gi18n.h>
#include <math.h>

#include "ops/grouper.h"
#include "ops/ops.h"
#include "ops/time-series.h"

/* The results of a landmark that never restarts all share its first rows. */
#define ENDLESS_OVERLAP 1e9
/* Of a duration. One row can bring as many results. */
#define MAX_STEPS 10000000

typedef struct {
  TbSummary summary;
  TbGrouping grouping;
  TbGrouper *grouper;
  TbGroupColumns columns;
  gint64 window;
  guint64 n_rows_in, n_rows_out;
} Aggregate;

static TbGrouping
get_grouping (const TbSettings *settings)
{
  return (TbGrouping){
    tb_settings_get_length (settings, "length"),
    tb_settings_get_length (settings, tb_settings_has (settings, "step") ? "step" : "length"),
    tb_settings_get_boolean (settings, "landmark"),
  };
}

static double
measure (TbLength length)
{
  return (double) (length.unit == TB_LENGTH_ROWS ? length.count : tb_length_to_ns (length));
}

static gboolean
divides (TbLength step, TbLength length)
{
  if (length.unit == TB_LENGTH_MONTHS && step.unit != TB_LENGTH_MONTHS)
    return TB_DAY_NS % tb_length_to_ns (step) == 0;
  return fmod (measure (length), measure (step)) == 0;
}

static gboolean
check (const TbSettings *settings, GError **error)
{
  const TbGrouping grouping = get_grouping (settings);

  if (!tb_settings_has (settings, grouping.is_landmark ? "step" : "length"))
    return tb_fail (error, TB_ERROR_GRAPH, _ ("“%s” is required"),
                    grouping.is_landmark ? "step" : "length");
  if (grouping.length.unit == TB_LENGTH_NONE)
    return TRUE;
  if ((grouping.length.unit == TB_LENGTH_ROWS) != (grouping.step.unit == TB_LENGTH_ROWS))
    return tb_fail (error, TB_ERROR_GRAPH,
                    _ ("“length” and “step” must both be numbers of rows, or both be durations"));
  if (grouping.step.unit != TB_LENGTH_ROWS &&
      measure (grouping.length) > MAX_STEPS * measure (grouping.step))
    return tb_fail (error, TB_ERROR_LIMIT, _ ("“length” may be at most %d steps"), MAX_STEPS);
  if (grouping.is_landmark && !divides (grouping.step, grouping.length))
    return tb_fail (error, TB_ERROR_GRAPH,
                    _ ("a landmark’s “length” must be a whole number of steps"));
  return TRUE;
}

static void
emit (TbBatch *output, gpointer node)
{
  Aggregate *aggregate = tb_node_get_state (node);

  for (guint i = 0; i < tb_batch_count_channels (output); i++)
    tb_column_set_constant (&output->channels[i].lanes[TB_LANE_WINDOW_SIZE],
                            TB_WHOLE (aggregate->window), tb_batch_count_rows (output));
  aggregate->n_rows_out += tb_batch_count_rows (output);
  tb_node_emit (node, output);
}

static gboolean
start (TbNode *node, GError **error)
{
  Aggregate *aggregate = tb_node_get_state (node);
  const TbSettings *settings = tb_node_get_settings (node);
  const TbGrouping grouping = aggregate->grouping = get_grouping (settings);

  aggregate->window = tb_settings_get_integer (settings, "window");
  aggregate->summary = (TbSummary){
    .function = (TbSummaryFunction) tb_settings_get_choice (settings, "function"),
    .quality = tb_node_get_quality (node),
    .per_ns = tb_settings_get_duration_ns (settings, "per"),
    .overlap = grouping.length.unit == TB_LENGTH_NONE
                   ? ENDLESS_OVERLAP
                   : ceil (measure (grouping.length) / measure (grouping.step)),
    .min_completeness = tb_settings_get_number (settings, "min_completeness"),
  };
  aggregate->grouper = tb_grouper_new (&aggregate->summary, grouping, emit, node);

  if (aggregate->summary.min_completeness > 0 &&
      aggregate->summary.quality->propagation == TB_PROPAGATION_OFF)
    return tb_fail (error, TB_ERROR_GRAPH, _ ("“%s” reads quality, but propagation is “off”"),
                    "min_completeness");
  return TRUE;
}

static void
clear_columns (TbGroupColumns *columns)
{
  g_clear_pointer (&columns->channels, g_array_unref);
  g_clear_pointer (&columns->texts, g_array_unref);
}

static gboolean
find_columns (TbNode *node, const TbSchema *input, const char *key, TbGroupColumns *columns,
              GError **error)
{
  clear_columns (columns);
  columns->key_text = key ? tb_schema_find_text (input, key) : -1;
  columns->key_channel =
      key && columns->key_text < 0 ? tb_schema_require_channel (input, key, error) : -1;
  if (key && columns->key_text < 0 && columns->key_channel < 0) {
    g_prefix_error (error, "group_by: ");
    return FALSE;
  }
  columns->channels = tb_node_find_channels (node, input, "channels", error);
  if (!columns->channels)
    return FALSE;

  for (guint i = columns->channels->len; i-- > 0;)
    if ((int) g_array_index (columns->channels, guint, i) == columns->key_channel)
      g_array_remove_index (columns->channels, i);
  columns->texts = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < input->texts->len; i++)
    if ((int) i != columns->key_text)
      g_array_append_val (columns->texts, i);
  return columns->channels->len > 0 ||
         tb_fail (error, TB_ERROR_UNKNOWN_CHANNEL, _ ("there is no channel to merge"));
}

static gint64
get_output_interval_ns (const Aggregate *aggregate, gint64 input_interval_ns)
{
  const TbLength step = aggregate->grouping.step;

  /* Rows for several keys, or from one landmark, do not follow each other in time. */
  if (aggregate->grouping.is_landmark || aggregate->columns.key_channel >= 0 ||
      aggregate->columns.key_text >= 0)
    return 0;
  if (step.unit == TB_LENGTH_ROWS)
    return (gint64) MIN (measure (step) * (double) input_interval_ns,
                         (double) TB_TIME_LIMIT_NS / 2);
  return input_interval_ns > 0 ? MAX (input_interval_ns, tb_length_to_ns (step)) : 0;
}

static void
add_channel (TbNode *node, TbSchema *schema, const TbChannelInfo *input)
{
  const Aggregate *aggregate = tb_node_get_state (node);
  const TbSummaryFunction function = aggregate->summary.function;
  TbChannelInfo *info = tb_summary_describe (&aggregate->summary, input);

  if (input->period > 0 && function != TB_FUNCTION_COUNT && function != TB_FUNCTION_MEAN &&
      function != TB_FUNCTION_STDDEV && !tb_node_get_schema (node))
    tb_node_warn (node, _ ("“%s” wraps around, but “%s” takes it as a plain number"), input->name,
                  tb_summary_function_names[function]);
  info->interval_ns = get_output_interval_ns (aggregate, info->interval_ns);
  tb_schema_take_channel (schema, info);
}

static TbSchema *
configure (TbNode *node, const TbSchema *const *inputs, GError **error)
{
  Aggregate *aggregate = tb_node_get_state (node);
  const TbGroupColumns *columns = &aggregate->columns;
  g_autofree char *key = tb_settings_dup_text (tb_node_get_settings (node), "group_by");
  TbSchema *schema;

  if (!find_columns (node, inputs[0], key, &aggregate->columns, error))
    return NULL;
  if (aggregate->summary.function == TB_FUNCTION_SLOPE && (!key || inputs[0]->shares_times) &&
      !tb_require_time_series (inputs[0], error))
    return NULL;

  schema = tb_schema_new_like (inputs[0]);
  schema->has_end = TRUE;
  schema->may_be_unsure = FALSE;
  schema->is_keyed = key != NULL;
  schema->shares_times = aggregate->grouping.is_landmark;
  schema->interval_ns = get_output_interval_ns (aggregate, inputs[0]->interval_ns);
  if (key)
    tb_schema_add_text (schema, key);
  for (guint i = 0; i < columns->texts->len; i++)
    tb_schema_add_text (schema, inputs[0]->texts->pdata[g_array_index (columns->texts, guint, i)]);
  for (guint i = 0; i < columns->channels->len; i++)
    add_channel (node, schema,
                 tb_schema_get_channel (inputs[0], g_array_index (columns->channels, guint, i)));
  tb_grouper_configure (aggregate->grouper, inputs[0], columns, schema);
  return schema;
}

static gboolean
push (TbNode *node, guint port, const TbBatch *batch, GError **error)
{
  Aggregate *aggregate = tb_node_get_state (node);

  aggregate->n_rows_in += tb_batch_count_rows (batch);
  return tb_grouper_push (aggregate->grouper, batch, error);
}

static void
finish (TbNode *node, guint port)
{
  const Aggregate *aggregate = tb_node_get_state (node);

  tb_grouper_finish (aggregate->grouper);
  if (aggregate->n_rows_in > 0 && aggregate->n_rows_out == 0 && aggregate->summary.overlap > 1)
    tb_node_warn (node, _ ("the input is shorter than “length”, and a sliding window reports only "
                           "when it is full"));
}

static void
clear (TbNode *node)
{
  Aggregate *aggregate = tb_node_get_state (node);

  tb_grouper_free (aggregate->grouper);
  clear_columns (&aggregate->columns);
}

static const TbParameter parameters[] = {
  { "function", TB_PARAMETER_CHOICE, N_ ("Function"),
    N_ ("“count” and “sum” are of the readings present. “total” and “mean” estimate those of all "
        "that were due."),
    .flags = TB_PARAMETER_REQUIRED, .choices = tb_summary_function_names },
  { "channels", TB_PARAMETER_CHANNELS, N_ ("Channels"),
    N_ ("The channels to merge, which keep their names. Without it, all.") },
  { "length", TB_PARAMETER_LENGTH, N_ ("Length"),
    N_ ("The size of a group: a number of rows, or a duration. Only a landmark can do without.") },
  { "step", TB_PARAMETER_LENGTH, N_ ("Step"),
    N_ ("How far apart groups start. Without it, the length; a shorter step makes them slide.") },
  { "landmark", TB_PARAMETER_BOOLEAN, N_ ("Landmark"),
    N_ ("The group keeps its start and grows by each step, until it has the length."),
    .fallback = "false" },
  { "group_by", TB_PARAMETER_TEXT, N_ ("Group by"),
    N_ ("A text column or a channel. Each group gives a row for each of its values.") },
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
  .help = N_ ("Merges groups of rows into one row each, in jumping, sliding or landmark windows."),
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
