/* What one operator must not undo of another's meaning. */
#include "support/harness.h"

#define ROWS "{'id': 's', 'op': 'rows', 'x': '1 2 3 4 5 6 7 8', 'y': '1 2 1 2 1 2 1 2'}"
#define KEYED                                                                                      \
  ROWS ", {'id': 'a', 'op': 'aggregate', 'in': ['s'], 'function': 'mean', 'length': 4, "           \
       "'group_by': 'y'}"
#define LANDMARK                                                                                   \
  ROWS ", {'id': 'a', 'op': 'aggregate', 'in': ['s'], 'function': 'sum', 'step': 2, 'landmark': "  \
       "true}"

/* A curved step turns noise into an error with one sign, which a long mean keeps. The truth is 50.
 */
static void
test_mean_does_not_average_out_a_lean (void)
{
  static const struct {
    const char *step;
    double truth;
  } cases[] = {
    { "'op': 'aggregate', 'function': 'max', 'length': 10", 50 },
    { "'op': 'aggregate', 'function': 'stddev', 'length': 5", 0 },
    { "'op': 'formula', 'name': 'x', 'expression': 'abs (x - 50)'", 0 },
    { "'op': 'formula', 'name': 'x', 'expression': 'max (x, 50)'", 50 },
    { "'op': 'formula', 'name': 'x', 'expression': 'x > 51'", 0 },
    { "'op': 'formula', 'name': 'x', 'expression': '(x - 50) ^ 2'", 0 },
    { "'op': 'formula', 'name': 'x', 'expression': '(x - 50) * (x - 50)'", 0 },
    { "'op': 'formula', 'name': 'x', 'expression': '5 / (x - 45)'", 1 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *nodes = g_strdup_printf (
        "{'id': 's', 'op': 'simulate', 'duration': 20000, 'signals': {'x': {'level': 50, 'noise': "
        "0.6}}, 'sensors': {'x': {'noise': 0.6}}},"
        "{'id': 'c', 'in': ['s'], %s}, {'id': 'f', 'op': 'formula', 'in': ['c'], 'name': 'x', "
        "'expression': '-x'},"
        "{'id': 'e', 'op': 'filter', 'in': ['f'], 'kind': 'ewma', 'weight': 0.5},"
        "{'id': 'm', 'op': 'aggregate', 'in': ['e'], 'function': 'mean', 'length': 5},"
        "{'id': 'all', 'op': 'aggregate', 'in': ['m'], 'function': 'mean', 'length': 100000}",
        cases[i].step);
    g_autoptr (TbOutcome) outcome = tb_test_run (TB_CALIBRATED, 0, nodes);
    const TbChannel *mean = &tb_outcome_get_rows (outcome, "all")->channels[0];
    const double error = fabs (tb_channel_number (mean, TB_LANE_VALUE, 0) + cases[i].truth);

    g_test_message ("%s", cases[i].step);
    g_assert_cmpfloat (tb_channel_number (mean, TB_LANE_CONFIDENCE, 0), >=, error);
    g_assert_cmpfloat (tb_channel_number (mean, TB_LANE_CONFIDENCE, 0), <, 20 * error);
  }
}

static void
test_product_of_independent_sensors_does_not_lean (void)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "10*100", 0, 0.3 }, { "y", "5*100", 0, 0.4 });
  g_autoptr (TbBatch) product =
      TB_APPLY ("formula", "'name': 'x', 'expression': 'x * y'", TB_CALIBRATED, input);
  g_autoptr (TbBatch) mean =
      TB_APPLY ("aggregate", "'function': 'mean', 'length': 100", TB_CALIBRATED, product);

  /* (hypot (1.5, 4) + 0.04) / √100 */
  tb_assert_lane (mean, "x", CONFIDENCE, "0.431200");
}

static void
test_rows_side_by_side_are_no_signal (void)
{
  const char *steps[] = { "'op': 'fill'", "'op': 'resample', 'interval': '1s'",
                          "'op': 'filter', 'kind': 'ewma', 'weight': 0.5",
                          "'op': 'spectrum', 'channel': 'x', 'length': 4",
                          "'op': 'aggregate', 'function': 'slope', 'length': 4" };

  for (guint i = 0; i < G_N_ELEMENTS (steps); i++) {
    g_autofree char *keyed = g_strdup_printf (KEYED ", {'id': 'b', 'in': ['a'], %s}", steps[i]);
    g_autofree char *landmark =
        g_strdup_printf (LANDMARK ", {'id': 'b', 'in': ['a'], %s}", steps[i]);

    tb_assert_fails (keyed, "node “b”: its input has a row for each “y”");
    tb_assert_fails (landmark, "node “b”: its input’s rows share their times");
  }
  tb_assert_fails (KEYED ", {'id': 'b', 'op': 'join', 'in': ['s', 'a']}", "Join “on” the key");
}

static void
test_resampling_says_what_it_cannot_keep (TbPropagation propagation)
{
  g_autoptr (TbOutcome) outcome =
      tb_test_run (propagation, 0,
                   "{'id': 's', 'op': 'rows', 'times': '0 1 2 2 3 4', 'x': '0 7 0 0 7 0', "
                   "'sensors': {'x': {'total': true}}},"
                   "{'id': 'r', 'op': 'resample', 'in': ['s'], 'interval': '2s'}");

  tb_assert_mentions (outcome->warnings->str, "“x” is an amount per row");
  tb_assert_mentions (outcome->warnings->str, "some rows have the same time");
  tb_assert_lane (tb_outcome_get_rows (outcome, "r"), "x", CONFIDENCE, "? ? ?");
  tb_assert_fails (ROWS ", {'id': 'r', 'op': 'resample', 'in': ['s'], 'interval': '1ns'}",
                   "at most 1000000 times finer");
}

static void
test_direction_stays_one_through_a_formula (void)
{
  const char *const cases[][2] = { { "x + 3", "3" },
                                   { "x + y", "1" },
                                   { "-x + 10", "10" },
                                   { "(x + 90) * pi / 180", "1.570796" },
                                   { "cos (0 * x)", "1" } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *nodes = g_strdup_printf (
        "{'id': 's', 'op': 'rows', 'x': '350 10 355 5', 'y': '1*4', 'sensors': {'x': {'circular': "
        "true}}},"
        "{'id': 'f', 'op': 'formula', 'in': ['s'], 'name': 'x', 'expression': '%s'},"
        "{'id': 'm', 'op': 'aggregate', 'in': ['f'], 'function': 'mean', 'length': 4}",
        cases[i][0]);
    g_autoptr (TbOutcome) outcome = tb_test_run (TB_CALIBRATED, 0, nodes);

    tb_test_check_lane (cases[i][0], tb_outcome_get_rows (outcome, "m"), "x", TB_LANE_VALUE,
                        cases[i][1]);
  }
}

static void
test_group_of_unsure_rows_is_unknown (void)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "1 1 9.9 9.9 12 12", 0, 0.3 });
  g_autoptr (TbBatch) selected = TB_APPLY ("select", "'condition': 'x > 10'", TB_CALIBRATED, input);
  g_autoptr (TbBatch) max =
      TB_APPLY ("aggregate", "'function': 'max', 'length': 2", TB_CALIBRATED, selected);

  tb_assert_cells (max, "x", "_?m");
  g_assert_false (tb_batch_is_left_out (max, 1));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/chains/mean-does-not-average-out-a-lean",
                   test_mean_does_not_average_out_a_lean);
  g_test_add_func ("/chains/product-of-independent-sensors-does-not-lean",
                   test_product_of_independent_sensors_does_not_lean);
  g_test_add_func ("/chains/rows-side-by-side-are-no-signal", test_rows_side_by_side_are_no_signal);
  tb_test_add_for_both ("/chains/resampling-says-what-it-cannot-keep",
                        test_resampling_says_what_it_cannot_keep);
  g_test_add_func ("/chains/direction-stays-one-through-a-formula",
                   test_direction_stays_one_through_a_formula);
  g_test_add_func ("/chains/group-of-unsure-rows-is-unknown", test_group_of_unsure_rows_is_unknown);
  return g_test_run ();
}
