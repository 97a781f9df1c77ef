/* The carrier for a short kernel: a cell that is a weighted sum of neighbouring cells of one
 * channel. It costs one step per weight. */
#pragma once

#include "core/blend.h"
#include "core/quality.h"

typedef struct {
  const TbChannel *channel; /* every weighted cell has a value */
  const TbColumn *time;
  guint first, count;
  const double *weights;
  double gain;    /* their sum, without its rounding: at 0, an offset cancels exactly */
  double overlap; /* m: how many results share an input */
  double outlay;  /* G: the total |weight| that one input gives out, over all results */
} TbKernel;

/* Appends the weighted sum, with its bands, age, added dimensions and annotations. It stands in
 * for the cell @like, whose state, completeness, volume and window size it keeps. All three
 * channels have the same lanes. A sum that overflows is missing.
 *
 * Returns √(Σh²Q), the random error before it is limited to Σ|h|ε. */
double tb_kernel_append (const TbKernel *kernel, TbPropagation propagation, TbReading like,
                         TbChannel *result);
