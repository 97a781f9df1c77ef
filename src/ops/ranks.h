/* The values of a window of rows, in order of size, for a median. */
#pragma once

#include "core/channel.h"

typedef struct TbRanks TbRanks;

TbRanks *tb_ranks_new (void);
void tb_ranks_free (TbRanks *ranks);

/* Rows come and go as in the accumulator; those without a value hold a place. */
void tb_ranks_add (TbRanks *ranks, const TbChannel *channel, guint first, guint count);
void tb_ranks_remove (TbRanks *ranks, guint count);
void tb_ranks_remove_all (TbRanks *ranks);

/* NaN without a value. */
double tb_ranks_get_median (TbRanks *ranks);
/* How many values lie within @distance of the median. */
guint tb_ranks_count_near_median (TbRanks *ranks, double distance);
/* How far from the median the values @n_ranks beyond it lie; infinite if there are too few. */
double tb_ranks_measure_around_median (TbRanks *ranks, double n_ranks);
