/* One run of an experiment: on one signal, with one bias and one window size. */
#pragma once

#include "document/evaluation/experiments.h"

typedef enum {
  TB_SIGNAL_CONSTANT,
  TB_SIGNAL_RAMP,
  TB_SIGNAL_SINE,
  TB_SIGNAL_STEP,
  TB_N_SIGNALS,
} TbSignal;

/* Untranslated. */
extern const char *const tb_signal_names[TB_N_SIGNALS];
extern const char *const tb_experiment_kind_titles[TB_N_EXPERIMENT_KINDS];
extern const char *const tb_experiment_kind_names[TB_N_EXPERIMENT_KINDS];

typedef struct {
  const TbExperiment *experiment;
  TbExperimentKind kind;
  TbSignal signal;
  gboolean has_bias;
  guint window;
  TbEvaluation *evaluation; /* with one finding; NULL until it has run */
} TbTrial;

/* The TbTrial of the experiments whose names match @pattern, which may have * and ?. Those of one
 * experiment follow each other. */
GArray *tb_trials_new (const char *pattern, GError **error);

/* The end of the trials that share their experiment with that at @first. */
guint tb_trials_find_end (const GArray *trials, guint first);

TbGraph *tb_trial_graph_new (const TbTrial *trial, GError **error);

/* @options are as for tb_evaluate(), but the experiment picks the node and the channel. */
gboolean tb_trial_run (TbTrial *trial, TbEvaluationOptions options, GError **error);

static inline const TbScores *
tb_trial_get_scores (const TbTrial *trial, TbPropagation mode)
{
  return &((const TbFinding *) trial->evaluation->findings->pdata[0])->modes[mode];
}
