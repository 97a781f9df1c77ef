/* The carrier for a channel that is computed, row by row, from other channels of the same row.
 * The operator gives the values and each input's weight; all else follows here. */
#pragma once

#include "core/batch.h"
#include "core/quality.h"

typedef struct TbWeighting TbWeighting;

/* What a curved function does to the bands beyond its weights. */
typedef struct {
  TbColumn added_accuracy;
  TbColumn max_accuracy; /* a bound in its own right, which may be the tighter one */
  TbColumn confidence;   /* replaces the weighted one */
  TbColumn skew;         /* beyond that of the inputs */
} TbCurvature;

/* @inputs are channel indexes, the one whose windows are kept first. Adds what they hand down to
 * @result. */
TbWeighting *tb_weighting_new (const TbSchema *schema, const guint *inputs, guint n_inputs,
                               TbChannelInfo *result);
void tb_weighting_free (TbWeighting *weighting);

/* Adds one magnitude per input: linearly where inputs share a sensor, else in quadrature. */
double tb_weighting_combine (const TbWeighting *weighting, const double *magnitudes);

/* Completes @result, whose value lane is set. @weights has a column per input; it is not read
 * under `off`, and @curvature may be NULL. A value that is not finite becomes missing. Returns
 * how many did so although every input had a value. */
guint tb_weighting_carry (TbWeighting *weighting, const TbBatch *batch, const TbColumn *weights,
                          const TbCurvature *curvature, TbPropagation propagation,
                          TbChannel *result);

/* A product in which zero wins, so that an unknown or unbounded band of no weight has no effect. */
static inline double
tb_weigh (double a, double b)
{
  return a == 0 || b == 0 ? 0 : a * b;
}
