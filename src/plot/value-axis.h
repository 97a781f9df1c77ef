/* A plot's vertical scale. */
#pragma once

#include "plot/series.h"

typedef struct {
  double low, high;
  double step; /* between ticks, which lie at its multiples */
  double top_px, bottom_px;
} TbValueAxis;

/* Holds every value in @bins (TbBin) and their usual bands, but not a band that is far wider than
 * the rest. It also holds those of @wanted that do not flatten the values. */
TbValueAxis tb_value_axis_make (const GArray *bins, const TbChannelInfo *info, const double *wanted,
                                guint n_wanted, double top_px, double bottom_px);

/* Far outside the plot, y is held to what cairo can draw. */
double tb_value_axis_to_y (const TbValueAxis *axis, double value);

/* The edges of a band around a bin's values, within what the quantity can be. */
void tb_bin_get_band (const TbBin *bin, const TbChannelInfo *info, double band, double *low,
                      double *high);
