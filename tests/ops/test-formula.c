#include "support/harness.h"

#define X                                                                                          \
  {                                                                                                \
    "x", "10", 0.1, 0.3                                                                            \
  }
#define Y                                                                                          \
  {                                                                                                \
    "y", "5", 0.2, 0.4                                                                             \
  }

static TbBatch *
compute (const char *expression, TbPropagation propagation, const TbBatch *input)
{
  g_autofree char *parameters = g_strdup_printf ("'name': 'r', 'expression': '%s'", expression);

  return TB_APPLY ("formula", parameters, propagation, input);
}

/* @expected is the value, the accuracy and the confidence of the one row. */
static void
check (const char *expression, TbPropagation propagation, const TbBatch *input,
       const char *expected)
{
  g_autoptr (TbBatch) output = compute (expression, propagation, input);
  const TbChannel *result = tb_test_get_channel (output, "r");
  const double numbers[] = { tb_channel_number (result, TB_LANE_VALUE, 0),
                             tb_channel_number (result, TB_LANE_ACCURACY, 0),
                             tb_channel_number (result, TB_LANE_CONFIDENCE, 0) };

  tb_test_check_numbers (expression, numbers, 3, expected);
}

static void
test_sums (TbPropagation propagation)
{
  g_autoptr (TbBatch) apart = TB_ROWS (NULL, X, Y);
  g_autoptr (TbBatch) one_sensor =
      TB_ROWS (NULL, X, { "y", "5", 0.2, 0.4, "x" }, { "z", "1", 0, 2.4 });

  check ("x + y", propagation, apart, "15 0.3 0.5");
  check ("x - y", propagation, apart, "5 0.3 0.5");
  check ("-2 * x / 4", propagation, apart, "-5 0.05 0.15");
  check ("x - y", propagation, one_sensor, "5 0.3 0.7");
  check ("x + z + y", propagation, one_sensor, "16 0.3 2.5");
}

static void
test_an_input_cancels_itself (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, X, Y, { "u", "1", 0, NAN });

  check ("x - x", propagation, input, "0 0 0");
  check ("x / x", propagation, input, "1 0 0");
  check ("(x + y) - x", propagation, input, "5 0.2 0.4");
  check ("u - u", propagation, input, "0 0 0");
  check ("u + x", propagation, input, "11 0.1 ?");
  check ("sqrt (u) * x", propagation, input, "10 0.1 ?");
}

static void
test_product_and_quotient (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, X, Y);

  check ("x * y", propagation, input,
         propagation == TB_PAPER ? "50 2.5 4.272002" : "50 2.52 4.370727");
  check ("x / y", propagation, input,
         propagation == TB_PAPER ? "2 0.1 0.170880" : "2 0.104167 0.203076");
  /* 10.1² − 10² and 10.4² − 10.1² */
  check ("x * x", propagation, input, propagation == TB_PAPER ? "100 2 6" : "100 2.01 6.15");
  check ("x ^ 2", propagation, input, propagation == TB_PAPER ? "100 2 6" : "100 2.01 6.15");
}

static void
test_functions (TbPropagation propagation)
{
  g_autoptr (TbBatch) input =
      TB_ROWS (NULL, { "x", "4", 0.1, 0.3 }, { "zero", "0", 0.25, 0.75 }, { "wide", "0", 0, 2 });

  check ("sqrt (x)", propagation, input,
         propagation == TB_PAPER ? "2 0.025 0.075" : "2 0.025158 0.077475");
  if (propagation == TB_PAPER)
    return;
  /* The domain ends at 0; a square has no slope there; the sine turns within the band. */
  check ("sqrt (zero)", propagation, input, "0 0.5 0.5");
  check ("zero ^ 2", propagation, input, "0 0.0625 0.9375");
  check ("sin (wide)", propagation, input, "0 0 1");
}

static void
test_no_plausible_number_near_a_pole (TbPropagation propagation)
{
  g_autoptr (TbBatch) input =
      TB_ROWS (NULL, X, { "near", "0.5", 0.1, 0.45 }, { "nearer", "0.1", 0.2, 0 }, { "zero", "0" });

  check ("x / near", propagation, input, "20 _ inf");
  check ("x / nearer", propagation, input, "100 inf inf");
  check ("near ^ -1", propagation, input, "2 _ inf");
  check ("ln (near)", propagation, input, "-0.693147 _ inf");
  check ("tan (near + 0.6)", propagation, input, "1.964760 _ inf");
  check ("atan (x / nearer) + 1", propagation, input, "2.560797 inf inf");
  check ("x / zero", propagation, input, "? _ _");
  check ("1 / (x / zero)", propagation, input, "? _ _");
  check ("sqrt (-x)", propagation, input, "? _ _");
}

static void
test_comparison_is_unsure_within_the_bands (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, X, Y);

  check ("x > 9.5", propagation, input, "1 0 0");
  check ("x > 9.7", propagation, input, "1 0 1");
  check ("x < y + 4.1", propagation, input, "0 0 1");
  check ("x < y + 3.9", propagation, input, "0 0 0");
  check ("x > 9.7 and y > 100", propagation, input, "0 0 0");
  check ("x > 9.7 and y < 100", propagation, input, "1 0 1");
  check ("x > 9.7 or y < 100", propagation, input, "1 0 0");
}

/* Without noise the accuracy is a hard bound: no truth within the inputs' bounds may leave it. */
static void
test_accuracy_bounds_every_truth (void)
{
  const char *expressions[] = { "x * y - x",
                                "abs (x) - x",
                                "x / (y + 5) * x",
                                "sin (3 * x) + cos (x * y)",
                                "max (x, y) - min (x, 1)",
                                "exp (x) - x ^ 3",
                                "sqrt (abs (x * y))" };
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  g_autoptr (TbBatch) readings = TB_ROWS (NULL, { "x", "0*1000", 0.5 }, { "y", "0*1000", 0.3 });
  g_autoptr (TbBatch) truths = tb_batch_dup (readings);

  for (guint i = 0; i < 2000; i++) {
    const double reading = g_rand_double_range (random, -2, 2);
    const double error = fmax (-1, fmin (g_rand_double_range (random, -2, 2), 1)) *
                         tb_channel_number (&readings->channels[i % 2], TB_LANE_ACCURACY, 0);

    tb_channel_put_number (&readings->channels[i % 2], TB_LANE_VALUE, i / 2, reading);
    tb_channel_put_number (&truths->channels[i % 2], TB_LANE_VALUE, i / 2, reading + error);
  }
  for (guint i = 0; i < G_N_ELEMENTS (expressions); i++) {
    g_autoptr (TbBatch) result = compute (expressions[i], TB_CALIBRATED, readings);
    g_autoptr (TbBatch) truth = compute (expressions[i], TB_PROPAGATION_OFF, truths);

    for (guint row = 0; row < 1000; row++)
      g_assert_cmpfloat (fabs (tb_channel_number (&result->channels[2], TB_LANE_VALUE, row) -
                               tb_channel_number (&truth->channels[2], TB_LANE_VALUE, row)),
                         <=,
                         tb_channel_number (&result->channels[2], TB_LANE_ACCURACY, row) + 1e-12);
  }
}

static void
test_completeness_is_the_mean_and_volume_the_sum (TbPropagation propagation)
{
  g_autoptr (TbBatch) input =
      TB_ROWS (NULL, { "x", "1 ? ? 4 5" }, { "y", "1 1 ? _ 1", .interval = -1 });
  g_autoptr (TbBatch) output = compute ("x - y", propagation, input);

  tb_assert_cells (output, "r", "m??_m");
  tb_assert_lane (output, "r", COMPLETENESS, "1 0.5 0 _ 1");
  tb_assert_lane (output, "r", VOLUME, "2 _ _ _ 2");
  tb_assert_lane (output, "x", VALUE, "1 ? ? 4 5");
}

static void
test_keeps_the_windows_of_its_first_input (void)
{
  g_autoptr (TbOutcome) outcome =
      tb_test_run (TB_CALIBRATED, 0,
                   "{'id': 's', 'op': 'rows', 'times': '0 1 2 4 5 6', 'x': '1*6', 'y': '2*6', "
                   "'window': 3, 'sensors': {'y': {'window': 5}}},"
                   "{'id': 'f', 'op': 'formula', 'in': ['s'], 'name': 'r', 'expression': 'y - x'}");

  tb_assert_windows (tb_outcome_get_rows (outcome, "f"), "r", TB_CALIBRATED, n_expected, "5 2");
  tb_assert_windows (tb_outcome_get_rows (outcome, "f"), "r", TB_CALIBRATED, completeness, "0.8 1");
}

static void
test_replaces_a_channel_of_its_name (void)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, X, Y);
  g_autoptr (TbBatch) output = TB_APPLY (
      "formula", "'name': 'x', 'expression': 'x * 2', 'unit': 'psi'", TB_CALIBRATED, input);

  g_assert_cmpuint (tb_batch_count_channels (output), ==, 2);
  g_assert_cmpstr (output->channels[0].info->unit, ==, "psi");
  tb_assert_lane (output, "x", VALUE, "20");
}

static void
test_messages (void)
{
  g_autoptr (TbOutcome) outcome = tb_test_run (
      TB_CALIBRATED, 0,
      "{'id': 's', 'op': 'rows', 'x': '1 2', 'y': '0 1', 'sensors': {'x': {'unit': 'bar'}, 'y': "
      "{'unit': 'K'}}},"
      "{'id': 'f', 'op': 'formula', 'in': ['s'], 'name': 'r', 'expression': '(x + y) / y'}");

  tb_assert_mentions (outcome->warnings->str,
                      "node “f”: the expression adds or compares unlike units, bar and K");
  tb_assert_mentions (outcome->warnings->str, "division by zero");
  tb_assert_fails ("{'id': 's', 'op': 'rows', 'x': '1'}, {'id': 'f', 'op': 'formula', 'in': ['s'], "
                   "'name': 'r', 'expression': 'x - p3'}",
                   "node “f”: unknown channel “p3”. Known: x.");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tb_test_add_for_both ("/formula/sums", test_sums);
  tb_test_add_for_both ("/formula/an-input-cancels-itself", test_an_input_cancels_itself);
  tb_test_add_for_both ("/formula/product-and-quotient", test_product_and_quotient);
  tb_test_add_for_both ("/formula/functions", test_functions);
  tb_test_add_for_both ("/formula/no-plausible-number-near-a-pole",
                        test_no_plausible_number_near_a_pole);
  tb_test_add_for_both ("/formula/comparison-is-unsure-within-the-bands",
                        test_comparison_is_unsure_within_the_bands);
  g_test_add_func ("/formula/accuracy-bounds-every-truth", test_accuracy_bounds_every_truth);
  tb_test_add_for_both ("/formula/completeness-is-the-mean-and-volume-the-sum",
                        test_completeness_is_the_mean_and_volume_the_sum);
  g_test_add_func ("/formula/keeps-the-windows-of-its-first-input",
                   test_keeps_the_windows_of_its_first_input);
  g_test_add_func ("/formula/replaces-a-channel-of-its-name", test_replaces_a_channel_of_its_name);
  g_test_add_func ("/formula/messages", test_messages);
  return g_test_run ();
}
