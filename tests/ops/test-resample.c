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
  return g_test_run ();
}
