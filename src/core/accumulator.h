/* The carrier for merging rows: add them, remove the oldest, and emit a cell whose quality follows
 * from linear weights. Each row costs the same however long the window is. */
#pragma once

#include "core/quality.h"
#include "core/sums.h"

typedef struct TbAccumulator TbAccumulator;

/* Rows are kept only with @keeps_rows, which removing some and tilted weights both need. */
TbAccumulator *tb_accumulator_new (const TbChannelInfo *info, TbPropagation propagation,
                                   gboolean keeps_rows);
void tb_accumulator_free (TbAccumulator *accumulator);

void tb_accumulator_add (TbAccumulator *accumulator, const TbChannel *channel, const TbColumn *time,
                         guint first, guint count);
void tb_accumulator_remove (TbAccumulator *accumulator, guint count);

void tb_accumulator_remove_all (TbAccumulator *accumulator);
guint tb_accumulator_count_rows (const TbAccumulator *accumulator);

/* Of the values held. What needs more of them than there are is NaN. */
typedef struct {
  const TbSums *sums; /* lent until the accumulator changes */
  double sum, mean;
  double variance;
  double
      resultant; /* for directions: the length of their mean vector, which gives the mean; else 1 */

  double slope;        /* of the least-squares line, per second */
  double time_spread;  /* Σ(t − t̄)², in seconds squared */
  gint64 mean_time_ns; /* t̄ */
} TbStatistics;

TbStatistics tb_accumulator_get_statistics (TbAccumulator *accumulator);

/* Each value weighs 1 / @divisor; when tilted, (t − t̄) / @divisor, with t in seconds. */
typedef struct {
  gboolean is_tilted;
  double divisor;
  double overlap; /* how many results share an input */
} TbWeights;

/* Appends a measured cell with @value and the quality of the weighted sum. Its completeness and
 * window size are the caller's to set. There must be a value. */
void tb_accumulator_emit (TbAccumulator *accumulator, TbWeights weights, double value,
                          gint64 time_ns, TbChannel *result);
