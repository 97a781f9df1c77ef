/* The weights of a low-, high- or band-pass: a sinc under a Blackman window, centred on the result
 * so that nothing is shifted. They are a function of time, not of rows, so they need no interval
 * and put up with jitter. */
#pragma once

#include "core/kernel.h"
#include "ops/readings.h"

/* A kernel reaches this many of its longest cutoff's periods to either side. */
#define TB_PASSBAND_REACH_PERIODS 3

typedef struct TbPassband TbPassband;

/* Passes the periods from @shortest_ns to @longest_ns. Either can be 0, for no limit. */
TbPassband *tb_passband_new (gint64 shortest_ns, gint64 longest_ns);
void tb_passband_free (TbPassband *passband);

gint64 tb_passband_get_reach_ns (const TbPassband *passband);
/* Readings that are further apart cannot hold the highest cutoff. */
gint64 tb_passband_get_max_step_ns (const TbPassband *passband);

/* The kernel at @time_ns, for one result per reading; its weights are lent until the next call.
 * @row is the cell at that time, or for a low-pass the one before. FALSE while readings within
 * reach may still come. */
gboolean tb_passband_find_kernel (TbPassband *passband, const TbReadings *readings, guint row,
                                  gint64 time_ns, TbKernel *kernel);
