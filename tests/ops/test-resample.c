#include "support/harness.h"

static void
test_upsampling_divides_completeness (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "0 4 8 12 16 20", 1, 1 });
  g_autoptr (TbBatch) output = TB_APPLY ("resample", "'interval': '250ms'", propagation, input);

  tb_assert_lane (output, "x", VALUE, "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20");
  tb_assert_cells (output, "x", "mfffmfffmfffmfffmfffm");
  tb_assert_windows (output, "x", propagation, completeness, "0.25 1");
  tb_assert_windows (output, "x", propagation, volume, "1 1");
  tb_assert_lane (output, "x", CONFIDENCE, "1*21");
  tb_assert_lane (output, "x", CORRELATION, propagation == TB_PAPER ? "1*21" : "4*21");
}

/* Theorem 3: of a window's two children the last leans towards the next window. */
static void
test_children_of_a_window (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "1*10", 3 });
  g_autoptr (TbBatch) output = NULL;

  for (guint row = 0; row < 10; row++) {
    tb_channel_put_whole (&input->channels[0], TB_LANE_WINDOW_SIZE, row, 5);
    tb_channel_put_number (&input->channels[0], TB_LANE_ACCURACY, row, row < 5 ? 3 : 3.3);
  }
  output = TB_APPLY ("resample", "'interval': '500ms'", propagation, input);
  tb_assert_windows (output, "x", propagation, accuracy,
                     propagation == TB_PAPER ? "3 3.03 3.3 3.3" : "3 3.15 3.3 3.3");
}

static void
test_shifted_readings_lose_no_completeness (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS ("0.5 1.5 2.5 3.5", { "x", "1 3 5 7" });
  g_autoptr (TbBatch) jittery = TB_ROWS ("0.05 0.95 2.05 2.95 4.05", { "x", "1*5" });
  g_autoptr (TbBatch) output = TB_APPLY ("resample", "'interval': '1s'", propagation, input);
  g_autoptr (TbBatch) steady = TB_APPLY ("resample", "'interval': '1s'", propagation, jittery);

  tb_assert_times (&output->time, "1 2 3");
  tb_assert_lane (output, "x", VALUE, "2 4 6");
  tb_assert_lane (output, "x", COMPLETENESS, "1 1 1");
  tb_assert_lane (steady, "x", COMPLETENESS, "1*4");
}

static void
test_downsampling_keeps_the_share_of_losses (TbPropagation propagation)
{
  g_autoptr (TbBatch) input =
      TB_ROWS ("0 1 2 3 4 5 7 8 9 10 11 12 13", { "x", "0 1 ? 3 4 5 7 ? 9 10 11 12 13" });
  g_autoptr (TbBatch) output = TB_APPLY ("resample", "'interval': '4s'", propagation, input);

  tb_assert_times (&output->time, "0 4 8 12");
  tb_assert_lane (output, "x", VALUE, "0 4 8 12");
  tb_assert_lane (output, "x", COMPLETENESS, "1 0.75 0.5 1");
}

static void
test_long_gap_stays_missing (void)
{
  g_autoptr (TbBatch) input = TB_ROWS ("0 1 5 6 7", { "x", "1 1 1 1 ?" });
  g_autoptr (TbBatch) jump = TB_ROWS ("0 1 1000000000 1000000001", { "x", "1*4" });
  g_autoptr (TbBatch) output =
      TB_APPLY ("resample", "'interval': '1s', 'max_gap': 2", TB_CALIBRATED, input);
  g_autoptr (TbBatch) jumped = TB_APPLY ("resample", "'interval': '1s'", TB_CALIBRATED, jump);

  tb_assert_cells (output, "x", "mm???mm?");
  tb_assert_lane (output, "x", COMPLETENESS, "1 1 0 0 0 1 1 0");
  tb_assert_lane (jumped, "x", ABSENT, "0 0 999999998 0");
  tb_assert_lane (jumped, "x", COMPLETENESS, "1*4");
}

static void
test_channels_that_report_apart_come_together (void)
{
  g_autoptr (TbBatch) input =
      TB_ROWS ("0 0.5 1 1.5 2 2.5", { "x", "0 _ 2 _ 4 _" }, { "y", "_ 10 _ 20 _ 30" });
  g_autoptr (TbBatch) output = TB_APPLY ("resample", "'interval': '1s'", TB_CALIBRATED, input);

  tb_assert_lane (output, "x", VALUE, "0 2 4");
  tb_assert_lane (output, "y", VALUE, "? 15 25");
  tb_assert_cells (output, "y", "_mm");
}

/* A period of 4.4 s, taken every 4 s, looks like one of 44 s. */
static double
measure_alias (const char *op, const char *parameters, TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "0*400" });
  g_autoptr (TbBatch) other = TB_ROWS (NULL, { "y", "0*400" });
  g_autoptr (TbBatch) output = NULL;
  double largest = 0;

  for (guint row = 0; row < 400; row++)
    tb_channel_put_number (&input->channels[0], TB_LANE_VALUE, row, cos (2 * G_PI * row / 4.4));
  output = TB_APPLY (op, parameters, propagation, input, g_str_equal (op, "join") ? other : NULL);
  for (guint row = 9; row < 91; row++)
    largest = MAX (largest, fabs (tb_channel_number (&output->channels[0], TB_LANE_VALUE, row)));
  return largest;
}

static void
test_fast_sine_does_not_alias (TbPropagation propagation)
{
  const char *ops[] = { "resample", "join" };

  for (guint i = 0; i < G_N_ELEMENTS (ops); i++) {
    g_assert_cmpfloat (measure_alias (ops[i], "'interval': '4s'", propagation), <, 1e-3);
    tb_assert_number (measure_alias (ops[i], "'interval': '4s', 'anti_alias': false", propagation),
                      "1");
  }
}

static void
test_downsampled_ramp_is_exact_to_its_ends (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS ("1.7 2.5 3.6 4.5 5.4 6.5 7.5 8.6 9.5 10.3",
                                       { "x", "17 25 36 45 ? 65 75 86 95 103" });
  g_autoptr (TbBatch) output = TB_APPLY ("resample", "'interval': '2s'", propagation, input);

  tb_assert_lane (output, "x", VALUE, "20 40 60 80 100");
}

/* h is scipy.signal.firwin (73, 1 / 12, window='blackman', fs=1): √Σh², and (Σ|h|)² / 4Σh². */
static void
test_downsampling_averages_noise (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "5*100", 0, 1 });
  g_autoptr (TbBatch) output = TB_APPLY ("resample", "'interval': '4s'", propagation, input);
  const TbChannel *x = &output->channels[0];

  g_assert_cmpfloat_with_epsilon (tb_channel_number (x, TB_LANE_CONFIDENCE, 12), 0.3903, 1e-3);
  g_assert_cmpfloat_with_epsilon (tb_channel_number (x, TB_LANE_CORRELATION, 12),
                                  propagation == TB_PAPER ? 1 : 3.5559, 1e-2);
}

static void
test_factor_keeps_the_readings (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS ("0.1 1.1 2.1", { "x", "0 3 9" });
  g_autoptr (TbBatch) output = TB_APPLY ("resample", "'factor': 3", propagation, input);

  tb_assert_times (&output->time, "0.1 0.433333 0.766667 1.1 1.433333 1.766667 2.1");
  tb_assert_lane (output, "x", VALUE, "0 1 2 3 5 7 9");
  tb_assert_cells (output, "x", "mffmffm");
  tb_assert_fails (
      "{'id': 's', 'op': 'rows', 'x': '1'}, {'id': 'r', 'op': 'resample', 'in': ['s']}",
      "either “interval” or “factor”");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tb_test_add_for_both ("/resample/upsampling-divides-completeness",
                        test_upsampling_divides_completeness);
  tb_test_add_for_both ("/resample/children-of-a-window", test_children_of_a_window);
  tb_test_add_for_both ("/resample/shifted-readings-lose-no-completeness",
                        test_shifted_readings_lose_no_completeness);
  tb_test_add_for_both ("/resample/downsampling-keeps-the-share-of-losses",
                        test_downsampling_keeps_the_share_of_losses);
  g_test_add_func ("/resample/long-gap-stays-missing", test_long_gap_stays_missing);
  g_test_add_func ("/resample/channels-that-report-apart-come-together",
                   test_channels_that_report_apart_come_together);
  tb_test_add_for_both ("/resample/fast-sine-does-not-alias", test_fast_sine_does_not_alias);
  tb_test_add_for_both ("/resample/downsampled-ramp-is-exact-to-its-ends",
                        test_downsampled_ramp_is_exact_to_its_ends);
  tb_test_add_for_both ("/resample/downsampling-averages-noise", test_downsampling_averages_noise);
  tb_test_add_for_both ("/resample/factor-keeps-the-readings", test_factor_keeps_the_readings);
  return g_test_run ();
}
