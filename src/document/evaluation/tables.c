#include "document/evaluation/tables.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/window.h"

/* A table is an array of rows, and a row an array of cells. The first row is the heading. */
static GPtrArray *
table_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
}

static GPtrArray *
add_row (GPtrArray *table)
{
  GPtrArray *row = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (table, row);
  return row;
}

static void
add_texts (GPtrArray *row, const char *const *texts)
{
  for (; *texts; texts++)
    g_ptr_array_add (row, g_strdup (*texts));
}
#define ADD_TEXTS(row, ...) add_texts (row, (const char *[]){ __VA_ARGS__, NULL })

static void
append_table (GString *out, const GPtrArray *table)
{
  const guint n_columns = ((GPtrArray *) table->pdata[0])->len;
  g_autofree glong *widths = g_new0 (glong, n_columns);

  for (guint i = 0; i < table->len * n_columns; i++) {
    const GPtrArray *row = table->pdata[i / n_columns];
    widths[i % n_columns] =
        MAX (widths[i % n_columns], g_utf8_strlen (row->pdata[i % n_columns], -1));
  }
  for (guint i = 0; i < table->len; i++) {
    const GPtrArray *row = table->pdata[i];

    for (guint column = 0; column < n_columns; column++)
      g_string_append_printf (out, "| %s%*s ", (char *) row->pdata[column],
                              (int) (widths[column] - g_utf8_strlen (row->pdata[column], -1)), "");
    g_string_append (out, "|\n");
    for (guint column = 0; i == 0 && column < n_columns; column++) {
      g_autofree char *rule = g_strnfill (widths[column] + 2, '-');
      g_string_append_printf (out, "|%s%s", rule, column + 1 == n_columns ? "|\n" : "");
    }
  }
}

static char *
dup_figure (double figure)
{
  const int n_decimals = fabs (figure) < 10 ? 2 : fabs (figure) < 100;

  return isnan (figure) ? g_strdup ("–") : g_strdup_printf ("%.*f", n_decimals, figure);
}

/* Rounds down, so that a miss never reads as a pass. */
static char *
dup_percentage (double coverage)
{
  return isnan (coverage) ? g_strdup ("–")
                          : g_strdup_printf ("%.1f", floor (1000 * coverage + 1e-9) / 10);
}

static void
add_coverage (GPtrArray *row, double coverage)
{
  g_autofree char *percentage = dup_percentage (coverage);

  g_ptr_array_add (row, g_strconcat (percentage, coverage < TB_LEAST_COVERAGE ? " ✗" : NULL, NULL));
}

static void
add_score (GPtrArray *row, const TbScore *score)
{
  g_autofree char *coverage = dup_percentage (score->coverage);
  g_autofree char *width = dup_figure (score->width);
  g_autofree char *rel_dev = dup_figure (score->rel_dev);

  g_ptr_array_add (row, g_strjoin (" / ", coverage, width, rel_dev, NULL));
}

static guint
count_apart (const TbScores *scores)
{
  return scores->rows.n_unknown + scores->rows.n_unbounded + scores->n_without_truth;
}

static void
add_apart (GPtrArray *row, guint calibrated, guint paper)
{
  g_ptr_array_add (row, g_strdup_printf ("%u / %u", calibrated, paper));
}

static void
add_scores_heading (GPtrArray *row)
{
  ADD_TEXTS (row, _ ("Rows"), _ ("Windows"), _ ("Paper: rows"), _ ("Paper: windows"), _ ("Judged"),
             _ ("Apart"));
}

static void
add_scores (GPtrArray *row, const TbFinding *finding)
{
  const TbScores *calibrated = &finding->modes[TB_PROPAGATION_CALIBRATED];

  for (guint mode = 0; mode < TB_N_EVALUATED_MODES; mode++) {
    add_score (row, &finding->modes[mode].rows);
    add_score (row, &finding->modes[mode].windows);
  }
  g_ptr_array_add (row, g_strdup_printf ("%u", calibrated->rows.n_judged));
  add_apart (row, count_apart (calibrated), count_apart (&finding->modes[TB_PROPAGATION_PAPER]));
}

static void
append_legend (GString *out)
{
  g_string_append_printf (
      out, "\n%s\n",
      _ ("Three figures are coverage in % / width / rel_dev, under “calibrated” unless marked.\n"
         "Apart are values with an unknown or unbounded band or no truth: calibrated / paper."));
}

/* Of each figure, the one that is furthest from a true and tight band. */
static void
keep_worst (TbScore *worst, const TbScore *score)
{
  worst->coverage = fmin (worst->coverage, score->coverage);
  worst->width = fmax (worst->width, score->width);
  worst->rel_dev = fmin (worst->rel_dev, score->rel_dev);
}

static void
add_summary (GPtrArray *table, const TbTrial *trials, guint count)
{
  const TbScore none = { .coverage = NAN, .width = NAN, .rel_dev = NAN };
  TbScore rows = none, windows = none, paper = none, biased = none;
  guint n_apart[TB_N_EVALUATED_MODES] = { 0 };
  GPtrArray *row;

  if (table->len == 0)
    ADD_TEXTS (add_row (table), _ ("Experiment"), _ (tb_signal_names[0]), _ (tb_signal_names[1]),
               _ (tb_signal_names[2]), _ (tb_signal_names[3]), _ ("Biased"), _ ("Rows"),
               _ ("Windows"), _ ("Paper: windows"), _ ("Apart"));
  row = add_row (table);
  ADD_TEXTS (row, _ (trials->experiment->title));
  for (const TbTrial *trial = trials; trial < trials + count; trial++) {
    const TbScores *scores = tb_trial_get_scores (trial, TB_PROPAGATION_CALIBRATED);

    for (TbPropagation mode = 0; mode < TB_N_EVALUATED_MODES; mode++)
      n_apart[mode] = MAX (n_apart[mode], count_apart (tb_trial_get_scores (trial, mode)));
    keep_worst (trial->has_bias ? &biased : &rows, &scores->rows);
    if (trial->has_bias)
      continue;
    add_coverage (row, scores->rows.coverage);
    keep_worst (&windows, &scores->windows);
    keep_worst (&paper, &tb_trial_get_scores (trial, TB_PROPAGATION_PAPER)->windows);
  }
  add_coverage (row, biased.coverage);
  add_score (row, &rows);
  add_score (row, &windows);
  add_score (row, &paper);
  add_apart (row, n_apart[TB_PROPAGATION_CALIBRATED], n_apart[TB_PROPAGATION_PAPER]);
}

static char *
dup_condition (const TbTrial *trial)
{
  g_autofree char *size = g_strdup_printf (
      _ ("ω %u, overhead %.2f"), trial->window,
      tb_window_overhead (tb_trial_get_scores (trial, TB_PROPAGATION_CALIBRATED)->window_size));
  const char *condition =
      trial->kind == TB_EXPERIMENT_WINDOW ? size : _ (tb_signal_names[trial->signal]);

  if (trial->kind == TB_EXPERIMENT_ASSUMPTION)
    return g_strdup (trial->evaluation->warnings->len > 0 ? _ ("yes") : _ ("no"));
  return trial->has_bias ? g_strdup_printf (_ ("%s, biased"), condition) : g_strdup (condition);
}

static void
add_trial (GPtrArray *table, const TbTrial *trial, gboolean is_first)
{
  GPtrArray *row;

  if (table->len == 0) {
    ADD_TEXTS (add_row (table), _ ("Experiment"),
               trial->kind == TB_EXPERIMENT_ASSUMPTION ? _ ("Warns") : _ ("Trial"));
    add_scores_heading (table->pdata[0]);
  }
  row = add_row (table);
  ADD_TEXTS (row, is_first ? _ (trial->experiment->title) : "");
  g_ptr_array_add (row, dup_condition (trial));
  add_scores (row, trial->evaluation->findings->pdata[0]);
}

static void
append_kind (GString *out, const GArray *trials, TbExperimentKind kind, gboolean is_detailed)
{
  const gboolean is_summary = !is_detailed && kind <= TB_EXPERIMENT_CHAIN;
  g_autoptr (GPtrArray) table = table_new ();

  for (guint first = 0, end; first < trials->len; first = end) {
    const TbTrial *group = &g_array_index (trials, TbTrial, first);

    end = tb_trials_find_end (trials, first);
    if (group->kind != kind)
      continue;
    if (is_summary)
      add_summary (table, group, end - first);
    for (guint i = 0; !is_summary && i < end - first; i++)
      if (is_detailed || !group[i].has_bias)
        add_trial (table, &group[i], i == 0);
  }
  if (table->len == 0)
    return;
  g_string_append_printf (out, "%s%s\n\n", out->len > 0 ? "\n" : "",
                          _ (tb_experiment_kind_titles[kind]));
  append_table (out, table);
  if (is_summary)
    g_string_append_printf (
        out, "\n%s\n",
        _ ("Under each signal is the rows’ coverage in %, with ✗ below 98.5. The other columns\n"
           "have the worst of the four signals."));
}

char *
tb_trials_dup_tables (const GArray *trials, gboolean is_detailed)
{
  GString *out = g_string_new (NULL);

  for (TbExperimentKind kind = 0; kind < TB_N_EXPERIMENT_KINDS; kind++)
    append_kind (out, trials, kind, is_detailed);
  if (trials->len > 0)
    append_legend (out);
  return g_string_free (out, FALSE);
}

/* A name from a file must not be able to steer the terminal. */
static void
add_name (GPtrArray *row, const char *name, const char *suffix)
{
  char *text = g_strconcat (name, suffix, NULL);

  for (char *at = text; *at; at++)
    if (g_ascii_iscntrl (*at))
      *at = ' ';
  g_ptr_array_add (row, text);
}

char *
tb_evaluation_dup_table (const TbEvaluation *evaluation)
{
  GString *out = g_string_new (NULL);
  g_autoptr (GPtrArray) table = table_new ();
  gboolean has_interpolated_truth = FALSE;

  ADD_TEXTS (add_row (table), _ ("Node"), _ ("Channel"));
  add_scores_heading (table->pdata[0]);
  for (guint i = 0; i < evaluation->findings->len; i++) {
    const TbFinding *finding = evaluation->findings->pdata[i];
    GPtrArray *row = add_row (table);

    add_name (row, finding->node_id, finding->is_truth_interpolated ? " †" : "");
    add_name (row, finding->channel, "");
    add_scores (row, finding);
    has_interpolated_truth |= finding->is_truth_interpolated;
  }
  append_table (out, table);
  append_legend (out);
  if (has_interpolated_truth)
    g_string_append_printf (out, "%s\n",
                            _ ("† The truth between rows is not known here, and was interpolated "
                               "like the readings."));
  return g_string_free (out, FALSE);
}
