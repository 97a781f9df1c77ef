#include "support/harness.h"

#define CONTROL(id, input) "{'id': '" id "', 'op': 'size-control', 'in': ['" input "'], "

static void
check_lengths (TbPropagation propagation, const char *nodes, const char *channel,
               const char *expected)
{
  const guint batch_sizes[] = { 1, 7, 4096 };

  for (guint i = 0; i < G_N_ELEMENTS (batch_sizes); i++) {
    g_autoptr (TbOutcome) outcome = tb_test_run (propagation, batch_sizes[i], nodes);

    g_assert_no_error (outcome->error);
    tb_assert_windows (tb_outcome_get_rows (outcome, "s"), channel, propagation, n_expected,
                       expected);
  }
}

static void
test_burst_shrinks_the_windows_at_once (TbPropagation propagation)
{
  const char *nodes = "{'id': 's', 'op': 'rows', 'x': '0*7 -5*6 0*27', 'y': '9*40'}," CONTROL (
      "c", "s") "'channel': 'x', 'threshold': 1}";

  check_lengths (propagation, nodes, "x", "8 2 2 20 8");
  check_lengths (propagation, nodes, "y", "20 20");
}

static void
test_below (TbPropagation propagation)
{
  check_lengths (propagation,
                 "{'id': 's', 'op': 'rows', 'x': '5*7 -5*6 5*27'}," CONTROL (
                     "c", "s") "'channel': 'x', 'below': 1}",
                 "x", "8 2 2 20 8");
}

static void
test_smallest_wish_wins (TbPropagation propagation)
{
  check_lengths (
      propagation,
      "{'id': 's', 'op': 'rows', 'x': '0*7 5*6 0*27'}," CONTROL (
          "c", "s") "'channel': 'x', 'threshold': 1}," CONTROL ("d",
                                                                "c") "'channel': 'x', 'threshold': "
                                                                     "9, 'max': 10}",
      "x", "8 2 2 10 10 8");
}

static void
test_paper_band_is_that_of_the_controlled_window (void)
{
  g_autoptr (TbOutcome) outcome =
      tb_test_run (TB_PAPER, 0,
                   "{'id': 's', 'op': 'rows', 'x': '0*4 5 5 5 6'}," CONTROL (
                       "c", "s") "'channel': 'x', 'threshold': 1, 'max': 4}");

  /* z/√2 for the readings 5 and 6. */
  tb_assert_lane (tb_outcome_get_rows (outcome, "c"), "x", CONFIDENCE, "0*6 1.821386*2");
}

/* One step of 8. Over 8 readings of which k follow it, the slope is k(8 − k)·4/42: above 1 for k
 * from 2 to 6. Under `paper` the span is twice the size, so it is 4 readings from then on, with a
 * slope of k(4 − k)·4/5, and back to 8 once the step has left those. */
static void
test_slope (TbPropagation propagation)
{
  g_autoptr (TbOutcome) outcome = tb_test_run (
      propagation, 0,
      "{'id': 's', 'op': 'rows', 'x': '0*10 8*10'}," CONTROL (
          "c",
          "s") "'channel': 'x', 'indicator': 'slope', 'threshold': 60, 'per': '1min', 'max': 4}");

  tb_assert_lane (tb_outcome_get_rows (outcome, "s"), "x", WINDOW_SIZE,
                  propagation == TB_PAPER ? "4*11 2 2 4 2 4*5" : "4*11 2*5 4*4");
}

/* The burst is in the second slice of 64 rows, so the third has small windows, on both sensors. */
static void
test_controller_further_down_notifies_its_sources (void)
{
  const char *nodes =
      "{'id': 's', 'op': 'rows', 'x': '0*70 5*4 0*182', 'y': '0*256', 'window': 32},"
      "{'id': 'f', 'op': 'formula', 'in': ['s'], 'name': 'r', 'expression': 'x - y'}," CONTROL (
          "c", "f") "'channel': 'r', 'threshold': 1, 'min': 16, 'max': 32}";

  for (TbPropagation propagation = TB_CALIBRATED; propagation <= TB_PAPER; propagation++) {
    check_lengths (propagation, nodes, "x", "32*4 16*4 32*2");
    check_lengths (propagation, nodes, "y", "32*4 16*4 32*2");
  }
}

static void
test_wrong_parameters (void)
{
  tb_assert_fails ("{'id': 's', 'op': 'rows', 'x': '1'}," CONTROL ("c", "s") "'channel': 'x'}",
                   "“threshold” or “below” is required");
  tb_assert_fails ("{'id': 's', 'op': 'rows', 'x': '1'}," CONTROL (
                       "c", "s") "'channel': 'x', 'threshold': 1, 'min': 30}",
                   "“min” is larger");
  tb_assert_fails (
      "{'id': 's', 'op': 'rows', 'x': '1'}," CONTROL ("c", "s") "'channel': 'z', 'threshold': 1}",
      "node “c”: unknown channel “z”");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tb_test_add_for_both ("/size-control/burst-shrinks-the-windows-at-once",
                        test_burst_shrinks_the_windows_at_once);
  tb_test_add_for_both ("/size-control/below", test_below);
  tb_test_add_for_both ("/size-control/smallest-wish-wins", test_smallest_wish_wins);
  g_test_add_func ("/size-control/paper-band-is-that-of-the-controlled-window",
                   test_paper_band_is_that_of_the_controlled_window);
  tb_test_add_for_both ("/size-control/slope", test_slope);
  g_test_add_func ("/size-control/controller-further-down-notifies-its-sources",
                   test_controller_further_down_notifies_its_sources);
  g_test_add_func ("/size-control/wrong-parameters", test_wrong_parameters);
  return g_test_run ();
}
