#include "document/evaluation/json.h"

#include <glib/gi18n.h>

#include "formats/json-writer.h"

static void
append_key (GString *out, const char *key)
{
  g_string_append_printf (out, "%s\"%s\": ", out->str[out->len - 1] == '{' ? "" : ", ", key);
}

static void
append_text (GString *out, const char *key, const char *text)
{
  append_key (out, key);
  tb_json_append_string (out, text);
}

static void
append_number (GString *out, const char *key, double number)
{
  append_key (out, key);
  tb_json_append_number (out, number);
}

static void
append_boolean (GString *out, const char *key, gboolean is_true)
{
  append_key (out, key);
  g_string_append (out, is_true ? "true" : "false");
}

static void
append_score (GString *out, const char *key, const TbScore *score)
{
  append_key (out, key);
  g_string_append_c (out, '{');
  append_number (out, "coverage", score->coverage);
  append_number (out, "width", score->width);
  append_number (out, "rel_dev", score->rel_dev);
  append_number (out, "judged", score->n_judged);
  append_number (out, "unknown", score->n_unknown);
  append_number (out, "unbounded", score->n_unbounded);
  g_string_append_c (out, '}');
}

static void
append_finding (GString *out, const TbFinding *finding)
{
  append_text (out, "node", finding->node_id);
  append_text (out, "channel", finding->channel);
  append_boolean (out, "truth_interpolated", finding->is_truth_interpolated);
  for (guint mode = 0; mode < TB_N_EVALUATED_MODES; mode++) {
    const TbScores *scores = &finding->modes[mode];

    append_key (out, tb_propagation_names[mode]);
    g_string_append_c (out, '{');
    append_score (out, "rows", &scores->rows);
    append_score (out, "windows", &scores->windows);
    append_number (out, "without_truth", scores->n_without_truth);
    append_number (out, "window_size", scores->window_size);
    g_string_append_c (out, '}');
  }
}

static void
append_warnings (GString *out, const GPtrArray *warnings)
{
  append_key (out, "warnings");
  g_string_append_c (out, '[');
  for (guint i = 0; i < warnings->len; i++) {
    g_string_append (out, i > 0 ? ", " : "");
    tb_json_append_string (out, warnings->pdata[i]);
  }
  g_string_append_c (out, ']');
}

static void
begin_result (GString *out, guint index)
{
  g_string_append (out, index > 0 ? ",\n  {" : "\n  {");
}

char *
tb_trials_dup_json (const GArray *trials, gboolean is_complete)
{
  GString *out = g_string_new ("{");

  append_number (out, "probability", TB_DEFAULT_PROBABILITY);
  append_boolean (out, "complete", is_complete);
  g_string_append (out, ", \"results\": [");
  for (guint i = 0; i < trials->len; i++) {
    const TbTrial *trial = &g_array_index (trials, TbTrial, i);

    begin_result (out, i);
    append_text (out, "experiment", trial->experiment->name);
    append_text (out, "title", _ (trial->experiment->title));
    append_text (out, "kind", tb_experiment_kind_names[trial->kind]);
    append_text (out, "signal", tb_signal_names[trial->signal]);
    append_boolean (out, "biased", trial->has_bias);
    append_number (out, "window", trial->window);
    append_finding (out, trial->evaluation->findings->pdata[0]);
    append_warnings (out, trial->evaluation->warnings);
    g_string_append_c (out, '}');
  }
  return g_string_free (g_string_append (out, "\n]}\n"), FALSE);
}

char *
tb_evaluation_dup_json (const TbEvaluation *evaluation, double probability)
{
  GString *out = g_string_new ("{");

  append_number (out, "probability", probability);
  append_warnings (out, evaluation->warnings);
  g_string_append (out, ", \"results\": [");
  for (guint i = 0; i < evaluation->findings->len; i++) {
    begin_result (out, i);
    append_finding (out, evaluation->findings->pdata[i]);
    g_string_append_c (out, '}');
  }
  return g_string_free (g_string_append (out, "\n]}\n"), FALSE);
}
