#include "core/channel.h"

#include <math.h>

void
tb_channel_init (TbChannel *channel, const TbChannelInfo *info)
{
  channel->info = tb_channel_info_ref (info);
  channel->lanes = g_new0 (TbColumn, tb_channel_info_count_lanes (info));
  channel->marks = NULL;
}

void
tb_channel_clear (TbChannel *channel)
{
  if (!channel->info)
    return;
  for (guint lane = 0; lane < tb_channel_info_count_lanes (channel->info); lane++)
    tb_column_clear (&channel->lanes[lane]);
  g_clear_pointer (&channel->lanes, g_free);
  g_clear_pointer (&channel->marks, g_array_unref);
  g_clear_pointer (&channel->info, tb_channel_info_unref);
}

/* Where a lane says nothing about a cell without a value, that cell repeats @usual, so that a
 * constant lane stays constant. */
static TbSlot
get_blank (const TbChannelInfo *info, guint lane, TbCell cell, const TbColumn *usual)
{
  switch (lane) {
  case TB_LANE_VALUE:
    return TB_NUMBER (NAN);
  case TB_LANE_STATE:
    return TB_WHOLE (cell);
  case TB_LANE_ABSENT:
  case TB_LANE_AGE:
    return TB_WHOLE (0);
  case TB_LANE_COMPLETENESS:
  case TB_LANE_SKEW:
    return TB_NUMBER (0);
  default:
    break;
  }
  if (lane >= tb_channel_info_dimension_lane (info, 0))
    return TB_NUMBER (NAN);
  if (usual->length > 0)
    return tb_column_get (usual, usual->length - 1);
  if (lane == TB_LANE_WINDOW_SIZE)
    return TB_WHOLE (1);
  return TB_NUMBER (lane == TB_LANE_VOLUME || lane == TB_LANE_CORRELATION ? 1 : 0);
}

static void
pad_states (TbChannel *channel, guint n_rows)
{
  TbColumn *states = &channel->lanes[TB_LANE_STATE];
  const guint first = states->length;

  tb_column_repeat (states, TB_WHOLE (TB_CELL_MEASURED), n_rows - first);
  for (guint row = first; row < n_rows; row++)
    if (isnan (tb_channel_number (channel, TB_LANE_VALUE, row)))
      tb_column_put (states, row, TB_WHOLE (TB_CELL_MISSING));
}

static void
pad_completeness (TbChannel *channel, guint n_rows)
{
  TbColumn *completeness = &channel->lanes[TB_LANE_COMPLETENESS];
  const guint first = completeness->length;

  tb_column_repeat (completeness, TB_NUMBER (1), n_rows - first);
  for (guint row = first; row < n_rows; row++)
    if (tb_channel_cell (channel, row) != TB_CELL_MEASURED)
      tb_column_put (completeness, row, TB_NUMBER (0));
}

void
tb_channel_pad_lanes (TbChannel *channel)
{
  const guint n_rows = tb_channel_count_rows (channel);

  pad_states (channel, n_rows);
  pad_completeness (channel, n_rows);
  for (guint lane = 0; lane < tb_channel_info_count_lanes (channel->info); lane++) {
    TbColumn *column = &channel->lanes[lane];
    tb_column_repeat (column, get_blank (channel->info, lane, TB_CELL_MEASURED, column),
                      n_rows - column->length);
  }
}

void
tb_channel_append_blank (TbChannel *channel, TbCell cell, guint count)
{
  for (guint lane = 0; lane < tb_channel_info_count_lanes (channel->info); lane++) {
    TbColumn *column = &channel->lanes[lane];
    tb_column_repeat (column, get_blank (channel->info, lane, cell, column), count);
  }
}

void
tb_channel_append (TbChannel *channel, const TbChannel *source, guint first, guint count)
{
  const guint n_lanes = tb_channel_info_count_lanes (channel->info);
  const guint offset = tb_channel_count_rows (channel);

  g_return_if_fail (n_lanes == tb_channel_info_count_lanes (source->info));

  for (guint lane = 0; lane < n_lanes; lane++)
    tb_column_append (&channel->lanes[lane], &source->lanes[lane], first, count);
  for (guint i = 0; source->marks && i < source->marks->len; i++) {
    const TbMark *mark = &g_array_index (source->marks, TbMark, i);
    const guint start = MAX (mark->first_row, first);
    const guint end = MIN (mark->first_row + mark->n_rows, first + count);
    if (start < end)
      tb_channel_add_mark (
          channel, (TbMark){ mark->token, offset + start - first, end - start, mark->share });
  }
}

void
tb_channel_gather (TbChannel *channel, const TbChannel *source, const guint *rows, guint count)
{
  const guint offset = tb_channel_count_rows (channel);

  for (guint lane = 0; lane < tb_channel_info_count_lanes (channel->info); lane++)
    tb_column_gather (&channel->lanes[lane], &source->lanes[lane], rows, count,
                      get_blank (channel->info, lane, TB_CELL_NOT_DUE, &source->lanes[lane]));
  for (guint i = 0; source->marks && i < source->marks->len; i++) {
    const TbMark *mark = &g_array_index (source->marks, TbMark, i);
    for (guint row = 0; row < count; row++)
      if (rows[row] >= mark->first_row && rows[row] < mark->first_row + mark->n_rows)
        tb_channel_add_mark (channel, (TbMark){ mark->token, offset + row, 1, mark->share });
  }
}

void
tb_channel_drop_front (TbChannel *channel, guint count)
{
  g_autoptr (GArray) marks = g_steal_pointer (&channel->marks);

  for (guint lane = 0; lane < tb_channel_info_count_lanes (channel->info); lane++)
    tb_column_drop_front (&channel->lanes[lane], count);
  for (guint i = 0; marks && i < marks->len; i++) {
    const TbMark *mark = &g_array_index (marks, TbMark, i);
    const guint start = MAX (mark->first_row, count);
    const guint end = mark->first_row + mark->n_rows;
    if (start < end)
      tb_channel_add_mark (channel,
                           (TbMark){ mark->token, start - count, end - start, mark->share });
  }
}

void
tb_channel_add_mark (TbChannel *channel, TbMark mark)
{
  if (mark.n_rows == 0 || !(mark.share > 0))
    return;
  if (!channel->marks)
    channel->marks = g_array_new (FALSE, FALSE, sizeof (TbMark));

  for (guint i = channel->marks->len; i-- > 0;) {
    TbMark *last = &g_array_index (channel->marks, TbMark, i);
    if (last->token != mark.token)
      continue;
    if (last->first_row + last->n_rows == mark.first_row && last->share == mark.share) {
      last->n_rows += mark.n_rows;
      return;
    }
    break;
  }
  g_array_append_val (channel->marks, mark);
}

double
tb_channel_get_share (const TbChannel *channel, GQuark token, guint row)
{
  double share = 0;

  for (guint i = 0; channel->marks && i < channel->marks->len; i++) {
    const TbMark *mark = &g_array_index (channel->marks, TbMark, i);
    if (mark->token == token && row >= mark->first_row && row < mark->first_row + mark->n_rows)
      share += mark->share;
  }
  return share;
}

void
tb_channel_widen_accuracy (TbChannel *channel, guint row, double amount)
{
  const guint loose = tb_channel_info_loose_lane (channel->info);

  tb_channel_put_number (channel, TB_LANE_ACCURACY, row,
                         tb_channel_number (channel, TB_LANE_ACCURACY, row) + amount);
  if (loose != TB_LANE_ACCURACY)
    tb_channel_put_number (channel, loose, row, tb_channel_number (channel, loose, row) + amount);
}

void
tb_channel_set_accuracy (TbChannel *channel, guint row, double accuracy)
{
  tb_channel_put_number (channel, TB_LANE_ACCURACY, row, accuracy);
  tb_channel_put_number (channel, tb_channel_info_loose_lane (channel->info), row, accuracy);
  for (guint term = 0; term < channel->info->terms->len; term++)
    tb_channel_put_number (channel, tb_channel_info_term_lane (channel->info, term), row, 0);
}
