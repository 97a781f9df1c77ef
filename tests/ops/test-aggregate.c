#include "support/harness.h"

#define MEAN "'function': 'mean', "
#define SUM "'function': 'sum', "
#define SLOPE "'function': 'slope', "

static void
test_mean_and_sum (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "1 2 3 4 5 6 7 8 9 10", 1, 1 });
  g_autoptr (TbBatch) mean = TB_APPLY ("aggregate", MEAN "'length': 4", propagation, input);
  g_autoptr (TbBatch) sum = TB_APPLY ("aggregate", SUM "'length': 4", propagation, input);

  tb_assert_times (&mean->time, "0 4 8");
  tb_assert_times (&mean->duration, "4 4 2");
  tb_assert_lane (mean, "x", VALUE, "2.5 6.5 9.5");
  tb_assert_lane (mean, "x", ACCURACY, "1 1 1");
  tb_assert_lane (mean, "x", CONFIDENCE, "0.5 0.5 0.707107");
  tb_assert_lane (mean, "x", COMPLETENESS, "1 1 0.5");
  tb_assert_lane (mean, "x", VOLUME, "4 4 2");
  tb_assert_lane (sum, "x", VALUE, "10 26 19");
  tb_assert_lane (sum, "x", ACCURACY, "4 4 2");
  tb_assert_lane (sum, "x", CONFIDENCE, "2 2 1.414214");
}

static void
test_slope (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "1 3 5 7 9 4", 1, 1, .unit = "bar" });
  g_autoptr (TbBatch) slope = TB_APPLY ("aggregate", SLOPE "'length': 5", propagation, input);
  g_autoptr (TbBatch) hourly =
      TB_APPLY ("aggregate", SLOPE "'length': 5, 'per': '1h'", propagation, input);

  tb_assert_lane (slope, "x", VALUE, "2 ?");
  tb_assert_lane (slope, "x", ACCURACY, "0.6 _");
  tb_assert_lane (slope, "x", CONFIDENCE, "0.316228 _");
  tb_assert_lane (hourly, "x", VALUE, "7200 ?");
  tb_assert_lane (hourly, "x", ACCURACY, "2160 _");
  g_assert_cmpstr (hourly->channels[0].info->unit, ==, "bar/h");
}

static void
test_mean_of_moving_means (TbPropagation propagation)
{
  const gboolean is_paper = propagation == TB_PAPER;
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "5*19", 1, 1 });
  g_autoptr (TbBatch) moving =
      TB_APPLY ("aggregate", MEAN "'length': 4, 'step': 1", propagation, input);
  g_autoptr (TbBatch) of_sixteen = TB_APPLY ("aggregate", MEAN "'length': 16", propagation, moving);
  g_autoptr (TbBatch) of_two = TB_APPLY ("aggregate", MEAN "'length': 2", propagation, moving);

  tb_assert_lane (moving, "x", CONFIDENCE, "0.5*16");
  tb_assert_lane (moving, "x", CORRELATION, is_paper ? "1*16" : "4*16");
  /* The paper takes them for independent: 0.5/√16 and 0.5/√2. */
  tb_assert_lane (of_sixteen, "x", CONFIDENCE, is_paper ? "0.125" : "0.25");
  tb_assert_lane (of_two, "x", CONFIDENCE, is_paper ? "0.353553*8" : "0.5*8");
}

static void
test_mean_of_the_readings_present (TbPropagation propagation)
{
  const char *patterns[] = { "1 ? 3 ? 5 ? 7 ? 9 ?", "1 3 5 7 9 ?*5" };

  for (guint i = 0; i < G_N_ELEMENTS (patterns); i++) {
    g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", patterns[i], 0, 1 });
    g_autoptr (TbBatch) mean = TB_APPLY ("aggregate", MEAN "'length': 10", propagation, input);
    g_autoptr (TbBatch) sum = TB_APPLY ("aggregate", SUM "'length': 10", propagation, input);

    tb_assert_lane (mean, "x", VALUE, "5");
    tb_assert_lane (mean, "x", CONFIDENCE, propagation == TB_PAPER ? "0.447214" : "4.614942");
    tb_assert_lane (mean, "x", COMPLETENESS, "0.5");
    tb_assert_lane (mean, "x", VOLUME, "5");
    tb_assert_lane (sum, "x", VALUE, "25");
  }
}

static void
test_mean_holds_the_truth_through_an_outage (void)
{
  for (guint length = 10; length <= 80; length += 10) {
    for (guint start = 0; start + length <= 100; start += 10) {
      g_autoptr (GString) values = g_string_new (NULL);
      g_autoptr (TbBatch) input = NULL;
      g_autoptr (TbBatch) mean = NULL;

      for (guint i = 0; i < 100; i++)
        g_string_append_printf (values, i >= start && i < start + length ? "? " : "%u ", i);
      input = TB_ROWS (NULL, { "x", values->str });
      mean = TB_APPLY ("aggregate", MEAN "'length': 100", TB_CALIBRATED, input);
      g_assert_cmpfloat (fabs (tb_channel_number (&mean->channels[0], TB_LANE_VALUE, 0) - 49.5), <=,
                         tb_channel_number (&mean->channels[0], TB_LANE_CONFIDENCE, 0));
    }
  }
}

static void
check_slope_accuracy (TbPropagation propagation, const char *declaration, const char *expected)
{
  g_autofree char *nodes = g_strdup_printf (
      "{'id': 's', 'op': 'rows', 'x': '1 3 5 7 9', 'y': '1 2 3 4 5', 'sensors': {'*': {'noise': 1, "
      "%s}}},"
      "{'id': 'd', 'op': 'formula', 'in': ['s'], 'name': 'd', 'expression': 'x - y'},"
      "{'id': 'a', 'op': 'aggregate', 'in': ['d'], " SLOPE "'length': 5}",
      declaration);
  g_autoptr (TbOutcome) outcome = tb_test_run (propagation, 0, nodes);
  const TbBatch *rows = tb_outcome_get_rows (outcome, "a");
  const double accuracies[] = { tb_channel_number (&rows->channels[0], TB_LANE_ACCURACY, 0),
                                tb_channel_number (&rows->channels[2], TB_LANE_ACCURACY, 0) };

  tb_test_check_numbers (declaration, accuracies, 2, expected);
}

/* Of x, whose slope is 2, and of x − y, where y's is 1. */
static void
test_declared_parts_in_a_slope (void)
{
  check_slope_accuracy (TB_CALIBRATED, "'accuracy': 1", "0.6 1.2");
  check_slope_accuracy (TB_CALIBRATED, "'offset': 1", "0 0");
  check_slope_accuracy (TB_CALIBRATED, "'accuracy': 1, 'offset': 0.75", "0.15 0.3");
  check_slope_accuracy (TB_CALIBRATED, "'gain': 0.2", "0.5 0.75");
  check_slope_accuracy (TB_CALIBRATED, "'drift': 0.01", "0.01 0.02");
  check_slope_accuracy (TB_PAPER, "'offset': 1", "0.6 1.2");
}

/* Windows of two readings with deviations 3/z and 4/z give slopes with confidences 3 and 4. */
static void
test_paper_pools_slopes_by_theorem_8 (void)
{
  g_autoptr (TbOutcome) outcome = tb_test_run (
      TB_PAPER, 0,
      "{'id': 's', 'op': 'rows', 'window': 2, 'x': '0 1.16467345 0 1.55289793'},"
      "{'id': 'each', 'op': 'aggregate', 'in': ['s'], " SLOPE "'length': 2},"
      "{'id': 'pooled', 'op': 'aggregate', 'in': ['s'], " SLOPE "'length': 2, 'window': 2}");

  tb_assert_windows (tb_outcome_get_rows (outcome, "each"), "x", TB_PAPER, confidence, "3 4");
  tb_assert_windows (tb_outcome_get_rows (outcome, "pooled"), "x", TB_PAPER, confidence, "2.5");
}

static void
test_durations_align_to_the_epoch (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS ("-2 -1 0 1 2 5 6 7 12 13", { "x", "1*10" });
  g_autoptr (TbBatch) sum = TB_APPLY ("aggregate", SUM "'length': '4s'", propagation, input);
  g_autoptr (TbBatch) strict =
      TB_APPLY ("aggregate", SUM "'length': '4s', 'min_completeness': 0.75", propagation, input);

  tb_assert_times (&sum->time, "-4 0 4 8 12");
  tb_assert_times (&sum->duration, "4*5");
  tb_assert_lane (sum, "x", VALUE, "2 3 3 ? 2");
  tb_assert_lane (sum, "x", COMPLETENESS, "0.5 0.75 0.75 0 0.5");
  tb_assert_cells (strict, "x", "?mm??");
}

static void
test_jitter_across_a_boundary_is_not_a_loss (void)
{
  g_autoptr (TbBatch) input = TB_ROWS ("0 1 1.9 3.05 4 4.95 5.9 7 8", { "x", "1*9" });
  g_autoptr (TbBatch) sum = TB_APPLY ("aggregate", SUM "'length': '3s'", TB_CALIBRATED, input);

  tb_assert_lane (sum, "x", VALUE, "3 4 2");
  tb_assert_lane (sum, "x", COMPLETENESS, "1 1 1");
}

static void
test_sliding_window_reports_only_when_full (void)
{
  g_autoptr (TbBatch) input = TB_ROWS ("1 2 3 4 5 6 7 8", { "x", "1 2 3 4 5 6 7 8" });
  g_autoptr (TbBatch) by_time =
      TB_APPLY ("aggregate", SUM "'length': '4s', 'step': '2s'", TB_CALIBRATED, input);
  g_autoptr (TbBatch) by_rows =
      TB_APPLY ("aggregate", SUM "'length': 3, 'step': 2", TB_CALIBRATED, input);
  g_autoptr (TbBatch) hopping =
      TB_APPLY ("aggregate", SUM "'length': 2, 'step': 3", TB_CALIBRATED, input);

  tb_assert_times (&by_time->time, "2 4");
  tb_assert_lane (by_time, "x", VALUE, "14 22");
  tb_assert_times (&by_rows->time, "1 3 5");
  tb_assert_lane (by_rows, "x", VALUE, "6 12 18");
  tb_assert_lane (hopping, "x", VALUE, "3 9 15");
}

static void
test_clock_jump_is_one_gap (void)
{
  g_autoptr (TbBatch) input = TB_ROWS ("0 1 1000000000 1000000001", { "x", "1*4" });
  g_autoptr (TbBatch) sum = TB_APPLY ("aggregate", SUM "'length': '2s'", TB_CALIBRATED, input);

  tb_assert_times (&sum->time, "0 999999998 1000000000");
  tb_assert_lane (sum, "x", ABSENT, "0 499999998 0");
  tb_assert_lane (sum, "x", COMPLETENESS, "1 0 1");
}

static void
test_days_and_months_follow_the_zone (void)
{
  /* Noon UTC on 30 and 31 March and 1 April 2024. Berlin's 31 March had 23 hours. */
  g_autoptr (TbBatch) input =
      TB_ROWS ("1711800000 1711886400 1711972800", { "x", "1 2 4", .interval = 86400 });
  g_autoptr (TbBatch) days = NULL;
  g_autoptr (TbBatch) months = NULL;

  input->schema->zone = g_time_zone_new_identifier ("Europe/Berlin");
  days = TB_APPLY ("aggregate", SUM "'length': '1d'", TB_CALIBRATED, input);
  months = TB_APPLY ("aggregate", SUM "'length': '1month'", TB_CALIBRATED, input);
  tb_assert_times (&days->time, "1711753200 1711839600 1711922400");
  tb_assert_times (&days->duration, "86400 82800 86400");
  tb_assert_times (&months->time, "1709247600 1711922400");
  tb_assert_lane (months, "x", VALUE, "3 4");
  tb_assert_lane (months, "x", COMPLETENESS, "0.064516 0.033333");
}

/* A sliding window must give what a jumping one gives for the same rows. */
static void
check_sliding_against_jumping (const char *function, const TbBatch *input)
{
  g_autofree char *jump = g_strconcat (function, "'length': 17", NULL);
  g_autofree char *slide = g_strconcat (jump, ", 'step': 1", NULL);
  g_autoptr (TbBatch) sliding = TB_APPLY ("aggregate", slide, TB_CALIBRATED, input);
  const guint lanes[] = { TB_LANE_VALUE, TB_LANE_ACCURACY, TB_LANE_CONFIDENCE, TB_LANE_COMPLETENESS,
                          TB_LANE_VOLUME };

  for (guint row = 0; row < tb_batch_count_rows (sliding); row++) {
    g_autoptr (TbBatch) group = tb_batch_new_slice (input, row % 17, row - row % 17 + 17);
    g_autoptr (TbBatch) jumping = TB_APPLY ("aggregate", jump, TB_CALIBRATED, group);

    g_assert_cmpint (tb_channel_cell (&sliding->channels[0], row), ==,
                     tb_channel_cell (&jumping->channels[0], row / 17));
    for (guint i = 0;
         tb_channel_has_value (&jumping->channels[0], row / 17) && i < G_N_ELEMENTS (lanes); i++) {
      const double expected = tb_channel_number (&jumping->channels[0], lanes[i], row / 17),
                   seen = tb_channel_number (&sliding->channels[0], lanes[i], row);
      g_assert_true (isnan (expected) ? isnan (seen)
                                      : fabs (seen - expected) <= 1e-9 * MAX (1, fabs (expected)));
    }
  }
}

static void
test_sliding_forgets_spikes_and_unknown_bands (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "0*60 ?*3 0*40 ?*20 0*77" });

  for (guint row = 0; row < 200; row++) {
    tb_column_put (&input->time, row,
                   TB_WHOLE (row * TB_SECOND_NS + g_rand_int_range (random, 0, 400000000)));
    if (!tb_channel_has_value (&input->channels[0], row))
      continue;
    tb_channel_put_number (&input->channels[0], TB_LANE_VALUE, row,
                           row == 30 || row == 51 ? 1e15 : 1e6 + g_rand_double (random));
    tb_channel_put_number (&input->channels[0], TB_LANE_ACCURACY, row, g_rand_double (random));
    tb_channel_put_number (&input->channels[0], TB_LANE_CONFIDENCE, row,
                           row == 150 ? NAN : g_rand_double (random));
  }
  check_sliding_against_jumping (MEAN, input);
  check_sliding_against_jumping (SLOPE, input);
  check_sliding_against_jumping ("'function': 'min', ", input);
  check_sliding_against_jumping ("'function': 'max', ", input);
  check_sliding_against_jumping ("'function': 'median', ", input);
  check_sliding_against_jumping ("'function': 'stddev', ", input);
}

static void
test_wrong_parameters (void)
{
  tb_assert_fails (
      "{'id': 's', 'op': 'rows', 'x': '1'}, {'id': 'a', 'op': 'aggregate', 'in': ['s'], " SUM
      "'length': '1h', 'step': '1ns'}",
      "at most 10000000 steps");
  tb_assert_fails (
      "{'id': 's', 'op': 'rows', 'x': '1'}, {'id': 'a', 'op': 'aggregate', 'in': ['s'], " SUM
      "'length': 5, 'step': 2, 'landmark': true}",
      "whole number of steps");
  tb_assert_fails (
      "{'id': 's', 'op': 'rows', 'x': '1'}, {'id': 'a', 'op': 'aggregate', 'in': ['s'], " SUM
      "'length': 5, 'group_by': 'z'}",
      "group_by: unknown channel “z”");
  tb_assert_fails (
      "{'id': 's', 'op': 'rows', 'x': '1'}, {'id': 'a', 'op': 'aggregate', 'in': ['s'], " SUM
      "'length': 5, 'step': '1s'}",
      "must both be");
  tb_assert_fails (
      "{'id': 's', 'op': 'rows', 'x': '1'}, {'id': 'a', 'op': 'aggregate', 'in': ['s'], " SUM
      "'length': 5, 'channels': ['z']}",
      "unknown channel “z”");
}

static void
test_extremes (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "5*40 -3 5*40 9 5*18", 0.1, 1 });
  g_autoptr (TbBatch) max = NULL;
  g_autoptr (TbBatch) min = NULL;
  g_autoptr (TbBatch) count =
      TB_APPLY ("aggregate", "'function': 'count', 'length': 100", propagation, input);

  tb_channel_put_number (&input->channels[0], TB_LANE_ACCURACY, 7, 0.3);
  max = TB_APPLY ("aggregate", "'function': 'max', 'length': 100", propagation, input);
  min = TB_APPLY ("aggregate", "'function': 'min', 'length': 100", propagation, input);
  tb_assert_lane (max, "x", VALUE, "9");
  tb_assert_lane (min, "x", VALUE, "-3");
  tb_assert_lane (max, "x", ACCURACY, "0.3");
  tb_assert_lane (max, "x", CONFIDENCE, propagation == TB_PAPER ? "1" : "1.510423");
  tb_assert_lane (max, "x", VOLUME, "100");
  tb_assert_lane (count, "x", VALUE, "100");
  tb_assert_lane (count, "x", ACCURACY, "0");
  tb_assert_lane (count, "x", CONFIDENCE, "0");
}

static void
test_median (TbPropagation propagation)
{
  g_autoptr (TbBatch) sparse = TB_ROWS (NULL, { "x", "90 0 80 10 70 20 60 30 50 40", 0, 1 });
  g_autoptr (TbBatch) dense =
      TB_ROWS (NULL, { "x", "-0.4 -0.3 -0.2 -0.1 0 0.1 0.2 0.35 0.4 -50 50", 0, 1 });
  g_autoptr (TbBatch) of_sparse =
      TB_APPLY ("aggregate", "'function': 'median', 'length': 10", propagation, sparse);
  g_autoptr (TbBatch) of_dense =
      TB_APPLY ("aggregate", "'function': 'median', 'length': 11", propagation, dense);

  tb_assert_lane (of_sparse, "x", VALUE, "45");
  tb_assert_lane (of_sparse, "x", CONFIDENCE, propagation == TB_PAPER ? "1" : "1.277463");
  /* Nine lie within ε, so the band reaches ⌈1.288·3⌉ = 4 ranks. */
  tb_assert_lane (of_dense, "x", VALUE, "0");
  tb_assert_lane (of_dense, "x", CONFIDENCE, propagation == TB_PAPER ? "1" : "0.4");
}

/* Ten readings with a deviation of 3, and noise with σ = 1. */
static void
test_stddev (TbPropagation propagation)
{
  g_autoptr (TbBatch) input =
      TB_ROWS (NULL, { "x", "-2.8460498942*5 2.8460498942*5", 0.3, 2.5758293035 });
  g_autoptr (TbBatch) output =
      TB_APPLY ("aggregate", "'function': 'stddev', 'length': 10", propagation, input);

  tb_assert_lane (output, "x", VALUE, "3");
  tb_assert_lane (output, "x", ACCURACY, "0.316228");
  tb_assert_lane (output, "x", CONFIDENCE, propagation == TB_PAPER ? "0.858610" : "1.332949");
}

static void
test_landmark (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS ("1 2 3 4 5 6 7 8", { "x", "1 2 3 4 5 6 7 8" });
  g_autoptr (TbBatch) restarting = TB_APPLY (
      "aggregate", SUM "'landmark': true, 'length': '6s', 'step': '2s'", propagation, input);
  g_autoptr (TbBatch) endless =
      TB_APPLY ("aggregate", MEAN "'landmark': true, 'step': 3", propagation, input);
  g_autoptr (TbBatch) by_rows =
      TB_APPLY ("aggregate", SLOPE "'landmark': true, 'length': 4, 'step': 2", propagation, input);

  tb_assert_times (&restarting->time, "0 0 0 6 6");
  tb_assert_times (&restarting->duration, "2 4 6 2 4");
  tb_assert_lane (restarting, "x", VALUE, "1 6 15 13 21");
  tb_assert_lane (restarting, "x", COMPLETENESS, "0.5 0.75 0.833333 1 0.75");
  tb_assert_times (&endless->time, "1 1 1");
  tb_assert_lane (endless, "x", VALUE, "2 3.5 4.5");
  tb_assert_times (&by_rows->time, "1 1 5 5");
  tb_assert_lane (by_rows, "x", VOLUME, "2 4 2 4");
}

static void
test_group_by (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS ("0 0 1 1 2 2 3 3", { "id", "10 9 10 9 10 ? 10 2.5" },
                                       { "x", "1 2 3 ? 5 6 7 8", 1, 1 });
  g_autoptr (TbBatch) jumping =
      TB_APPLY ("aggregate", SUM "'length': '2s', 'group_by': 'id'", propagation, input);
  g_autoptr (TbBatch) sliding =
      TB_APPLY ("aggregate", SUM "'length': 4, 'step': 2, 'group_by': 'id'", propagation, input);
  g_autoptr (TbBatch) by_text = TB_APPLY (
      "aggregate", "'function': 'max', 'length': '1d', 'group_by': 'id'", propagation, jumping);

  tb_assert_times (&jumping->time, "0 0 2 2 2");
  tb_assert_texts (jumping, "id", "9 10  2.5 10");
  tb_assert_lane (jumping, "x", VALUE, "2 4 6 8 12");
  tb_assert_lane (jumping, "x", ACCURACY, "1 2 1 1 2");
  tb_assert_lane (jumping, "x", COMPLETENESS, "0.5 1 1 1 1");
  tb_assert_lane (sliding, "x", VALUE, "2 4 6 ? 8 6 8 12");
  tb_assert_texts (by_text, "id", " 10 2.5 9");
  tb_assert_lane (by_text, "x", VALUE, "6 12 8 2");
}

static void
test_span_without_events_counts_zero (void)
{
  g_autoptr (TbBatch) input = TB_ROWS ("0 1 9", { "x", "1 1 1", .interval = -1 });
  g_autoptr (TbBatch) count =
      TB_APPLY ("aggregate", "'function': 'count', 'length': '4s'", TB_CALIBRATED, input);
  g_autoptr (TbBatch) mean = TB_APPLY ("aggregate", MEAN "'length': '4s'", TB_CALIBRATED, input);

  tb_assert_lane (count, "x", VALUE, "2 0 1");
  tb_assert_lane (count, "x", COMPLETENESS, "1 1 1");
  tb_assert_times (&mean->time, "0 8");
}

/* Four of ten in a row could be chance, unless the stream has so far lost nothing. */
static void
test_outage_is_judged_by_the_whole_stream (void)
{
  g_autoptr (TbBatch) alone = TB_ROWS (NULL, { "x", "0 1 2 3 4 5 ?*4" });
  g_autoptr (TbBatch) later = TB_ROWS (NULL, { "x", "0*100 0 1 2 3 4 5 ?*4" });
  g_autoptr (TbBatch) by_chance = TB_APPLY ("aggregate", MEAN "'length': 10", TB_CALIBRATED, alone);
  g_autoptr (TbBatch) outage = TB_APPLY ("aggregate", MEAN "'length': 10", TB_CALIBRATED, later);

  /* v = t(5)²·0.4·3.5/6; then √v, and √(4v) + 2 for a run of 4 that moves the middle by 2 rows. */
  tb_assert_lane (by_chance, "x", CONFIDENCE, "1.947710");
  tb_assert_lane (outage, "x", CONFIDENCE, "0*10 5.895420");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tb_test_add_for_both ("/aggregate/mean-and-sum", test_mean_and_sum);
  tb_test_add_for_both ("/aggregate/slope", test_slope);
  tb_test_add_for_both ("/aggregate/mean-of-moving-means", test_mean_of_moving_means);
  tb_test_add_for_both ("/aggregate/mean-of-the-readings-present",
                        test_mean_of_the_readings_present);
  g_test_add_func ("/aggregate/mean-holds-the-truth-through-an-outage",
                   test_mean_holds_the_truth_through_an_outage);
  g_test_add_func ("/aggregate/declared-parts-in-a-slope", test_declared_parts_in_a_slope);
  g_test_add_func ("/aggregate/paper-pools-slopes-by-theorem-8",
                   test_paper_pools_slopes_by_theorem_8);
  tb_test_add_for_both ("/aggregate/durations-align-to-the-epoch",
                        test_durations_align_to_the_epoch);
  g_test_add_func ("/aggregate/jitter-across-a-boundary-is-not-a-loss",
                   test_jitter_across_a_boundary_is_not_a_loss);
  g_test_add_func ("/aggregate/sliding-window-reports-only-when-full",
                   test_sliding_window_reports_only_when_full);
  g_test_add_func ("/aggregate/clock-jump-is-one-gap", test_clock_jump_is_one_gap);
  g_test_add_func ("/aggregate/days-and-months-follow-the-zone",
                   test_days_and_months_follow_the_zone);
  g_test_add_func ("/aggregate/sliding-forgets-spikes-and-unknown-bands",
                   test_sliding_forgets_spikes_and_unknown_bands);
  g_test_add_func ("/aggregate/wrong-parameters", test_wrong_parameters);
  tb_test_add_for_both ("/aggregate/extremes", test_extremes);
  tb_test_add_for_both ("/aggregate/median", test_median);
  tb_test_add_for_both ("/aggregate/stddev", test_stddev);
  tb_test_add_for_both ("/aggregate/landmark", test_landmark);
  tb_test_add_for_both ("/aggregate/group-by", test_group_by);
  g_test_add_func ("/aggregate/span-without-events-counts-zero",
                   test_span_without_events_counts_zero);
  g_test_add_func ("/aggregate/outage-is-judged-by-the-whole-stream",
                   test_outage_is_judged_by_the_whole_stream);
  return g_test_run ();
}
