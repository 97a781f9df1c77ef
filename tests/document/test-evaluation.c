#include "document/evaluation/trial.h"
#include "support/harness.h"

#define MAX_WIDTH 1.3
/* Values without a finite band must not be what makes a coverage look good. */
#define MAX_SHARE_APART 0.02

static const char *const tight_experiments[] = {
  "raw",         "declared",           "subtract", "join",         "mean",
  "mean-moving", "mean-of-difference", "slope",    "slope-moving", NULL,
};

/* A sanitizer changes no figure and is several times slower, so there the signals take turns. */
static gboolean
is_tried (const TbTrial *trial)
{
#ifdef __SANITIZE_ADDRESS__
  if (trial->signal != g_str_hash (trial->experiment->name) % TB_N_SIGNALS)
    return FALSE;
#endif
  return !trial->has_bias;
}

static void
test_promise (gconstpointer name)
{
  g_autoptr (GArray) trials = tb_trials_new (name, NULL);

  for (guint i = 0; i < trials->len; i++) {
    TbTrial *trial = &g_array_index (trials, TbTrial, i);
    g_autoptr (GError) error = NULL;
    const TbScore *score;

    if (!is_tried (trial))
      continue;
    g_test_message ("on the %s signal", tb_signal_names[trial->signal]);
    tb_trial_run (trial, (TbEvaluationOptions){ .skips_paper = TRUE }, &error);
    g_assert_no_error (error);
    score = &tb_trial_get_scores (trial, TB_CALIBRATED)->rows;
    g_assert_cmpfloat (score->coverage, >=, TB_LEAST_COVERAGE);
    g_assert_cmpfloat (score->n_unknown + score->n_unbounded, <=,
                       MAX_SHARE_APART * score->n_judged);
    if (trial->signal != TB_SIGNAL_STEP && g_strv_contains (tight_experiments, name))
      g_assert_cmpfloat (score->width, <=, MAX_WIDTH);
  }
}

/* The experiment must set the very lag that the warning offers. */
static void
test_offered_lag (gconstpointer pattern)
{
  g_autoptr (GArray) trials = tb_trials_new (pattern, NULL);
  TbTrial *plain = &g_array_index (trials, TbTrial, 0), *mended = plain + 1;
  const guint64 lag = g_ascii_strtoull (
      strrchr (strstr (mended->experiment->nodes, "'noise_lag'"), ':') + 1, NULL, 10);
  g_autofree char *offer = g_strdup_printf ("“noise_lag” to %u ", (guint) lag);

  g_assert_true (tb_trial_run (plain, (TbEvaluationOptions){ .skips_paper = TRUE }, NULL));
  g_assert_true (tb_trial_run (mended, (TbEvaluationOptions){ .skips_paper = TRUE }, NULL));
  g_assert_cmpuint (plain->evaluation->warnings->len, ==, 1);
  tb_assert_mentions (plain->evaluation->warnings->pdata[0], offer);
  g_assert_cmpfloat (tb_trial_get_scores (plain, TB_CALIBRATED)->rows.coverage, <,
                     TB_LEAST_COVERAGE);
  g_assert_cmpfloat (tb_trial_get_scores (mended, TB_CALIBRATED)->rows.coverage, >=,
                     TB_LEAST_COVERAGE);
}

/* Of the channel x of the node `last`. */
static TbFinding
evaluate (const char *source, const char *nodes)
{
  g_autofree char *text = g_strdup_printf ("{'id': 's', 'op': 'simulate', %s}, %s", source, nodes);
  g_autoptr (GError) error = NULL;
  g_autoptr (TbGraph) graph = tb_test_graph_new (TB_CALIBRATED, text, &error);
  g_autoptr (TbEvaluation) evaluation = NULL;
  TbFinding finding;

  g_assert_no_error (error);
  evaluation = tb_evaluate (graph, &(TbEvaluationOptions){ "last", "x" }, &error);
  g_assert_no_error (error);
  finding = *(TbFinding *) evaluation->findings->pdata[0];
  finding.node_id = finding.channel = NULL;
  return finding;
}

static TbScore
score_rows (const char *source, const char *nodes)
{
  return evaluate (source, nodes).modes[TB_CALIBRATED].rows;
}

#define LAST(op, parameters) "{'id': 'last', 'op': '" op "', 'in': ['s'], " parameters "}"
#define UNCHANGED LAST ("project", "'channels': ['x']")
#define EXACT_SENSOR "'sensors': {'x': {'noise': 0}}"

/* The errors are 0, 1, … 99, and the band is 49.5. */
static void
test_figures (void)
{
  const TbScore score = score_rows ("'duration': 100, 'signals': {'x': {'drift': 1}}, "
                                    "'sensors': {'x': {'noise': 0, 'accuracy': 49.5}}",
                                    UNCHANGED);

  g_assert_cmpuint (score.n_judged, ==, 100);
  g_assert_cmpfloat (score.coverage, ==, 0.5);
  g_assert_cmpfloat (score.width, ==, 49.5 / 98);
  g_assert_cmpfloat (score.rel_dev, ==, 0);
}

static void
test_open_bands_are_not_covered (void)
{
  const TbScore score = score_rows ("'duration': 50, 'signals': {'x': {'level': 1, 'bias': 1}}, "
                                    "'sensors': {'x': {'noise': 0, 'accuracy': 3}}",
                                    LAST ("formula", "'name': 'x', 'expression': '1 / x'"));

  g_assert_cmpuint (score.n_unbounded, ==, 50);
  g_assert_true (isnan (score.coverage));
}

/* The readings are exact, so only a truth that differs from the plain run leaves an error. */
static void
test_truth_between_rows (void)
{
#define WAVE "'duration': 200, 'signals': {'x': {'amplitude': 1, 'period': 7}}, " EXACT_SENSOR
  const TbFinding late = evaluate (
      WAVE, "{'id': 'm', 'op': 'aggregate', 'in': ['s'], 'function': 'mean', 'length': 2},"
            "{'id': 'last', 'op': 'resample', 'in': ['m'], 'interval': 1}");

  g_assert_true (isnan (score_rows (WAVE, UNCHANGED).width));
  g_assert_cmpfloat (score_rows (WAVE, LAST ("resample", "'interval': '400ms'")).width, >, 0);
  g_assert_cmpfloat (score_rows (WAVE, LAST ("resample", "'factor': 2")).width, >, 0);
  g_assert_false (evaluate (WAVE, LAST ("resample", "'factor': 2")).is_truth_interpolated);
  g_assert_true (late.is_truth_interpolated);
}

static void
test_truth_of_lost_rows (void)
{
#define RAMP(faults) "'duration': 400, 'signals': {'x': {'slope': 1" faults "}}, " EXACT_SENSOR
#define SAMPLED(function)                                                                          \
  "{'id': 'half', 'op': 'sample', 'in': ['s'], 'rate': 0.5}, "                                     \
  "{'id': 'last', 'op': 'aggregate', 'in': ['half'], 'length': 20, 'function': '" function "'}"

  g_assert_cmpfloat (score_rows (RAMP (""), SAMPLED ("mean")).width, >, 0);
  g_assert_cmpfloat (
      score_rows (RAMP (", 'dropout': 0.3"), LAST ("aggregate", "'length': 20, 'function': 'mean'"))
          .width,
      >, 0);
  g_assert_cmpfloat (score_rows (RAMP (", 'dropout': 0.3"), SAMPLED ("sum")).coverage, ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/evaluation/figures", test_figures);
  g_test_add_func ("/evaluation/open-bands-are-not-covered", test_open_bands_are_not_covered);
  g_test_add_func ("/evaluation/truth-between-rows", test_truth_between_rows);
  g_test_add_func ("/evaluation/truth-of-lost-rows", test_truth_of_lost_rows);
  g_test_add_data_func ("/evaluation/offered-lag/light", "smoothed-0.5*", test_offered_lag);
  g_test_add_data_func ("/evaluation/offered-lag/heavy", "smoothed-0.9*", test_offered_lag);
  for (TbExperimentKind kind = TB_EXPERIMENT_OPERATOR; kind <= TB_EXPERIMENT_CHAIN; kind++) {
    for (const TbExperiment *experiment = tb_experiments[kind]; experiment->name; experiment++) {
      g_autofree char *path = g_strconcat ("/evaluation/promise/", experiment->name, NULL);
      g_test_add_data_func (path, experiment->name, test_promise);
    }
  }
  return g_test_run ();
}
