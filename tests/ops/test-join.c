#include "support/harness.h"

/* Theorem 2. */
static void
test_synchronous_streams_keep_their_quality (TbPropagation propagation)
{
  g_autoptr (TbBatch) a = TB_ROWS (NULL, { "x", "1 ? 3", 0.1, 0.3 });
  g_autoptr (TbBatch) b = TB_ROWS (NULL, { "y", "4 5 6", 0.2, 0.4 });
  g_autoptr (TbBatch) both = TB_ROWS (NULL, { "x", "1 ? 3", 0.1, 0.3 }, { "y", "4 5 6", 0.2, 0.4 });
  g_autoptr (TbBatch) output = TB_APPLY ("join", "", propagation, a, b);

  tb_assert_same_rows (output, both);
}

static void
test_no_row_is_lost_for_want_of_a_partner (void)
{
  g_autoptr (TbBatch) a = TB_ROWS ("0 1 1 2", { "x", "1 2 3 4" });
  g_autoptr (TbBatch) b = TB_ROWS ("1 1.4", { "y", "5 6", .interval = -1 });
  g_autoptr (TbBatch) output = TB_APPLY ("join", "", TB_CALIBRATED, a, b);

  tb_assert_times (&output->time, "0 1 1 1.4 2");
  tb_assert_lane (output, "x", VALUE, "1 2 3 ? 4");
  tb_assert_cells (output, "x", "mmm_m");
  tb_assert_cells (output, "y", "_m_m_");
}

static void
test_absent_reading_is_missing_once (void)
{
  g_autoptr (TbBatch) a = TB_ROWS ("0 1 2 4 5 6 7", { "x", "1*7" });
  g_autoptr (TbBatch) b = TB_ROWS ("0 1 4 5", { "y", "1*4" });
  g_autoptr (TbBatch) output = TB_APPLY ("join", "", TB_CALIBRATED, a, b);

  tb_assert_cells (output, "y", "mm?mm??");
  tb_assert_lane (output, "y", ABSENT, "0 0 0 1 0 0 0");
  tb_assert_windows (output, "y", TB_CALIBRATED, completeness, "0.5");
}

static void
test_clashing_names (void)
{
  g_autoptr (TbBatch) a = TB_ROWS (NULL, { "p", "1" }, { "t", "2" });
  g_autoptr (TbBatch) b = TB_ROWS (NULL, { "p", "3" });
  g_autoptr (TbBatch) c = TB_ROWS (NULL, { "q", "4" });
  g_autoptr (TbBatch) output = TB_APPLY ("join", "", TB_CALIBRATED, a, b, c);

  tb_assert_lane (output, "a/p", VALUE, "1");
  tb_assert_lane (output, "t", VALUE, "2");
  tb_assert_lane (output, "b/p", VALUE, "3");
  tb_assert_lane (output, "q", VALUE, "4");
}

static void
test_asynchronous_streams (TbPropagation propagation)
{
  g_autoptr (TbBatch) a =
      TB_ROWS ("0.5 1.5 2.5 3.5 4.5 5.5 6.5", { "x", "1 3 5 7 9 11 13", 0.1, 0.3 });
  g_autoptr (TbBatch) b = TB_ROWS ("0 2 4 6", { "y", "0 20 40 60", 0.2, 0.4, .interval = 2 });
  g_autoptr (TbBatch) output = TB_APPLY ("join", "'interval': '1s'", propagation, a, b);

  tb_assert_times (&output->time, "0 1 2 3 4 5 6");
  tb_assert_lane (output, "x", VALUE, "? 2 4 6 8 10 12");
  tb_assert_lane (output, "y", VALUE, "0 10 20 30 40 50 60");
  tb_assert_lane (output, "x", COMPLETENESS, "_ 1*6");
  tb_assert_lane (output, "y", COMPLETENESS, "1 0 1 0 1 0 1");
  tb_assert_lane (output, "y", ACCURACY, "0.2*7");
  tb_assert_lane (output, "y", CONFIDENCE, "0.4*7");
}

static void
test_branches_of_one_sensor_are_not_independent (void)
{
  g_autoptr (TbOutcome) outcome = tb_test_run (
      TB_CALIBRATED, 0,
      "{'id': 's', 'op': 'rows', 'x': '1 2', 'sensors': {'x': {'noise': 1, 'offset': 0.5}}},"
      "{'id': 't', 'op': 'fill', 'in': ['s']}, {'id': 'j', 'op': 'join', 'in': ['s', 't']},"
      "{'id': 'f', 'op': 'formula', 'in': ['j'], 'name': 'r', 'expression': '`s/x` + `t/x`'}");

  tb_assert_lane (tb_outcome_get_rows (outcome, "f"), "r", CONFIDENCE, "5.151659*2");
  tb_assert_lane (tb_outcome_get_rows (outcome, "f"), "r", ACCURACY, "1 1");
}

static void
test_streams_that_never_meet_are_reported (void)
{
  g_autoptr (TbOutcome) outcome =
      tb_test_run (TB_CALIBRATED, 0,
                   "{'id': 'a', 'op': 'rows', 'times': '0 1 2', 'x': '1 2 3'}, {'id': 'b', 'op': "
                   "'rows', 'times': '0.5 1.5', 'x': '1 2'},"
                   "{'id': 'j', 'op': 'join', 'in': ['a', 'b']}, {'id': 'f', 'op': 'formula', "
                   "'in': ['j'], 'name': 'r', 'expression': '`a/x` - `b/x`'}");

  tb_assert_mentions (outcome->warnings->str, "give the join an interval");
}

static void
test_window_join_pairs_by_key (TbPropagation propagation)
{
  g_autoptr (TbBatch) a = TB_ROWS ("0 1 2 9", { "id", "7 8 9 7" }, { "x", "1 2 3 4", 0.1, 0.3 });
  g_autoptr (TbBatch) b = TB_ROWS ("1 2 3 5", { "id", "9 7 7 8" }, { "y", "10 20 30 40" });
  g_autoptr (TbBatch) output = TB_APPLY ("join", "'on': 'id', 'length': '3s'", propagation, a, b);
  g_autoptr (TbBatch) count =
      TB_APPLY ("aggregate", "'function': 'count', 'length': '1d'", propagation, output);

  /* Three pairs; then the two 8s, which are too far apart, and the last 7. */
  tb_assert_times (&output->time, "2 2 3 5 9 9");
  tb_assert_lane (output, "id", VALUE, "9 7 7 8 ? 7");
  tb_assert_lane (output, "x", VALUE, "3 1 1 2 ? 4");
  tb_assert_lane (output, "y", VALUE, "10 20 30 ? 40 ?");
  tb_assert_lane (output, "x", AGE, "0 2 3 _ _ _");
  tb_assert_lane (output, "x", CORRELATION,
                  propagation == TB_PAPER ? "1 1 1 _ _ _" : "1 1 3 _ _ _");
  tb_assert_lane (count, "y", VALUE, "3");
}

static void
test_window_join_is_a_sampling (TbPropagation propagation)
{
  g_autoptr (TbBatch) a =
      TB_ROWS (NULL, { "id", "1 2 3 4 5 6 7 8 9 10" }, { "x", "1 2 3 4 5 6 7 8 9 10", 0, 1 });
  g_autoptr (TbBatch) b = TB_ROWS ("0 1 2 3 4", { "id", "3 1 7 5 9" }, { "y", "0*5" });
  g_autoptr (TbBatch) output = TB_APPLY ("join", "'on': 'id', 'length': 5", propagation, a, b);
  g_autoptr (TbBatch) mean =
      TB_APPLY ("aggregate", "'function': 'mean', 'length': '1d'", propagation, output);

  /* Theorem 4 gives each row √(1 + z²·(55/6)·0.1), of which the mean takes 1/√5. */
  tb_assert_lane (mean, "x", VALUE, "5");
  tb_assert_lane (mean, "x", CONFIDENCE, propagation == TB_PAPER ? "1.190125" : "4.614942");
}

static void
test_wrong_window_joins (void)
{
  tb_assert_fails (
      "{'id': 's', 'op': 'rows', 'x': '1'}, {'id': 'j', 'op': 'join', 'in': ['s', 's'], 'on': 'x'}",
      "go together");
  tb_assert_fails ("{'id': 's', 'op': 'rows', 'x': '1'}, {'id': 'j', 'op': 'join', 'in': ['s', "
                   "'s', 's'], 'on': 'x', 'length': 1}",
                   "takes two inputs");
  tb_assert_fails ("{'id': 's', 'op': 'rows', 'x': '1'}, {'id': 'j', 'op': 'join', 'in': ['s', "
                   "'s'], 'on': 'id', 'length': 1}",
                   "on: in “s”: unknown channel “id”");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tb_test_add_for_both ("/join/synchronous-streams-keep-their-quality",
                        test_synchronous_streams_keep_their_quality);
  g_test_add_func ("/join/no-row-is-lost-for-want-of-a-partner",
                   test_no_row_is_lost_for_want_of_a_partner);
  g_test_add_func ("/join/absent-reading-is-missing-once", test_absent_reading_is_missing_once);
  g_test_add_func ("/join/clashing-names", test_clashing_names);
  tb_test_add_for_both ("/join/asynchronous-streams", test_asynchronous_streams);
  g_test_add_func ("/join/branches-of-one-sensor-are-not-independent",
                   test_branches_of_one_sensor_are_not_independent);
  g_test_add_func ("/join/streams-that-never-meet-are-reported",
                   test_streams_that_never_meet_are_reported);
  tb_test_add_for_both ("/join/window-join-pairs-by-key", test_window_join_pairs_by_key);
  tb_test_add_for_both ("/join/window-join-is-a-sampling", test_window_join_is_a_sampling);
  g_test_add_func ("/join/wrong-window-joins", test_wrong_window_joins);
  return g_test_run ();
}
