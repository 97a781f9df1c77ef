#include "support/harness.h"

#define SPECTRUM(parameters)                                                                       \
  "{'id': 'f', 'op': 'spectrum', 'in': ['s'], 'channel': 'x', " parameters "}"

/* A level that single precision cannot hold, plus 1.25 · cos (2πt/4 + 1). */
static TbBatch *
new_wave (void)
{
  TbBatch *rows = TB_ROWS (NULL, { "x", "0*64", 1, 1 });

  for (guint row = 0; row < 64; row++)
    tb_channel_put_number (&rows->channels[0], TB_LANE_VALUE, row,
                           1e8 + 1.25 * cos (G_PI * row / 2 + 1));
  return rows;
}

static void
test_bins (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = new_wave ();
  g_autoptr (TbBatch) output =
      TB_APPLY ("spectrum", "'channel': 'x', 'length': 64", propagation, input);
  const gboolean is_paper = propagation == TB_PAPER;

  tb_assert_times (&output->duration, "64*33");
  tb_assert_lane (output, "frequency", VALUE, "0 0.015625 _*14 0.25 _*15 0.5");
  tb_assert_lane (output, "amplitude", VALUE, "1e8 0*15 1.25 0*16");
  tb_assert_lane (output, "phase", VALUE, "0 _*15 1 _*16");
  tb_assert_lane (output, "amplitude", CONFIDENCE, is_paper ? "0*33" : "0.125 0.208279*31 0.125");
  tb_assert_lane (output, "amplitude", ACCURACY, is_paper ? "0*33" : "1 1.414214*31 1");
  tb_assert_lane (output, "amplitude", VOLUME, "64*33");
}

/* Hann's Σg²/(Σg)² is 1.5/N, and it gives half of a wave to each neighbour. */
static void
test_taper (void)
{
  g_autoptr (TbBatch) input = new_wave ();
  g_autoptr (TbBatch) output =
      TB_APPLY ("spectrum", "'channel': 'x', 'length': 64, 'taper': 'hann'", TB_CALIBRATED, input);

  tb_assert_lane (output, "amplitude", VALUE, "1e8 0*14 0.625 1.25 0.625 0*15");
  tb_assert_lane (output, "amplitude", CONFIDENCE, "0.153093 0.255088*31 _");
}

/* 2 · √(ln (32 / 0.01) / 64) / z, and the arc sine of that over 1.25. */
static void
test_peak (void)
{
  g_autoptr (TbBatch) input = new_wave ();
  g_autoptr (TbBatch) output = NULL;
  const double band = 2 * sqrt (log (3200) / 64) / 2.575829;

  tb_column_set_constant (&input->channels[0].lanes[TB_LANE_ACCURACY], TB_NUMBER (0), 64);
  output =
      TB_APPLY ("spectrum", "'channel': 'x', 'length': 64, 'bins': 'peak'", TB_CALIBRATED, input);
  tb_assert_lane (output, "frequency", VALUE, "0.25");
  tb_assert_lane (output, "frequency", CONFIDENCE, "0");
  tb_assert_number (tb_channel_number (&output->channels[1], TB_LANE_CONFIDENCE, 0) - band, "0");
  tb_assert_number (
      tb_channel_number (&output->channels[2], TB_LANE_CONFIDENCE, 0) - asin (band / 1.25), "0");
}

static void
test_declared_offset_stays_in_the_mean (void)
{
  g_autoptr (TbOutcome) outcome = tb_test_run (
      TB_CALIBRATED, 0,
      "{'id': 's', 'op': 'rows', 'x': '5*7', 'sensors': {'x': {'offset': 2}}}," SPECTRUM (
          "'length': 5"));

  tb_assert_lane (tb_outcome_get_rows (outcome, "f"), "amplitude", ACCURACY, "2 0 0");
  tb_assert_mentions (outcome->warnings->str, "2 readings are in no spectrum");
}

static void
test_gaps_and_left_out_rows (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS ("0 1 2 3 4 5 6 100 101 102 103", { "x", "1 ? 1*6 900 1 1" });
  g_autoptr (TbBatch) output = NULL;

  tb_column_put (&input->selection, 8, TB_WHOLE (TB_ROW_LEFT_OUT));
  output = TB_APPLY ("spectrum", "'channel': 'x', 'length': 4, 'step': 2", propagation, input);
  tb_assert_times (&output->time, "0*3 2*3 100*3");
  tb_assert_lane (output, "amplitude", VALUE, "1 0 0 1 0 0 1 0 0");
  tb_assert_lane (output, "amplitude", COMPLETENESS, "0.75*3 1*6");
  tb_assert_lane (output, "amplitude", VOLUME, "3*3 4*3 3*3");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tb_test_add_for_both ("/spectrum/bins", test_bins);
  g_test_add_func ("/spectrum/taper", test_taper);
  g_test_add_func ("/spectrum/peak", test_peak);
  g_test_add_func ("/spectrum/declared-offset-stays-in-the-mean",
                   test_declared_offset_stays_in_the_mean);
  tb_test_add_for_both ("/spectrum/gaps-and-left-out-rows", test_gaps_and_left_out_rows);
  return g_test_run ();
}
