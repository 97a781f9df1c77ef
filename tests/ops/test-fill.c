#include "support/harness.h"

static void
test_bridges_missing_and_absent_readings (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS ("0 1 2 3 6 7 8 9 10", { "x", "? 1 ? 3 6 7 8 9 ?", 0.5, 1 });
  g_autoptr (TbBatch) output = TB_APPLY ("fill", "", propagation, input);

  tb_assert_times (&output->time, "0 1 2 3 4 5 6 7 8 9 10");
  tb_assert_cells (output, "x", "?mfmffmmmm?");
  tb_assert_lane (output, "x", VALUE, "? 1 2 3 4 5 6 7 8 9 ?");
  tb_assert_lane (output, "x", COMPLETENESS, "0 1 0 1 0 0 1 1 1 1 0");
  tb_assert_lane (output, "x", ABSENT, "0*11");
  tb_assert_lane (output, "x", ACCURACY, "_ 0.5*9 _");
  /* A straight signal adds nothing. */
  tb_assert_lane (output, "x", CONFIDENCE, "_ 1*9 _");
  tb_assert_lane (output, "x", CORRELATION,
                  propagation == TB_PAPER ? "_ 1*9 _" : "_ 1 3 1 4 4 1*4 _");
}

static void
test_long_gaps_stay_missing (void)
{
  g_autoptr (TbBatch) input = TB_ROWS ("0 1 66 67 133 134", { "x", "1*6" });
  g_autoptr (TbBatch) short_input = TB_ROWS (NULL, { "x", "1 ? ? 1 ? ? ? 1" });
  g_autoptr (TbBatch) output = TB_APPLY ("fill", "", TB_CALIBRATED, input);
  g_autoptr (TbBatch) by_rows = TB_APPLY ("fill", "'max_gap': 2", TB_CALIBRATED, short_input);
  g_autoptr (TbBatch) by_time = TB_APPLY ("fill", "'max_gap': '2s'", TB_CALIBRATED, short_input);

  tb_assert_lane (output, "x", VALUE, "1*70");
  tb_assert_lane (output, "x", ABSENT, "0*68 65 0");
  tb_assert_cells (by_rows, "x", "mffm???m");
  tb_assert_cells (by_time, "x", "mffm???m");
}

static void
test_each_channel_keeps_its_own_rhythm (void)
{
  g_autoptr (TbBatch) input =
      TB_ROWS ("0 1 2 5 6", { "x", "0 1 2 5 6" }, { "y", "0 _ 20 _ 60", .interval = 2 });
  g_autoptr (TbBatch) output = NULL;

  /* The row for second 4 was made before y said that it had lost a reading there. */
  output = TB_APPLY ("fill", "", TB_CALIBRATED, input);
  tb_assert_cells (output, "x", "mmmffmm");
  tb_assert_cells (output, "y", "m_m___m");
  tb_assert_lane (output, "y", ABSENT, "0*6 1");
}

/* ±c in runs of two is 2c from the mean of its neighbours two rows away: M = 4c² − 1.5(ε/z)². */
static void
test_band_grows_with_the_bend (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "0*300 ?*3 0", 0, 1 });
  g_autoptr (TbBatch) output = NULL;
  const double z = 2.5758293035489, height = sqrt ((0.25 + 1.5 / (z * z)) / 4);

  for (guint row = 0; row < 304; row++)
    if (tb_channel_has_value (&input->channels[0], row))
      tb_channel_put_number (&input->channels[0], TB_LANE_VALUE, row,
                             row % 4 < 2 ? height : -height);
  /* Two equal ends, and no change over four steps anywhere: not a jump. */
  output = TB_APPLY ("fill", "", propagation, input);
  tb_assert_lane (output, "x", CONFIDENCE,
                  propagation == TB_PAPER ? "1*304" : "1*300 1.510819 1.646237 1.510819 1");
  tb_assert_lane (output, "x", ACCURACY, "0*304");
}

static void
test_step_within_the_gap_widens_the_accuracy (void)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "0*100 ?*3 8", 0.5 });
  g_autoptr (TbBatch) output = TB_APPLY ("fill", "", TB_CALIBRATED, input);

  tb_assert_lane (output, "x", VALUE, "0*100 2 4 6 8");
  tb_assert_lane (output, "x", ACCURACY, "0.5*100 6.5 4.5 6.5 0.5");
}

static void
test_gap_longer_than_the_history_has_an_unknown_band (void)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "1 ? ? ? 2", 0, 1 });
  g_autoptr (TbBatch) output = TB_APPLY ("fill", "", TB_CALIBRATED, input);

  tb_assert_lane (output, "x", CONFIDENCE, "1 ? ? ? 1");
}

static void
test_many_made_up_rows_come_in_order (void)
{
  g_autoptr (TbBatch) input = TB_ROWS ("0 1 10000 20000 20001", { "x", "0 1 10000 20000 20001" });
  g_autoptr (TbBatch) output = TB_APPLY ("fill", "'max_gap': 10000", TB_PAPER, input);

  g_assert_cmpuint (tb_batch_count_rows (output), ==, 20002);
  for (guint row = 0; row < 20002; row++)
    g_assert_cmpfloat_with_epsilon (tb_channel_number (&output->channels[0], TB_LANE_VALUE, row),
                                    row, 1e-9);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tb_test_add_for_both ("/fill/bridges-missing-and-absent-readings",
                        test_bridges_missing_and_absent_readings);
  g_test_add_func ("/fill/long-gaps-stay-missing", test_long_gaps_stay_missing);
  g_test_add_func ("/fill/each-channel-keeps-its-own-rhythm",
                   test_each_channel_keeps_its_own_rhythm);
  tb_test_add_for_both ("/fill/band-grows-with-the-bend", test_band_grows_with_the_bend);
  g_test_add_func ("/fill/step-within-the-gap-widens-the-accuracy",
                   test_step_within_the_gap_widens_the_accuracy);
  g_test_add_func ("/fill/gap-longer-than-the-history-has-an-unknown-band",
                   test_gap_longer_than_the_history_has_an_unknown_band);
  g_test_add_func ("/fill/many-made-up-rows-come-in-order", test_many_made_up_rows_come_in_order);
  return g_test_run ();
}
