/* One channel's cells in one open group. After a selection it follows three sets of them, so that
 * a result can say how much the unsure rows matter. */
#pragma once

#include "core/accumulator.h"
#include "core/batch.h"
#include "ops/ranks.h"

typedef enum {
  TB_VIEW_KEPT,
  TB_VIEW_SURE,     /* the kept rows that are not unsure */
  TB_VIEW_POSSIBLE, /* the kept and all unsure rows */
  TB_N_VIEWS,
} TbView;

typedef struct {
  guint n_views;
  TbAccumulator *accumulators[TB_N_VIEWS];
  TbRanks *ranks[TB_N_VIEWS]; /* NULL unless asked for */
} TbTally;

/* Sets @view to a channel of @batch in which only the rows of @kind have values. */
void tb_view_init (TbChannel *view, const TbBatch *batch, guint channel, TbView kind);

void tb_tally_init (TbTally *tally, const TbChannelInfo *info, TbPropagation propagation,
                    guint n_views, gboolean keeps_rows, gboolean keeps_ranks);
void tb_tally_clear (TbTally *tally);

void tb_tally_add (TbTally *tally, const TbChannel *views, const TbColumn *time, guint first,
                   guint count);
void tb_tally_remove (TbTally *tally, guint count);
void tb_tally_remove_all (TbTally *tally);
