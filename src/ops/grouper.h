/* Cuts a stream into groups, by rows or by time, and summarises each into a row. */
#pragma once

#include "ops/summary.h"

/* A sliding window or a slope keeps its rows, up to this many. */
#define TB_MAX_KEPT_ROWS (1 << 24)

typedef struct TbGrouper TbGrouper;

/* @length and @step are both numbers of rows, or neither is. */
TbGrouper *tb_grouper_new (const TbSummary *summary, TbLength length, TbLength step);
void tb_grouper_free (TbGrouper *grouper);

/* Each call may add to the channels and text columns of the one before. @channels has the input's
 * index for each channel of @output. */
void tb_grouper_configure (TbGrouper *grouper, const TbSchema *input, const TbSchema *output,
                           const GArray *channels);

/* Both append the groups that are complete to @output, and set its watermark. */
gboolean tb_grouper_push (TbGrouper *grouper, const TbBatch *batch, TbBatch *output,
                          GError **error);
void tb_grouper_finish (TbGrouper *grouper, TbBatch *output);
