/* An evaluation's results as text. The tables are aligned, and are also Markdown. */
#pragma once

#include "document/evaluation/trial.h"

/* Every trial must have run. @is_detailed gives each its own line; otherwise an operator or a chain
 * has one for all of its trials, and window sizes are shown without bias only. */
char *tb_trials_dup_tables (const GArray *trials, gboolean is_detailed);

char *tb_evaluation_dup_table (const TbEvaluation *evaluation);
