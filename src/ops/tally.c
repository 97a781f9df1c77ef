#include "ops/tally.h"

static gboolean
is_in_view (gint64 flags, TbView kind)
{
  if (flags & TB_ROW_UNSAMPLED)
    return FALSE;
  if (flags & TB_ROW_UNSURE)
    return kind == TB_VIEW_POSSIBLE || (kind == TB_VIEW_KEPT && !(flags & TB_ROW_LEFT_OUT));
  return !(flags & TB_ROW_LEFT_OUT);
}

void
tb_view_init (TbChannel *view, const TbBatch *batch, guint channel, TbView kind)
{
  const guint n_rows = tb_batch_count_rows (batch);

  tb_channel_init (view, batch->channels[channel].info);
  tb_channel_append (view, &batch->channels[channel], 0, n_rows);
  if (tb_column_is_constant (&batch->selection) && batch->selection.constant.whole == TB_ROW_KEPT)
    return;

  for (guint row = 0; row < n_rows; row++) {
    const gint64 flags = tb_column_whole (&batch->selection, row);

    if (is_in_view (flags, kind))
      continue;
    if (tb_channel_has_value (view, row))
      tb_channel_put_whole (
          view, TB_LANE_STATE, row,
          TB_CELL_MISSING | (flags & TB_ROW_UNSAMPLED ? TB_CELL_UNSAMPLED : TB_CELL_DESELECTED));
    else if (tb_channel_cell (view, row) == TB_CELL_NOT_DUE && (flags & TB_ROW_UNPAIRED))
      tb_channel_put_whole (view, TB_LANE_STATE, row, TB_CELL_NOT_DUE | TB_CELL_UNSAMPLED);
  }
}

void
tb_tally_init (TbTally *tally, const TbChannelInfo *info, TbPropagation propagation, guint n_views,
               gboolean keeps_rows, gboolean keeps_ranks)
{
  *tally = (TbTally){ n_views };
  for (guint view = 0; view < n_views; view++) {
    tally->accumulators[view] = tb_accumulator_new (info, propagation, keeps_rows);
    tally->ranks[view] = keeps_ranks ? tb_ranks_new () : NULL;
  }
}

void
tb_tally_clear (TbTally *tally)
{
  for (guint view = 0; view < tally->n_views; view++) {
    tb_accumulator_free (tally->accumulators[view]);
    tb_ranks_free (tally->ranks[view]);
  }
}

void
tb_tally_add (TbTally *tally, const TbChannel *views, const TbColumn *time, guint first,
              guint count)
{
  for (guint view = 0; view < tally->n_views; view++) {
    tb_accumulator_add (tally->accumulators[view], &views[view], time, first, count);
    if (tally->ranks[view])
      tb_ranks_add (tally->ranks[view], &views[view], first, count);
  }
}

void
tb_tally_remove (TbTally *tally, guint count)
{
  for (guint view = 0; view < tally->n_views; view++) {
    tb_accumulator_remove (tally->accumulators[view], count);
    if (tally->ranks[view])
      tb_ranks_remove (tally->ranks[view], count);
  }
}

void
tb_tally_remove_all (TbTally *tally)
{
  for (guint view = 0; view < tally->n_views; view++) {
    tb_accumulator_remove_all (tally->accumulators[view]);
    if (tally->ranks[view])
      tb_ranks_remove_all (tally->ranks[view]);
  }
}
