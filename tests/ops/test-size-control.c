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
check_sizes (TbPropagation propagation, const char *source, const char *control,
             const char *expected)
{
  g_autofree char *nodes = g_strdup_printf (
      "{'id': 's', 'op': 'rows', %s}," CONTROL ("c", "s") "'channel': 'x', %s}", source, control);

  for (guint batch_rows = 1; batch_rows <= 4096; batch_rows *= 64) {
    g_autoptr (TbOutcome) outcome = tb_test_run (propagation, batch_rows, nodes);

    g_assert_no_error (outcome->error);
    tb_assert_lane (tb_outcome_get_rows (outcome, "s"), "x", WINDOW_SIZE, expected);
  }
}

/* The taper puts at most half of a wave into the next bin. One of amplitude 1 at a period of 4 s is
 * whole from row 11 to row 19; from row 15 to row 19 the spectrum before it has the same. */
static void
test_spectral_indicators (TbPropagation propagation)
{
  const char *source = "'x': '5*8 6 5 4 5 6 5 4 5 6 5 4 5 5*8'";

  check_sizes (propagation, source, "'indicator': 'fft', 'length': 4, 'threshold': 0.6, 'max': 4",
               "4*8 _*3 2*9 _*3 4*5");
  check_sizes (propagation, source,
               "'indicator': 'fft', 'length': 4, 'threshold': 0.6, 'max': 4, 'cutoff': '3s'",
               "4*28");
  check_sizes (propagation, source,
               "'indicator': 'fft-slope', 'length': 4, 'threshold': 0.9, 'per': '4s', 'max': 4",
               "4*8 _*3 2 _*3 4*5 _*3 2 _*3 4");
}

static void
test_completeness_sees_missing_and_absent_readings (TbPropagation propagation)
{
  check_sizes (propagation, "'interval': '1s', 'times': '0 1 2 3 4 6 7', 'x': '1 ? ? 1 1 1 1'",
               "'dimension': 'completeness', 'below': 0.9, 'max': 8", "8 4 2 4 8 4 8");
}

/* The accuracy is 10/9 at a reading of 10. Under `paper` it is known one slice later. */
static void
test_band (TbPropagation propagation)
{
  check_sizes (propagation,
               "'x': '0*8 10*60', 'window': 4, 'sensors': {'x': {'gain': 0.1, 'noise': 9}}",
               "'dimension': 'accuracy', 'threshold': 1, 'max': 4",
               propagation == TB_PAPER ? "4*64 2*4" : "4*8 2*60");
}

static void
test_classes (TbPropagation propagation)
{
  check_sizes (
      propagation, "'x': '0 2*3 -6*3 2*3 0*2'",
      "'classes': {'high': {'threshold': 1, 'size': 8}, 'critical': {'threshold': 5, 'size': 3}}",
      "20 10 8 8 4 3 3 6 8 8 16 20");
}

static void
test_size_follows_the_excess (TbPropagation propagation)
{
  check_sizes (propagation, "'x': '1 3 7 99 5 5 5 5 0'",
               "'threshold': 1, 'halving_excess': 2, 'max': 64", "64 32 8 2 4 8 16 16 32");
}

static void
test_wrong_dimension (void)
{
  tb_assert_fails ("{'id': 's', 'op': 'rows', 'x': '1'}," CONTROL (
                       "c", "s") "'channel': 'x', 'threshold': 1, 'dimension': 'volum'}",
                   "“volume”");
  tb_test_check_fails (G_STRLOC, TB_PROPAGATION_OFF,
                       "{'id': 's', 'op': 'rows', 'x': '1'}," CONTROL (
                           "c", "s") "'channel': 'x', 'threshold': 1, 'dimension': 'volume'}",
                       "reads quality");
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

/* Two readings are lost in the second slice: a sum then has half the volume, and a filled row rests
 * on a reading that is a second old. */
static void
test_volume_and_timeliness (TbPropagation propagation)
{
  const char *watchers[] = {
    "{'id': 'n', 'op': 'aggregate', 'in': ['s'], 'function': 'sum', 'length': 2}," CONTROL (
        "c", "n") "'channel': 'x', 'dimension': 'volume', 'below': 2, 'min': 16, 'max': 32}",
    "{'id': 'n', 'op': 'fill', 'in': ['s']}," CONTROL (
        "c",
        "n") "'channel': 'x', 'dimension': 'timeliness', 'threshold': 0.5, 'min': 16, 'max': 32}",
  };

  for (guint i = 0; i < G_N_ELEMENTS (watchers); i++) {
    g_autofree char *nodes = g_strconcat (
        "{'id': 's', 'op': 'rows', 'x': '1*68 ? 1 ? 1*185', 'window': 32},", watchers[i], NULL);

    check_lengths (propagation, nodes, "x", "32*4 16*4 32*2");
  }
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
  tb_test_add_for_both ("/size-control/spectral-indicators", test_spectral_indicators);
  tb_test_add_for_both ("/size-control/completeness-sees-missing-and-absent-readings",
                        test_completeness_sees_missing_and_absent_readings);
  tb_test_add_for_both ("/size-control/band", test_band);
  tb_test_add_for_both ("/size-control/classes", test_classes);
  tb_test_add_for_both ("/size-control/size-follows-the-excess", test_size_follows_the_excess);
  g_test_add_func ("/size-control/wrong-dimension", test_wrong_dimension);
  g_test_add_func ("/size-control/wrong-parameters", test_wrong_parameters);
  tb_test_add_for_both ("/size-control/volume-and-timeliness", test_volume_and_timeliness);
  return g_test_run ();
}
