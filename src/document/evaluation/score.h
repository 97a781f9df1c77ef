/* Holds one channel's bands against its true values. */
#pragma once

#include "core/batch.h"
#include "core/quality.h"

/* The figures are of the values with a finite band only, and NaN where they are not defined. */
typedef struct {
  guint n_judged;
  guint n_unknown, n_unbounded;
  double coverage; /* the share whose band holds the truth */
  double width;    /* the mean band, over the narrowest constant one that would keep the promise */
  double rel_dev;  /* Klein and Lehner's: (mean error − mean band) / mean error */
} TbScore;

typedef struct {
  TbScore rows;    /* each value with its own band */
  TbScore windows; /* each value with its window's, as it is drawn and written */
  guint
      n_without_truth; /* values where the true stream has none, such as a falsely selected group */
  double window_size;  /* the mean */
} TbScores;

/* Rows are paired by time and key. Those of @rows that are left out or have no value claim nothing.
 */
TbScores tb_score_channel (const TbBatch *rows, guint channel_index, const TbBatch *truth,
                           TbPropagation propagation, double probability);
