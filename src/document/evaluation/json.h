/* An evaluation's results as JSON, with every figure. */
#pragma once

#include "document/evaluation/trial.h"

/* Every trial must have run. @is_complete is FALSE if others were to follow. */
char *tb_trials_dup_json (const GArray *trials, gboolean is_complete);

char *tb_evaluation_dup_json (const TbEvaluation *evaluation, double probability);
