/* Brings one channel onto a grid of times, as far as its readings so far allow. */
#pragma once

#include "ops/gap.h"
#include "ops/grid.h"

typedef struct TbResampleTrack TbResampleTrack;

/* @next_ns is the first grid point that it is to give a cell. */
TbResampleTrack *tb_resample_track_new (const TbChannelInfo *info, const TbGrid *grid,
                                        gint64 next_ns, const TbQuality *quality);
void tb_resample_track_free (TbResampleTrack *track);

/* The input's interval may become known later. */
void tb_resample_track_describe (TbResampleTrack *track, const TbChannelInfo *input,
                                 TbLength max_gap);
void tb_resample_track_prime (TbResampleTrack *track, const TbChannel *channel,
                              const TbColumn *time);
void tb_resample_track_push (TbResampleTrack *track, const TbChannel *channel, const TbColumn *time,
                             guint first, guint end);

/* Gives up waiting for a reading: every grid point before @end_ns gets its cell now. */
void tb_resample_track_give_up (TbResampleTrack *track, gint64 end_ns);
/* Goes on at @next_ns. The grid points between get no rows, and count as absent. */
void tb_resample_track_skip (TbResampleTrack *track, gint64 next_ns);

/* The finished cells. The caller drops those that it has taken. */
TbChannel *tb_resample_track_get_cells (TbResampleTrack *track);

/* The longest time between two readings that it bridges. */
gint64 tb_resample_track_get_reach_ns (const TbResampleTrack *track);
