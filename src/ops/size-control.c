/* size-control: halves the window size while a channel is interesting, and doubles it while it is
 * not. These are Klein and Lehner's Threshold and Slope Size Control. */
#include <glib/gi18n.h>
#include <math.h>

#include "core/accumulator.h"
#include "ops/ops.h"

#define MAX_SIZE 1000000

typedef enum {
  INDICATOR_VALUE,
  INDICATOR_SLOPE,
} Indicator;

static const char *const indicator_names[] = { "value", "slope", NULL };

typedef struct {
  Indicator indicator;
  double threshold, below; /* NaN where not set */
  double per_seconds;
  gint64 min, max;
  guint channel;
  gint64 size;

  /* The readings behind the slope. Under `paper` its span follows the size, and can grow again. */
  TbChannel readings;
  TbColumn times;
  TbAccumulator *span;
} SizeControl;

static gboolean
check (const TbSettings *settings, GError **error)
{
  if (!tb_settings_has (settings, "threshold") && !tb_settings_has (settings, "below"))
    return tb_fail (error, TB_ERROR_GRAPH, _ ("“threshold” or “below” is required"));
  if (tb_settings_get_integer (settings, "min") > tb_settings_get_integer (settings, "max"))
    return tb_fail (error, TB_ERROR_GRAPH, _ ("“min” is larger than “max”"));
  return TRUE;
}

static gboolean
start (TbNode *node, GError **error)
{
  SizeControl *control = tb_node_get_state (node);
  const TbSettings *settings = tb_node_get_settings (node);
  g_autoptr (TbChannelInfo) bare = tb_channel_info_new ("", NULL);

  control->indicator = (Indicator) tb_settings_get_choice (settings, "indicator");
  control->threshold = tb_settings_get_number (settings, "threshold");
  control->below = tb_settings_get_number (settings, "below");
  control->per_seconds = (double) tb_settings_get_duration_ns (settings, "per") / TB_SECOND_NS;
  control->min = tb_settings_get_integer (settings, "min");
  control->size = control->max = tb_settings_get_integer (settings, "max");
  tb_channel_init (&control->readings, bare);
  control->span = tb_accumulator_new (bare, TB_PROPAGATION_OFF, TRUE);
  return TRUE;
}

static TbSchema *
configure (TbNode *node, const TbSchema *const *inputs, GError **error)
{
  SizeControl *control = tb_node_get_state (node);
  const int channel = tb_node_find_channel (node, inputs[0], "channel", error);

  if (channel < 0)
    return NULL;
  control->channel = channel;
  tb_node_watch (node, tb_schema_get_channel (inputs[0], channel));
  return tb_schema_ref (inputs[0]);
}

static double
track_slope (SizeControl *control, gint64 time_ns, double value, guint span_length)
{
  guint n_readings, n_in_span;

  tb_column_push (&control->times, TB_WHOLE (time_ns));
  tb_column_push (&control->readings.lanes[TB_LANE_VALUE], TB_NUMBER (value));
  tb_channel_pad_lanes (&control->readings);
  if (control->times.length > 2 * control->max) {
    tb_column_drop_front (&control->times, 1);
    tb_channel_drop_front (&control->readings, 1);
  }

  n_readings = control->times.length;
  span_length = MIN (span_length, n_readings);
  n_in_span = tb_accumulator_count_rows (control->span);
  if (n_in_span + 1 < span_length) {
    tb_accumulator_remove_all (control->span);
    tb_accumulator_add (control->span, &control->readings, &control->times,
                        n_readings - span_length, span_length);
  } else {
    tb_accumulator_add (control->span, &control->readings, &control->times, n_readings - 1, 1);
    tb_accumulator_remove (control->span, n_in_span + 1 - span_length);
  }
  return tb_accumulator_get_statistics (control->span).slope * control->per_seconds;
}

/* NaN while there is too little to judge by. */
static double
indicate (SizeControl *control, TbPropagation propagation, gint64 time_ns, double value)
{
  /* The published span of twice the size latches: a short span is noisy, and noise keeps it short.
   */
  const guint span_length =
      2 * (propagation == TB_PROPAGATION_PAPER ? control->size : control->max);
  double slope;

  if (control->indicator == INDICATOR_VALUE)
    return value;
  slope = track_slope (control, time_ns, value, span_length);
  return control->times.length >= MIN (span_length, control->max) ? slope : NAN;
}

static void
judge (TbNode *node, const TbBatch *batch, TbColumn *sizes)
{
  SizeControl *control = tb_node_get_state (node);
  const TbPropagation propagation = tb_node_get_quality (node)->propagation;
  const TbChannel *channel = &batch->channels[control->channel];

  for (guint row = 0; row < tb_batch_count_rows (batch); row++) {
    /* A row without a reading says nothing either way. */
    if (tb_channel_has_value (channel, row)) {
      const double indicator = indicate (control, propagation, tb_batch_time (batch, row),
                                         tb_channel_number (channel, TB_LANE_VALUE, row));
      const gboolean is_interesting =
          fabs (indicator) > control->threshold || indicator < control->below;
      control->size = is_interesting ? MAX (control->min, control->size / 2)
                                     : MIN (control->max, control->size * 2);
    }
    tb_column_push (sizes, TB_WHOLE (control->size));
  }
}

static void
clear (TbNode *node)
{
  SizeControl *control = tb_node_get_state (node);

  tb_channel_clear (&control->readings);
  tb_column_clear (&control->times);
  tb_accumulator_free (control->span);
}

static const TbParameter parameters[] = {
  { "channel", TB_PARAMETER_CHANNEL, N_ ("Channel"),
    N_ ("The channel to watch. The sensors behind it get the new window size."),
    .flags = TB_PARAMETER_REQUIRED },
  { "indicator", TB_PARAMETER_CHOICE, N_ ("Indicator"),
    N_ ("What makes it interesting: its value (TSC) or its sliding slope (SSC)."),
    .fallback = "'value'", .choices = indicator_names },
  { "threshold", TB_PARAMETER_NUMBER, N_ ("Threshold"),
    N_ ("Interesting while the indicator’s absolute value is above this."), .max = INFINITY },
  { "below", TB_PARAMETER_NUMBER, N_ ("Below"),
    N_ ("Interesting while the indicator, with its sign, is below this.") },
  { "per", TB_PARAMETER_DURATION, N_ ("Slope per"), N_ ("The time that a slope refers to."),
    .fallback = "'1s'" },
  { "min", TB_PARAMETER_INTEGER, N_ ("Smallest window"),
    N_ ("The window size while the channel stays interesting."), .fallback = "2", .min = 1,
    .max = MAX_SIZE, .slider_min = 1, .slider_max = 100 },
  { "max", TB_PARAMETER_INTEGER, N_ ("Largest window"),
    N_ ("The window size at the start and while it is not. It replaces the source’s own."),
    .fallback = "20", .min = 1, .max = MAX_SIZE, .slider_min = 2, .slider_max = 1000 },
  { 0 },
};

const TbOperator tb_size_control_operator = {
  .id = "size-control",
  .title = N_ ("Window size control"),
  .help = N_ ("Makes the windows small while a channel is interesting, so that its quality is "
              "known in detail where it matters. Rows pass unchanged."),
  .operator_class = TB_CLASS_CONTROL,
  .min_inputs = 1,
  .max_inputs = 1,
  .parameters = parameters,
  .state_size = sizeof (SizeControl),
  .check = check,
  .start = start,
  .configure = configure,
  .judge = judge,
  .clear = clear,
};
