/* How a graph propagates quality, and the quantiles that its probability implies. */
#pragma once

#include <glib.h>

typedef enum {
  TB_PROPAGATION_CALIBRATED,
  TB_PROPAGATION_PAPER,
  TB_PROPAGATION_OFF,
} TbPropagation;

/* By TbPropagation, as written in a graph file; NULL-terminated. */
extern const char *const tb_propagation_names[];

#define TB_DEFAULT_PROBABILITY 0.99
#define TB_TABULATED_FREEDOM 256

typedef struct {
  TbPropagation propagation;
  double probability;                       /* that the band holds the true value */
  double z;                                 /* the two-sided normal quantile */
  double student[TB_TABULATED_FREEDOM + 1]; /* use tb_quality_student() */
} TbQuality;

void tb_quality_init (TbQuality *quality, TbPropagation propagation, double probability);

/* The two-sided Student quantile; NaN without a degree of freedom. */
double tb_quality_student (const TbQuality *quality, gint64 freedom);

/* The z for which a standard normal variable lies outside ±z with probability @tail. */
double tb_normal_quantile_outside (double tail);

/* The value that a χ² variable exceeds with probability @tail. @freedom need not be whole. */
double tb_chi_square_quantile_above (double tail, double freedom);
