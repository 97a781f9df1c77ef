/* Filters one channel: every row gets one cell, as soon as the readings that it needs are there. */
#pragma once

#include "core/operator.h"

/* The most readings to either side of a result. Each costs a step in every row. */
#define TB_MAX_FILTER_REACH 10000

typedef struct {
  gint64 shortest_ns, longest_ns; /* the periods that pass; 0 for no limit */
  double weight;                  /* of the newest reading in an EWMA; else 0 */
  TbLength max_gap;
  const TbQuality *quality;
} TbFilterDesign;

typedef struct TbFilterTrack TbFilterTrack;

/* @design is borrowed. */
TbFilterTrack *tb_filter_track_new (const TbFilterDesign *design, const TbChannelInfo *output);
void tb_filter_track_free (TbFilterTrack *track);

/* Before the first rows, and whenever the input's interval changes. Returns FALSE if the channel
 * is too slow to hold the cutoff. */
gboolean tb_filter_track_describe (TbFilterTrack *track, const TbChannelInfo *input);
/* Fails if a kernel would be longer than the limit. */
gboolean tb_filter_track_push (TbFilterTrack *track, const TbBatch *batch, guint channel,
                               GError **error);
/* No more rows will come, or none can be waited for: all rows so far get their cells. */
void tb_filter_track_flush (TbFilterTrack *track);

/* The finished cells. The caller drops those that it has taken. */
TbChannel *tb_filter_track_get_cells (TbFilterTrack *track);
