/* simulate: seeded signals whose truth is known, read by sensors with known faults. */
#include "io/simulate.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "formats/timestamp.h"
#include "io/simulated-signal.h"
#include "io/sources.h"

typedef enum {
  OUTPUT_READINGS,
  OUTPUT_TRUTH,
  OUTPUT_BOTH,
  OUTPUT_EXACT,
} Output;

static const char *const output_names[] = { "readings", "truth", "both", "exact", NULL };

typedef struct {
  TbSchema *schema;
  GPtrArray *signals;
  Output output;
  TbSimulationTiming timing;
  gint64 n_emitted;
} Simulation;

gboolean
tb_simulation_read_timing (const TbSettings *settings, TbSimulationTiming *timing, GError **error)
{
  g_autofree char *start = tb_settings_dup_text (settings, "start");
  const TbLength length = tb_settings_get_length (settings, "duration");
  TbTimestamp timestamp;

  if (!tb_timestamp_parse (start, strlen (start), TB_DATE_ORDER_YMD, &timestamp) ||
      !timestamp.has_date || timestamp.depends_on_order)
    return tb_fail (error, TB_ERROR_GRAPH,
                    _ ("start: “%s” is not a time such as 2026-01-01T00:00:00Z"), start);
  timing->start_ns = timestamp.wall_ns - timestamp.offset_ns;
  timing->delay_ns = tb_settings_get_duration_ns (settings, "delay");

  timing->interval_ns = tb_settings_has (settings, "interval")
                            ? tb_settings_get_duration_ns (settings, "interval")
                            : TB_SECOND_NS;
  if (timing->interval_ns == 0)
    return tb_fail (error, TB_ERROR_GRAPH, _ ("interval: a simulation needs a duration here"));
  timing->n_rows = length.unit == TB_LENGTH_ROWS
                       ? length.count
                       : (tb_length_to_ns (length) - 1) / timing->interval_ns + 1;
  if (timing->n_rows >
      (TB_TIME_LIMIT_NS - timing->start_ns - timing->delay_ns) / timing->interval_ns)
    return tb_fail (error, TB_ERROR_LIMIT,
                    _ ("duration: the simulation would end after the year 2115"));
  return TRUE;
}

static gboolean
check (const TbSettings *settings, GError **error)
{
  g_autoptr (GVariant) signals = tb_settings_dup_value (settings, "signals");
  TbSimulationTiming timing;

  if (g_variant_n_children (signals) == 0 || g_variant_n_children (signals) > TB_MAX_CHANNELS / 2)
    return tb_fail (error, TB_ERROR_GRAPH, _ ("signals: there must be from 1 to %d"),
                    TB_MAX_CHANNELS / 2);
  return tb_simulation_read_timing (settings, &timing, error);
}

static void
add_signal (TbNode *node, const char *name, GVariant *values)
{
  Simulation *simulation = tb_node_get_state (node);
  const gint64 seed = tb_settings_get_integer (tb_node_get_settings (node), "seed");
  /* Two sensors never share their noise, whatever their seeds. */
  const guint32 seeds[] = { (guint32) seed, g_str_hash (tb_node_get_id (node)), g_str_hash (name) };
  g_autofree char *truth_name = g_strconcat (name, ".truth", NULL);

  g_ptr_array_add (simulation->signals,
                   tb_simulated_signal_new (values, seeds, G_N_ELEMENTS (seeds)));
  tb_schema_take_channel (simulation->schema, tb_channel_info_new (name, NULL));
  if (simulation->output == OUTPUT_BOTH)
    tb_schema_take_channel (simulation->schema, tb_channel_info_new (truth_name, NULL));
}

static gboolean
start (TbNode *node, GError **error)
{
  Simulation *simulation = tb_node_get_state (node);
  const TbSettings *settings = tb_node_get_settings (node);
  g_autoptr (GVariant) signals = tb_settings_dup_value (settings, "signals");

  if (!tb_simulation_read_timing (settings, &simulation->timing, error))
    return FALSE;
  simulation->output = (Output) tb_settings_get_choice (settings, "output");
  simulation->signals = g_ptr_array_new_with_free_func ((GDestroyNotify) tb_simulated_signal_free);
  simulation->schema = tb_schema_new ();
  simulation->schema->has_date = TRUE;
  simulation->schema->interval_ns = simulation->timing.interval_ns;

  for (gsize i = 0; i < g_variant_n_children (signals); i++) {
    g_autoptr (GVariant) values = NULL;
    g_autofree char *name = NULL;

    g_variant_get_child (signals, i, "{sv}", &name, &values);
    add_signal (node, name, values);
  }
  tb_node_emit (node, tb_batch_new (simulation->schema));
  return TRUE;
}

static void
simulate_signal (const Simulation *simulation, guint index, TbBatch *batch)
{
  const gboolean has_both = simulation->output == OUTPUT_BOTH;
  const guint n_rows = tb_batch_count_rows (batch);
  TbChannel *channel = &batch->channels[has_both ? 2 * index : index];
  TbSlot *values = tb_column_allocate (&channel[0].lanes[TB_LANE_VALUE], n_rows);
  TbSlot *truths = has_both ? tb_column_allocate (&channel[1].lanes[TB_LANE_VALUE], n_rows) : NULL;
  TbSimulatedSignal *signal = simulation->signals->pdata[index];

  for (guint row = 0; row < n_rows; row++) {
    const double seconds =
        (double) (tb_batch_time (batch, row) - simulation->timing.start_ns) / TB_SECOND_NS;
    const double truth = tb_simulated_signal_get_truth (signal, seconds);

    values[row].number = simulation->output == OUTPUT_TRUTH
                             ? truth
                             : tb_simulated_signal_measure (signal, seconds, truth);
    if (simulation->output == OUTPUT_EXACT && !isnan (values[row].number))
      values[row].number = truth;
    if (truths)
      truths[row].number = truth;
  }
}

static gboolean
read_rows (TbNode *node, guint max_rows, GError **error)
{
  Simulation *simulation = tb_node_get_state (node);
  const guint count = (guint) MIN (max_rows, simulation->timing.n_rows - simulation->n_emitted);
  TbBatch *batch = tb_batch_new (simulation->schema);
  TbSlot *times = tb_column_allocate (&batch->time, count);

  for (guint row = 0; row < count; row++)
    batch->watermark_ns = times[row].whole =
        simulation->timing.start_ns + simulation->timing.delay_ns +
        simulation->n_emitted++ * simulation->timing.interval_ns;
  for (guint i = 0; i < simulation->signals->len; i++)
    simulate_signal (simulation, i, batch);
  tb_batch_pad (batch);

  tb_node_emit (node, batch);
  tb_node_set_progress (node, (double) simulation->n_emitted / (double) simulation->timing.n_rows);
  if (simulation->n_emitted == simulation->timing.n_rows)
    tb_node_end (node, NULL);
  return TRUE;
}

static void
clear (TbNode *node)
{
  Simulation *simulation = tb_node_get_state (node);

  g_clear_pointer (&simulation->schema, tb_schema_unref);
  g_clear_pointer (&simulation->signals, g_ptr_array_unref);
}

static const TbParameter parameters[] = {
  { "signals", TB_PARAMETER_RECORDS, N_ ("Signals"),
    N_ ("One channel each: its true course, and the faults of the sensor that reads it."),
    .fallback = "{'value': <{'amplitude': <1>, 'noise': <0.1>}>}",
    .fields = tb_simulated_signal_parameters },
  { "duration", TB_PARAMETER_LENGTH, N_ ("Duration"),
    N_ ("How long it runs: a number of rows, or a duration. Rows are 1 s apart unless “interval” "
        "is set."),
    .fallback = "'1h'" },
  { "start", TB_PARAMETER_TEXT, N_ ("Start"), N_ ("When the signals begin."),
    .fallback = "'2026-01-01T00:00:00Z'" },
  { "delay", TB_PARAMETER_DURATION, N_ ("Delay"),
    N_ ("How long after the start the first row comes."), .fallback = "0",
    .flags = TB_PARAMETER_MAY_BE_ZERO },
  { "seed", TB_PARAMETER_INTEGER, N_ ("Seed"),
    N_ ("The same seed, node id and channel name give the same noise and drop-outs."),
    .fallback = "1", .max = G_MAXUINT32, .slider_max = 100 },
  { "output", TB_PARAMETER_CHOICE, N_ ("Output"),
    N_ ("The sensors’ readings; the truth in their place; both, with the truth as NAME.truth; "
        "or exact readings, which have the drop-outs but no error."),
    .fallback = "'readings'", .choices = output_names },
  { 0 },
};

const TbOperator tb_simulate_operator = {
  .id = "simulate",
  .title = N_ ("Simulation"),
  .help = N_ ("Seeded signals whose truth is known. What the graph is told about their sensors is "
              "declared apart, in “sensors”."),
  .operator_class = TB_CLASS_SOURCE,
  .parameters = parameters,
  .state_size = sizeof (Simulation),
  .check = check,
  .start = start,
  .read = read_rows,
  .clear = clear,
};
