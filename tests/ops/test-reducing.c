/* project, select and sample, and what a later aggregate makes of the rows they leave out. */
#include "ops/thinning.h"
#include "support/harness.h"

/* One letter per row: kept, left out, or unsampled; a capital if it is unsure. */
static void
assert_selection (const TbBatch *batch, const char *expected)
{
  g_autoptr (GString) seen = g_string_new (NULL);

  for (guint row = 0; row < tb_batch_count_rows (batch); row++)
    g_string_append_c (seen, "klKL?u"[tb_column_whole (&batch->selection, row)]);
  g_assert_cmpstr (seen->str, ==, expected);
}

static TbBatch *
merge (const char *function, guint length, TbPropagation propagation, const TbBatch *input)
{
  g_autofree char *parameters =
      g_strdup_printf ("'function': '%s', 'length': %u", function, length);

  return TB_APPLY ("aggregate", parameters, propagation, input);
}

static void
test_project (TbPropagation propagation)
{
  g_autoptr (TbBatch) input =
      TB_ROWS (NULL, { "x", "1 ?", 1, 2 }, { "y", "3 4" }, { "z", "5 6", 3, 4 });
  g_autoptr (TbBatch) expected = TB_ROWS (NULL, { "z", "5 6", 3, 4 }, { "x", "1 ?", 1, 2 });
  g_autoptr (TbBatch) output = TB_APPLY ("project", "'channels': ['z', 'x']", propagation, input);

  tb_assert_same_rows (output, expected);
}

static void
test_selection_marks_unsure_rows (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "8 9.7 10.2 12 14", 0.1, 0.5 });
  g_autoptr (TbBatch) selected = TB_APPLY ("select", "'condition': 'x > 10'", propagation, input);
  g_autoptr (TbBatch) count = merge ("count", 5, propagation, selected);
  g_autoptr (TbBatch) mean = merge ("mean", 5, propagation, selected);

  assert_selection (selected, "lLKkk");
  /* From the two sure rows to those and the two unsure ones. */
  tb_assert_lane (count, "x", VALUE, "3");
  tb_assert_lane (count, "x", ACCURACY, "1");
  tb_assert_lane (mean, "x", VALUE, "12.066667");
  tb_assert_lane (mean, "x", COMPLETENESS, "1");
  tb_assert_lane (mean, "x", VOLUME, "3");
  if (propagation == TB_CALIBRATED) {
    tb_assert_lane (selected, "x", CONFIDENCE, "0.5*5");
    tb_assert_number (tb_channel_number (&mean->channels[0], TB_LANE_ACCURACY, 0) +
                          tb_channel_number (&mean->channels[0], TB_LANE_CONFIDENCE, 0),
                      "1.422008");
  }
}

static void
test_unsure_rows_widen_other_aggregates (void)
{
  g_autoptr (TbBatch) input =
      TB_ROWS (NULL, { "x", "8 9.7 10.2 12 14", 0.1, 0.5 }, { "y", "1 2 4 8 16" });
  g_autoptr (TbBatch) selected = TB_APPLY ("select", "'condition': 'x > 10'", TB_CALIBRATED, input);
  g_autoptr (TbBatch) sum = merge ("sum", 5, TB_CALIBRATED, selected);
  g_autoptr (TbBatch) min = merge ("min", 5, TB_CALIBRATED, selected);

  /* Without the unsure 4 they are 24 and 8; with the unsure 2 they are 30 and 2. */
  tb_assert_lane (sum, "y", VALUE, "28");
  tb_assert_lane (sum, "y", ACCURACY, "4");
  tb_assert_lane (min, "y", VALUE, "4");
  tb_assert_lane (min, "y", ACCURACY, "4");
}

static void
test_selection_against_another_channel (void)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "1 4.2 6 ? 9 9", 0.25, 0.25 },
                                       { "y", "5 5 4.9 5 5 _", 0.25, 0.25, .interval = -1 });
  g_autoptr (TbBatch) selected = TB_APPLY ("select", "'condition': 'x > y'", TB_CALIBRATED, input);
  g_autoptr (TbBatch) twice = TB_APPLY ("select", "'condition': 'x < 8'", TB_CALIBRATED, selected);

  assert_selection (selected, "lLkLkk");
  assert_selection (twice, "lLkLll");
}

static void
test_group_with_no_kept_row (void)
{
  g_autoptr (TbOutcome) outcome = tb_test_run (
      TB_PROPAGATION_OFF, 0,
      "{'id': 's', 'op': 'rows', 'x': '1 2 7 8'}, {'id': 'k', 'op': 'select', 'in': ['s'], "
      "'condition': 'x > 5'},"
      "{'id': 'mean', 'op': 'aggregate', 'in': ['k'], 'function': 'mean', 'length': 2}, {'id': "
      "'count', 'op': 'aggregate', 'in': ['k'], 'function': 'count', 'length': 2}");
  g_autofree char *kept = tb_outcome_dup_csv (outcome, "k");
  g_autofree char *means = tb_outcome_dup_csv (outcome, "mean");
  g_autofree char *counts = tb_outcome_dup_csv (outcome, "count");

  g_assert_cmpstr (kept, ==, "time,x\n2,7\n3,8\n");
  g_assert_cmpstr (means, ==, "time,time.end,x\n2,4,7.5\n");
  g_assert_cmpstr (counts, ==, "time,time.end,x\n0,2,0\n2,4,2\n");
}

static void
test_unsure_rows_are_flagged_in_csv (void)
{
  g_autoptr (TbOutcome) outcome =
      tb_test_run (TB_CALIBRATED, 0,
                   "{'id': 's', 'op': 'rows', 'x': '1 5.5 8', 'sensors': {'x': {'accuracy': 1, "
                   "'noise': 0}}}, {'id': 'k', 'op': 'select', 'in': ['s'], 'condition': 'x > 5'}");
  g_autofree char *text = tb_outcome_dup_csv (outcome, "k");

  g_assert_cmpstr (text, ==,
                   "time,x,x.accuracy,x.confidence,x.completeness,x.volume,x.window,x.flag\n1,5.5,"
                   "1,0,1,1,0,unsure\n2,8,1,0,1,1,0,\n");
}

/* Theorem 4: ten readings with a deviation of 2, of which half are kept. */
static void
test_paper_adds_the_error_of_the_mean (void)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "-1.8973665961*5 1.8973665961*5", 0, 1 });
  g_autoptr (TbBatch) output = TB_APPLY ("select", "'condition': 'x > 0'", TB_PAPER, input);

  tb_assert_lane (output, "x", CONFIDENCE, "_*5 1.911533*5");
}

static void
test_paper_shifts_correlated_quality (void)
{
  g_autoptr (GString) values = g_string_new (NULL);
  g_autoptr (TbBatch) input = NULL;
  g_autoptr (TbBatch) output = NULL;

  tb_assert_number (tb_shift_quality (0.8, 0.5, 40, 50), "0.88");

  /* Eight windows with the means 5, 10 … 40, and a hundredth of that as their accuracy. */
  for (guint mean = 5; mean <= 40; mean += 5)
    g_string_append_printf (values, "%d*10 %u*10 ", (int) mean - 10, mean + 10);
  input = TB_ROWS (NULL, { "x", values->str });
  for (guint row = 0; row < 160; row++)
    tb_channel_put_number (&input->channels[0], TB_LANE_ACCURACY, row,
                           0.05 * (1 + floor (row / 20.0)));
  output = TB_APPLY ("select", "'condition': 'x > 40'", TB_PAPER, input);
  tb_assert_lane (output, "x", ACCURACY, "_*150 0.48*10");
}

static void
test_mean_and_total_of_a_sample (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "1 2 3 4 5 6 7 8 9 10", 0.5, 1 });
  g_autoptr (TbBatch) mean = NULL;
  g_autoptr (TbBatch) total = NULL;
  g_autoptr (TbBatch) sum = NULL;

  for (guint row = 1; row < 10; row += 2)
    tb_column_put (&input->selection, row, TB_WHOLE (TB_ROW_LEFT_OUT | TB_ROW_UNSAMPLED));
  mean = merge ("mean", 10, propagation, input);
  total = merge ("total", 10, propagation, input);
  sum = merge ("sum", 10, propagation, input);
  tb_assert_lane (mean, "x", VALUE, "5");
  tb_assert_lane (mean, "x", CONFIDENCE, propagation == TB_PAPER ? "0.447214" : "4.614942");
  tb_assert_lane (mean, "x", COMPLETENESS, "1");
  tb_assert_lane (total, "x", VALUE, "50");
  tb_assert_lane (total, "x", ACCURACY, "5");
  tb_assert_number (tb_channel_number (&total->channels[0], TB_LANE_CONFIDENCE, 0) / 10,
                    propagation == TB_PAPER ? "0.447214" : "4.614942");
  tb_assert_lane (sum, "x", VALUE, "25");
}

static void
test_sample_is_seeded_and_has_its_rate (void)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "1*4000" });
  g_autoptr (TbBatch) first = TB_APPLY ("sample", "'rate': '25%', 'seed': 1", TB_CALIBRATED, input);
  g_autoptr (TbBatch) second = TB_APPLY ("sample", "'rate': 0.25, 'seed': 2", TB_CALIBRATED, input);
  guint n_kept = 0, n_in_both = 0;

  for (guint row = 0; row < 4000; row++) {
    n_kept += !tb_batch_is_left_out (first, row);
    n_in_both += !tb_batch_is_left_out (first, row) && !tb_batch_is_left_out (second, row);
  }
  /* Four standard deviations of the binomial. */
  g_assert_cmpfloat_with_epsilon (n_kept, 1000, 110);
  g_assert_cmpfloat_with_epsilon (n_in_both, 250, 61);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tb_test_add_for_both ("/reducing/project", test_project);
  tb_test_add_for_both ("/reducing/selection-marks-unsure-rows", test_selection_marks_unsure_rows);
  g_test_add_func ("/reducing/unsure-rows-widen-other-aggregates",
                   test_unsure_rows_widen_other_aggregates);
  g_test_add_func ("/reducing/selection-against-another-channel",
                   test_selection_against_another_channel);
  g_test_add_func ("/reducing/group-with-no-kept-row", test_group_with_no_kept_row);
  g_test_add_func ("/reducing/unsure-rows-are-flagged-in-csv", test_unsure_rows_are_flagged_in_csv);
  g_test_add_func ("/reducing/paper-adds-the-error-of-the-mean",
                   test_paper_adds_the_error_of_the_mean);
  g_test_add_func ("/reducing/paper-shifts-correlated-quality",
                   test_paper_shifts_correlated_quality);
  tb_test_add_for_both ("/reducing/mean-and-total-of-a-sample", test_mean_and_total_of_a_sample);
  g_test_add_func ("/reducing/sample-is-seeded-and-has-its-rate",
                   test_sample_is_seeded_and_has_its_rate);
  return g_test_run ();
}
