#include "document/evaluation/trial.h"

#include <glib/gi18n.h>

#include "document/operators.h"
#include "formats/graph-file.h"

#define USUAL_WINDOW 20

const char *const tb_signal_names[TB_N_SIGNALS] = { N_ ("constant"), N_ ("ramp"), N_ ("sine"),
                                                    N_ ("step") };
const char *const tb_experiment_kind_names[TB_N_EXPERIMENT_KINDS] = { "operator", "chain", "window",
                                                                      "assumption" };
const char *const tb_experiment_kind_titles[TB_N_EXPERIMENT_KINDS] = {
  N_ ("Operators"),
  N_ ("Chains that correlate errors"),
  N_ ("Window sizes"),
  N_ ("Broken assumptions"),
};

/* The noise is 1, and rows are 1 s apart. The periods are prime, so that no group is in step. */
static const char *const signal_fields[TB_N_SIGNALS] = {
  "'slope': 0",
  "'slope': 0.1",
  "'amplitude': 20, 'period': 499",
  "'step': 20, 'step_every': 499",
};

static const guint window_sizes[] = { 2, 5, 20, 100, 500 };

static void
trial_clear (gpointer data)
{
  tb_evaluation_free (((TbTrial *) data)->evaluation);
}

static void
add_trials (GArray *trials, const TbExperiment *experiment, TbExperimentKind kind)
{
  TbTrial trial = { experiment, kind, TB_SIGNAL_SINE, .window = USUAL_WINDOW };

  if (kind == TB_EXPERIMENT_ASSUMPTION) {
    g_array_append_val (trials, trial);
    return;
  }
  for (guint bias = 0; bias <= 1; bias++) {
    trial.has_bias = bias > 0;
    for (guint i = 0; kind == TB_EXPERIMENT_WINDOW && i < G_N_ELEMENTS (window_sizes); i++) {
      trial.window = window_sizes[i];
      g_array_append_val (trials, trial);
    }
    for (guint i = 0; kind != TB_EXPERIMENT_WINDOW && i < TB_N_SIGNALS; i++) {
      trial.signal = (TbSignal) i;
      g_array_append_val (trials, trial);
    }
  }
}

GArray *
tb_trials_new (const char *pattern, GError **error)
{
  g_autoptr (GArray) trials = g_array_new (FALSE, FALSE, sizeof (TbTrial));
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autofree char *suggestion = NULL;

  g_array_set_clear_func (trials, trial_clear);
  for (TbExperimentKind kind = 0; kind < TB_N_EXPERIMENT_KINDS; kind++) {
    for (const TbExperiment *experiment = tb_experiments[kind]; experiment->name; experiment++) {
      g_ptr_array_add (names, (gpointer) experiment->name);
      if (g_pattern_match_simple (pattern, experiment->name))
        add_trials (trials, experiment, kind);
    }
  }
  if (trials->len > 0)
    return g_steal_pointer (&trials);
  suggestion = tb_dup_suggestion (pattern, (const char *const *) names->pdata);
  tb_fail (error, TB_ERROR_INPUT, _ ("unknown experiment “%s”. %s"), pattern, suggestion);
  return NULL;
}

guint
tb_trials_find_end (const GArray *trials, guint first)
{
  const TbTrial *all = (const TbTrial *) trials->data;
  guint end = first;

  while (end < trials->len && all[end].experiment == all[first].experiment)
    end++;
  return end;
}

static void
replace_with_number (GString *text, const char *placeholder, guint number)
{
  g_autofree char *digits = g_strdup_printf ("%u", number);

  g_string_replace (text, placeholder, digits, 0);
}

static void
wire_in_order (TbGraph *graph)
{
  for (guint i = 1; i < graph->nodes->len; i++) {
    TbGraphNode *node = graph->nodes->pdata[i];
    const TbGraphNode *previous = graph->nodes->pdata[i - 1];

    if (node->op->min_inputs > 0 && !node->inputs[0]) {
      g_strfreev (node->inputs);
      node->inputs = g_strdupv ((char *[]){ previous->id, NULL });
    }
  }
}

TbGraph *
tb_trial_graph_new (const TbTrial *trial, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  TbGraph *graph;

  g_string_printf (text, "{'trueband': %d, 'nodes': [%s]}", TB_GRAPH_FILE_VERSION,
                   trial->experiment->nodes);
  g_string_replace (text, "$signal", signal_fields[trial->signal], 0);
  replace_with_number (text, "$bias", trial->has_bias);
  replace_with_number (text, "$window", trial->window);
  replace_with_number (text, "$rows",
                       (guint) (trial->experiment->rows_per_result * TB_RESULTS_PER_TRIAL));
  /* Trials that shared their noise would share their luck too. */
  replace_with_number (text, "$seed", g_str_hash (trial->experiment->name) / 2 + trial->signal);
  g_strdelimit (text->str, "'", '"');

  graph = tb_graph_file_parse (text->str, text->len, trial->experiment->name,
                               tb_operators_get_registry (), error);
  if (graph)
    wire_in_order (graph);
  return graph;
}

gboolean
tb_trial_run (TbTrial *trial, TbEvaluationOptions options, GError **error)
{
  g_autoptr (TbGraph) graph = tb_trial_graph_new (trial, error);
  g_autoptr (TbEvaluation) evaluation = NULL;

  if (!graph)
    return FALSE;
  options.node_id = ((TbGraphNode *) graph->nodes->pdata[graph->nodes->len - 1])->id;
  options.channel = trial->experiment->channel ? trial->experiment->channel : "x";
  evaluation = tb_evaluate (graph, &options, error);
  if (evaluation && evaluation->findings->len == 1) {
    trial->evaluation = g_steal_pointer (&evaluation);
    return TRUE;
  }
  if (evaluation)
    tb_fail (error, TB_ERROR_GRAPH, _ ("its last node has no channel “%s”"), options.channel);
  g_prefix_error (error, "%s: ", trial->experiment->name);
  return FALSE;
}
