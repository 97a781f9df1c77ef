/* The last step of every operator that leaves rows out. Under `calibrated` the kept rows are
 * unchanged, and a later aggregate accounts for the others. Under `paper` they wait for their
 * window, and take on the error of its mean (Theorem 4) and the shift in its quality (Theorem 5).
 */
#pragma once

#include "core/operator.h"

typedef struct TbThinning TbThinning;

/* @attribute is the channel that rows are selected by, or -1 if they go by chance. */
TbThinning *tb_thinning_new (TbNode *node, int attribute);
void tb_thinning_free (TbThinning *thinning);

/* The output's schema. Every channel is a new one, since it has other rows than the input's. */
TbSchema *tb_thinning_describe (const TbSchema *input);

/* Emits the rows of @batch, under the node's schema, with @selection in place of their own. */
void tb_thinning_push (TbThinning *thinning, const TbBatch *batch, const TbColumn *selection);
void tb_thinning_finish (TbThinning *thinning);

/* Theorem 5: a quality figure that correlates with an attribute whose mean the selection moves. */
double tb_shift_quality (double quality, double correlation, double mean_before, double mean_after);
