#include "support/harness.h"

#define LOWPASS "'kind': 'lowpass', 'cutoff': '10s'"
#define HIGHPASS "'kind': 'highpass', 'cutoff': 0.1"
#define BANDPASS "'kind': 'bandpass', 'low': '40s', 'high': '0.2Hz'"
#define EWMA "'kind': 'ewma', 'weight': 0.2"
#define FILTER(parameters) "{'id': 'f', 'op': 'filter', 'in': ['s'], " parameters "}"

static double
get_number (const TbBatch *batch, guint lane, guint row)
{
  return tb_channel_number (tb_test_get_channel (batch, "x"), lane, row);
}

static void
test_ewma (TbPropagation propagation)
{
  g_autoptr (TbBatch) step = TB_ROWS (NULL, { "x", "0 10*3", 1, 1 });
  g_autoptr (TbBatch) level = TB_ROWS (NULL, { "x", "5*100", 1, 1 });
  g_autoptr (TbBatch) rising = TB_APPLY ("filter", EWMA, propagation, step);
  g_autoptr (TbBatch) settled = TB_APPLY ("filter", EWMA, propagation, level);

  tb_assert_lane (rising, "x", VALUE, "0 2 3.6 4.88");
  /* √(0.8² + 0.2²), then √(0.64² + 0.16² + 0.2²). */
  tb_assert_lane (rising, "x", CONFIDENCE, "1 0.824621 0.689348 _");
  tb_assert_lane (rising, "x", AGE, "0 1 2 3");
  tb_assert_lane (settled, "x", ACCURACY, "1*100");
  tb_assert_lane (settled, "x", VOLUME, "1*100");
  tb_assert_lane (settled, "x", CONFIDENCE, "_*99 0.333333");
  tb_assert_lane (settled, "x", CORRELATION, propagation == TB_PAPER ? "1*100" : "_*99 9");
}

/* The first reading's weight 0.8ⁿ falls below a thousandth at n = 31. */
static void
test_ewma_recovers_from_an_unknown_band (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "5*100", 0, 1 });
  g_autoptr (TbBatch) output = NULL;

  tb_channel_put_number (&input->channels[0], TB_LANE_CONFIDENCE, 0, NAN);
  tb_channel_put_number (&input->channels[0], TB_LANE_ACCURACY, 0, INFINITY);
  output = TB_APPLY ("filter", EWMA, propagation, input);
  tb_assert_lane (output, "x", CONFIDENCE, "?*31 0.333333*69");
  tb_assert_lane (output, "x", ACCURACY, "inf*74 0*26");
}

static void
test_ewma_bridges_a_short_gap_and_restarts_after_a_long_one (void)
{
  g_autoptr (TbBatch) input = TB_ROWS ("0 1 2 4 8 9", { "x", "0 ? 8 16 100 102" });
  g_autoptr (TbBatch) output =
      TB_APPLY ("filter", "'kind': 'ewma', 'weight': 0.5, 'max_gap': 2", TB_CALIBRATED, input);

  /* As for 0 4 8 12 16. */
  tb_assert_lane (output, "x", VALUE, "0 ? 5 12.25 100 101");
  tb_assert_lane (output, "x", COMPLETENESS, "1 0 1 1 1 1");
  tb_assert_lane (output, "x", ABSENT, "0 0 0 1 3 0");
}

/* The largest output, away from the ends, for a cosine of amplitude 1. */
static double
measure_gain (const char *parameters, double period)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "0*600" });
  g_autoptr (TbBatch) output = NULL;
  double gain = 0;

  for (guint row = 0; row < 600; row++)
    tb_channel_put_number (&input->channels[0], TB_LANE_VALUE, row, cos (2 * G_PI * row / period));
  output = TB_APPLY ("filter", parameters, TB_PROPAGATION_OFF, input);
  for (guint row = 120; row < 480; row++)
    gain = MAX (gain, fabs (get_number (output, TB_LANE_VALUE, row)));
  return gain;
}

static void
test_gain (void)
{
  const struct {
    const char *parameters;
    double period, gain;
  } cases[] = {
    { LOWPASS, 20, 1 },    { LOWPASS, 10, 0.5 },  { LOWPASS, 6.5, 0 },  { LOWPASS, 2, 0 },
    { HIGHPASS, 20, 0 },   { HIGHPASS, 10, 0.5 }, { HIGHPASS, 6.5, 1 }, { BANDPASS, 80, 0 },
    { BANDPASS, 40, 0.5 }, { BANDPASS, 16, 1 },   { BANDPASS, 5, 0.5 }, { BANDPASS, 3, 0 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpfloat_with_epsilon (measure_gain (cases[i].parameters, cases[i].period),
                                    cases[i].gain, 1e-3);
}

/* h is scipy.signal.firwin (61, 0.1, window='blackman', fs=1): Σ|h|, √Σh², and (Σ|h|)² / Σh². */
static void
test_lowpass_bands (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "5*100", 1, 1 });
  g_autoptr (TbBatch) output = TB_APPLY ("filter", LOWPASS, propagation, input);

  g_assert_cmpfloat_with_epsilon (get_number (output, TB_LANE_ACCURACY, 50), 1.4664, 1e-3);
  g_assert_cmpfloat_with_epsilon (get_number (output, TB_LANE_CONFIDENCE, 50), 0.4275, 1e-3);
  g_assert_cmpfloat_with_epsilon (get_number (output, TB_LANE_CORRELATION, 50),
                                  propagation == TB_PAPER ? 1 : 11.7634, 1e-2);
  tb_assert_lane (output, "x", COMPLETENESS, "1*100");
  tb_assert_lane (output, "x", AGE, "0 _*49 29*50");
}

static void
test_ramp_is_exact_with_jitter_and_gaps (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS ("0 1.2 1.9 3 3.5 4.1 7 8 200 201",
                                       { "x", "0 12 19 ? _ 41 70 80 2000 2010" }, { "y", "1 9*9" });
  g_autoptr (TbBatch) low = TB_APPLY ("filter", LOWPASS ", 'channels': 'x'", propagation, input);
  g_autoptr (TbBatch) high = TB_APPLY ("filter", HIGHPASS, propagation, input);

  tb_assert_lane (low, "x", VALUE, "0 12 19 ? ? 41 70 80 2000 2010");
  tb_assert_cells (low, "x", "mmm?_mmmmm");
  tb_assert_lane (low, "y", VALUE, "1 9*9");
  tb_assert_lane (high, "x", VALUE, "0 0 0 ? ? 0 0 0 ? ?");
}

static void
test_highpass_cancels_a_declared_offset (void)
{
  const char *nodes =
      "{'id': 's', 'op': 'rows', 'x': '5*30', 'sensors': {'x': {'offset': 2}}}," FILTER (HIGHPASS);
  g_autoptr (TbOutcome) calibrated = tb_test_run (TB_CALIBRATED, 0, nodes);
  g_autoptr (TbOutcome) paper = tb_test_run (TB_PAPER, 0, nodes);

  tb_assert_lane (tb_outcome_get_rows (calibrated, "f"), "x", ACCURACY, "0*30");
  g_assert_cmpfloat (get_number (tb_outcome_get_rows (paper, "f"), TB_LANE_ACCURACY, 15), >, 2);
}

static void
test_left_out_rows_are_not_readings (void)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "0 1 2 900 4 5 6" });
  g_autoptr (TbBatch) output = NULL;

  tb_column_put (&input->selection, 3, TB_WHOLE (TB_ROW_LEFT_OUT));
  output = TB_APPLY ("filter", LOWPASS, TB_CALIBRATED, input);
  tb_assert_lane (output, "x", VALUE, "0 1 2 _ 4 5 6");
  tb_assert_lane (output, "x", COMPLETENESS, "1*7");
  g_assert_true (tb_batch_is_left_out (output, 3));
}

static void
test_direction_is_unwrapped (void)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "335 345 355 ? 15 25" });
  g_autoptr (TbBatch) low = NULL;
  g_autoptr (TbBatch) high = NULL;

  input->channels[0].info->period = 360;
  low = TB_APPLY ("filter", LOWPASS, TB_CALIBRATED, input);
  high = TB_APPLY ("filter", HIGHPASS, TB_CALIBRATED, input);
  tb_assert_lane (low, "x", VALUE, "335 345 355 ? 15 25");
  tb_assert_lane (high, "x", VALUE, "0 0 0 ? 0 0");
}

static void
test_annotation_is_shared_by_weight (void)
{
  const GQuark snow = g_quark_from_static_string ("snow");
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "1*4" });
  g_autoptr (TbBatch) output = NULL;

  tb_channel_add_mark (&input->channels[0], (TbMark){ snow, 1, 1, 1 });
  output = TB_APPLY ("filter", EWMA, TB_CALIBRATED, input);
  tb_assert_number (tb_channel_get_share (&output->channels[0], snow, 0), "0");
  tb_assert_number (tb_channel_get_share (&output->channels[0], snow, 3), "0.128");
}

static void
test_channel_too_slow_for_the_cutoff (void)
{
  g_autoptr (TbOutcome) outcome =
      tb_test_run (TB_CALIBRATED, 0,
                   "{'id': 's', 'op': 'rows', 'times': '0 6 12', 'x': '1 9 2'}," FILTER (LOWPASS));

  tb_assert_lane (tb_outcome_get_rows (outcome, "f"), "x", VALUE, "1 9 2");
  tb_assert_mentions (outcome->warnings->str, "“x” has a reading only every 6s");
}

static void
test_wrong_parameters (void)
{
#define SOURCE "{'id': 's', 'op': 'rows', 'x': '1*10002'},"
  tb_assert_fails (SOURCE FILTER ("'kind': 'lowpass'"), "needs “cutoff”");
  tb_assert_fails (SOURCE FILTER (EWMA ", 'cutoff': 1"), "has no “cutoff”");
  tb_assert_fails (SOURCE FILTER ("'kind': 'lowpass', 'cutoff': 0"), "expected a frequency");
  tb_assert_fails (SOURCE FILTER ("'kind': 'bandpass', 'low': '5s', 'high': '9s'"),
                   "longer period");
  tb_assert_fails (SOURCE FILTER ("'kind': 'lowpass', 'cutoff': '1d'"), "Resample it");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tb_test_add_for_both ("/filter/ewma", test_ewma);
  tb_test_add_for_both ("/filter/ewma-recovers-from-an-unknown-band",
                        test_ewma_recovers_from_an_unknown_band);
  g_test_add_func ("/filter/ewma-bridges-a-short-gap-and-restarts-after-a-long-one",
                   test_ewma_bridges_a_short_gap_and_restarts_after_a_long_one);
  g_test_add_func ("/filter/gain", test_gain);
  tb_test_add_for_both ("/filter/lowpass-bands", test_lowpass_bands);
  tb_test_add_for_both ("/filter/ramp-is-exact-with-jitter-and-gaps",
                        test_ramp_is_exact_with_jitter_and_gaps);
  g_test_add_func ("/filter/highpass-cancels-a-declared-offset",
                   test_highpass_cancels_a_declared_offset);
  g_test_add_func ("/filter/left-out-rows-are-not-readings", test_left_out_rows_are_not_readings);
  g_test_add_func ("/filter/direction-is-unwrapped", test_direction_is_unwrapped);
  g_test_add_func ("/filter/annotation-is-shared-by-weight", test_annotation_is_shared_by_weight);
  g_test_add_func ("/filter/channel-too-slow-for-the-cutoff", test_channel_too_slow_for_the_cutoff);
  g_test_add_func ("/filter/wrong-parameters", test_wrong_parameters);
  return g_test_run ();
}
