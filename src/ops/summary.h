/* What `aggregate` makes of one channel's cells in one group. */
#pragma once

#include "core/accumulator.h"
#include "core/operator.h"

typedef enum {
  TB_FUNCTION_MEAN,
  TB_FUNCTION_SUM,
  TB_FUNCTION_SLOPE,
} TbSummaryFunction;

extern const char *const tb_summary_function_names[];

typedef struct {
  TbSummaryFunction function;
  const TbQuality *quality;
  gint64 per_ns;
  double overlap; /* how many groups share a row */
  double min_completeness;
} TbSummary;

/* One group of one channel. */
typedef struct {
  gint64 start_ns, end_ns;
  gint64 interval_ns;     /* the channel's */
  double n_before;        /* readings lost before its first cell, */
  double n_after;         /* and after its last */
  double share_of_length; /* below 1 for a last group of rows that is cut short */
  gboolean is_expected;   /* even without a cell, it should have had readings */
} TbGroup;

gboolean tb_summary_needs_rows (const TbSummary *summary);
TbChannelInfo *tb_summary_describe (const TbSummary *summary, const TbChannelInfo *input);

/* Appends the group's cell. */
void tb_summary_emit (const TbSummary *summary, TbAccumulator *accumulator, const TbGroup *group,
                      TbChannel *result);
