/* The special cases of real sensors, on simulated truth. */
#include "core/differences.h"
#include "core/quantity.h"
#include "support/harness.h"

/* One channel x, and its truth as x.truth. */
static TbOutcome *
simulate (const char *timing, const char *signal, const char *sensor, const char *more_nodes)
{
  g_autofree char *nodes = g_strdup_printf ("{'id': 's', 'op': 'simulate', 'output': 'both', %s, "
                                            "'signals': {'x': {%s}}, 'sensors': {'x': {%s}}}%s",
                                            timing, signal, sensor, more_nodes);
  TbOutcome *outcome = tb_test_run (TB_CALIBRATED, 0, nodes);

  g_assert_no_error (outcome->error);
  return outcome;
}

static double
measure_coverage (TbOutcome *outcome, const char *node_id)
{
  const TbChannel *x = tb_test_get_channel (tb_outcome_get_rows (outcome, node_id), "x");
  const TbChannel *truth = tb_test_get_channel (tb_outcome_get_rows (outcome, node_id), "x.truth");
  guint n_covered = 0;

  for (guint row = 0; row < tb_channel_count_rows (x); row++)
    n_covered += fabs (tb_channel_number (x, TB_LANE_VALUE, row) -
                       tb_channel_number (truth, TB_LANE_VALUE, row)) <=
                 tb_channel_number (x, TB_LANE_ACCURACY, row) +
                     tb_channel_number (x, TB_LANE_CONFIDENCE, row);
  return (double) n_covered / tb_channel_count_rows (x);
}

static guint
count_stuck (TbOutcome *outcome)
{
  const TbChannel *x = tb_test_get_channel (tb_outcome_get_rows (outcome, "s"), "x");
  guint count = 0;

  for (guint row = 0; row < tb_channel_count_rows (x); row++) {
    const gboolean is_stuck = (tb_channel_whole (x, TB_LANE_STATE, row) & TB_CELL_STUCK) != 0;

    g_assert_cmpint (is_stuck, ==, isnan (tb_channel_number (x, TB_LANE_CONFIDENCE, row)) != 0);
    count += is_stuck;
  }
  return count;
}

#define TIDE "'amplitude': 2, 'period': '100s', 'noise': 0.05, 'resolution': 0.01"
#define MEANS ", {'id': 'm', 'op': 'aggregate', 'in': ['s'], 'function': 'mean', 'length': 50}"

static void
test_frozen_sensor_is_flagged (void)
{
  g_autoptr (TbOutcome) frozen =
      simulate ("'duration': 1000", TIDE ", 'stuck_at': '500.5s'", "", "");
  g_autoptr (TbOutcome) allowed =
      simulate ("'duration': 1000", TIDE ", 'stuck_at': '500.5s'", "'stuck': false", "");
  g_autofree char *csv = tb_outcome_dup_csv (frozen, "s");

  /* Row 500 has the last real reading, and row 563 the 64th of that value. */
  g_assert_cmpuint (count_stuck (frozen), ==, 1000 - 563);
  tb_assert_mentions (frozen->warnings->str, "“x” seems stuck at 2026-01-01T00:09:23Z");
  tb_assert_mentions (csv, ",x.flag,");
  tb_assert_mentions (csv, ",stuck?,");
  g_assert_cmpuint (count_stuck (allowed), ==, 0);
}

static void
test_rest_is_not_stuck (void)
{
  /* A slow signal under a coarse resolution, and a value at the end of its range. */
  g_autoptr (TbOutcome) slow =
      simulate ("'duration': 20000",
                "'amplitude': 5, 'period': '10000s', 'noise': 0.02, 'resolution': 1", "", "");
  g_autoptr (TbOutcome) night = tb_test_run (
      TB_CALIBRATED, 0, "{'id': 's', 'op': 'rows', 'x': '5 90 200 410 530 400 220 80 10 0*200'}");

  g_assert_cmpuint (count_stuck (slow), ==, 0);
  g_assert_cmpuint (count_stuck (night), ==, 0);
}

static void
test_device_polled_too_fast (void)
{
  g_autoptr (TbOutcome) outcome =
      simulate ("'duration': 100000", "'noise': 1, 'update_every': '10s'", "", MEANS);

  tb_assert_lane (tb_outcome_get_rows (outcome, "s"), "x", CORRELATION, "10*100000");
  g_assert_cmpfloat (measure_coverage (outcome, "s"), >=, 0.985);
  g_assert_cmpfloat (measure_coverage (outcome, "m"), >=, 0.985);
}

static void
check_offered_lag_restores_coverage (const char *signal, double worst_unmended)
{
  g_autoptr (TbOutcome) plain = simulate ("'duration': 100000", signal, "", "");
  g_autoptr (GRegex) offer = g_regex_new ("already smoothed.*“noise_lag” to (\\d+)", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autoptr (TbOutcome) mended = NULL;
  g_autofree char *setting = NULL;

  g_assert_cmpfloat (measure_coverage (plain, "s"), <, worst_unmended);
  g_assert_true (g_regex_match (offer, plain->warnings->str, 0, &match));
  setting = g_match_info_expand_references (match, "'noise_lag': \\1", NULL);

  mended = simulate ("'duration': 100000", signal, setting, MEANS);
  g_assert_cmpstr (mended->warnings->str, ==, "");
  g_test_message ("%s: rows %.4f, means %.4f", setting, measure_coverage (mended, "s"),
                  measure_coverage (mended, "m"));
  g_assert_cmpfloat (measure_coverage (mended, "s"), >=, 0.985);
  g_assert_cmpfloat (measure_coverage (mended, "m"), >=, 0.985);
}

static void
test_smoothed_noise (void)
{
  check_offered_lag_restores_coverage ("'noise': 1, 'smoothing': 0.5", 0.95);
  check_offered_lag_restores_coverage ("'noise': 1, 'smoothing': 0.9, 'slope': 0.01", 0.6);
}

static void
test_daily_cycle_does_not_look_smoothed (void)
{
  const char *intervals[] = { "1min", "10min", "30min", "1h", "2h" },
             *noises[] = { "0", "0.02", "0.3" };

  for (guint i = 0; i < G_N_ELEMENTS (intervals) * G_N_ELEMENTS (noises); i++) {
    g_autofree char *timing = g_strdup_printf ("'duration': 5000, 'interval': '%s'",
                                               intervals[i / G_N_ELEMENTS (noises)]);
    g_autofree char *signal =
        g_strdup_printf ("'level': 10, 'amplitude': 5, 'period': '1d', 'noise': %s",
                         noises[i % G_N_ELEMENTS (noises)]);
    g_autoptr (TbOutcome) outcome = simulate (timing, signal, "", "");

    g_assert_cmpstr (outcome->warnings->str, ==, "");
  }
}

/* A correlation of 0.9 leaves 0.07 of the variance at lag 1, and (1 − 0.9¹⁶)(3 − 0.9¹⁶)/3 at 16. */
static void
test_smoothing_is_solved_for (void)
{
  tb_assert_number (tb_smoothed_share (0.9, 1), "0.07");
  g_assert_cmpfloat_with_epsilon (tb_solve_smoothing (0.07 / 0.764377, 16), 0.9, 0.001);
  g_assert_cmpfloat (tb_solve_smoothing (1.1, 16), ==, 0);
}

static void
test_direction_wraps_around (TbPropagation propagation)
{
  g_autoptr (TbOutcome) outcome =
      tb_test_run (propagation, 0,
                   "{'id': 's', 'op': 'rows', 'x': '350 ? 20 5 90 270 0 180', 'y': '170 ? -160 "
                   "0*5', 'sensors': {'*': {'circular': true, 'noise': 0, 'accuracy': 1}}},"
                   "{'id': 'f', 'op': 'fill', 'in': ['s']}, {'id': 'm', 'op': 'aggregate', 'in': "
                   "['f'], 'function': 'mean', 'length': 4}");

  tb_assert_lane (tb_outcome_get_rows (outcome, "f"), "x", VALUE, "350 5 20 _*5");
  tb_assert_lane (tb_outcome_get_rows (outcome, "f"), "y", VALUE, "170 -175 -160 _*5");
  /* Their mean vector has the length (2 + 2·cos 15°)/4. Four that cancel have no mean. */
  tb_assert_lane (tb_outcome_get_rows (outcome, "m"), "x", VALUE, "5 ?");
  tb_assert_lane (tb_outcome_get_rows (outcome, "m"), "x", ACCURACY, "1.017332 _");
}

static void
test_north_wind_is_not_noisy (TbPropagation propagation)
{
  g_autoptr (TbOutcome) outcome = tb_test_run (propagation, 0,
                                               "{'id': 's', 'op': 'simulate', 'duration': 2000, "
                                               "'signals': {'WDIR': {'noise': 5, 'wrap': 360}}}");
  const TbChannel *direction = &tb_outcome_get_rows (outcome, "s")->channels[0];

  tb_assert_mentions (outcome->warnings->str, "“WDIR” is taken for a direction");
  /* The true half-width is 5z = 12.9; taken as plain numbers they would give over 300. */
  for (guint row = 0; row < 2000; row++)
    g_assert_cmpfloat (tb_channel_number (direction, TB_LANE_CONFIDENCE, row), <, 26);
}

static void
test_names_and_units (void)
{
  static const struct {
    const char *name, *unit;
    gboolean is_direction, is_total;
  } cases[] = {
    { "WindDir_D1", "Deg", TRUE },
    { "wind direction", "", TRUE },
    { "anything", "degT", TRUE },
    { "yaw", "rad", TRUE },
    { "WindDir_SD1", "Deg" },
    { "AirTC", "Deg C" },
    { "tilt", "°" },
    { "direction", "" },
    { "wdir", "m/s" },
    { "Rain_mm", "mm", FALSE, TRUE },
    { "Solar_Tot", "MJ", FALSE, TRUE },
    { "strain", "" },
    { "total pressure", "bar" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (TbChannelInfo) info = tb_channel_info_new (cases[i].name, cases[i].unit);

    g_assert_cmpint (tb_quantity_is_direction (info), ==, cases[i].is_direction);
    g_assert_cmpint (tb_quantity_is_total (info), ==, cases[i].is_total);
  }
}

static void
test_dry_day_has_no_band (void)
{
  g_autoptr (TbOutcome) outcome =
      tb_test_run (TB_CALIBRATED, 0,
                   "{'id': 's', 'op': 'rows', 'x': '0 12.5 0 0 3.1 0', 'sensors': {'x': {'total': "
                   "true, 'bounds': [0, 500]}}}");
  const TbChannelInfo *info = tb_outcome_get_rows (outcome, "s")->channels[0].info;

  tb_assert_lane (tb_outcome_get_rows (outcome, "s"), "x", CONFIDENCE, "0*6");
  g_assert_cmpint (info->noise_origin, ==, TB_NOISE_NOT_DECLARED);
  g_assert_cmpfloat (info->lower_bound, ==, 0);
}

static void
test_frozen_sensor_that_twitches_is_flagged_again (void)
{
  g_autoptr (TbOutcome) outcome =
      tb_test_run (TB_CALIBRATED, 0,
                   "{'id': 's', 'op': 'rows', 'x': '0 9 1 8 2 7.5 3 6 4 5.1*500 5.10001*100 3'}");

  g_assert_cmpuint (count_stuck (outcome), ==, (500 - 63) + (100 - 63));
}

static void
test_counter_that_turns_noisy_gets_a_band (void)
{
  g_autoptr (GString) nodes = g_string_new ("{'id': 's', 'op': 'rows', 'x': '");
  g_autoptr (TbOutcome) outcome = NULL;
  const TbChannel *x;

  /* Steps of 60, once starting again, and at the end noise. */
  for (guint row = 0; row < 200; row++)
    g_string_append_printf (nodes, "%u ", row < 190 ? row % 100 * 60 : 5000 + row % 2 * 7);
  outcome = tb_test_run (TB_CALIBRATED, 0, g_string_append (nodes, "'}")->str);
  x = &tb_outcome_get_rows (outcome, "s")->channels[0];
  g_assert_cmpint (x->info->kind, ==, TB_CHANNEL_COUNTER);
  g_assert_cmpfloat (tb_channel_number (x, TB_LANE_ACCURACY, 150) +
                         tb_channel_number (x, TB_LANE_CONFIDENCE, 150),
                     ==, 0);
  g_assert_cmpfloat (tb_channel_number (x, TB_LANE_CONFIDENCE, 199), >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/source-rules/frozen-sensor-is-flagged", test_frozen_sensor_is_flagged);
  g_test_add_func ("/source-rules/rest-is-not-stuck", test_rest_is_not_stuck);
  g_test_add_func ("/source-rules/device-polled-too-fast", test_device_polled_too_fast);
  g_test_add_func ("/source-rules/smoothed-noise", test_smoothed_noise);
  g_test_add_func ("/source-rules/daily-cycle-does-not-look-smoothed",
                   test_daily_cycle_does_not_look_smoothed);
  g_test_add_func ("/source-rules/smoothing-is-solved-for", test_smoothing_is_solved_for);
  tb_test_add_for_both ("/source-rules/direction-wraps-around", test_direction_wraps_around);
  tb_test_add_for_both ("/source-rules/north-wind-is-not-noisy", test_north_wind_is_not_noisy);
  g_test_add_func ("/source-rules/names-and-units", test_names_and_units);
  g_test_add_func ("/source-rules/dry-day-has-no-band", test_dry_day_has_no_band);
  g_test_add_func ("/source-rules/frozen-sensor-that-twitches-is-flagged-again",
                   test_frozen_sensor_that_twitches_is_flagged_again);
  g_test_add_func ("/source-rules/counter-that-turns-noisy-gets-a-band",
                   test_counter_that_turns_noisy_gets_a_band);
  return g_test_run ();
}
