/* One channel's cells over some rows: the values and all that travels with them.
 *
 * Everything here moves whole cells, so added dimensions and annotations follow without the
 * caller knowing of them. */
#pragma once

#include "core/column.h"
#include "core/schema.h"

typedef enum {
  TB_CELL_MEASURED,
  TB_CELL_FILLED,
  TB_CELL_MISSING,
  TB_CELL_NOT_DUE, /* no reading was expected, so it never counts against completeness */
} TbCell;

typedef enum {
  TB_CELL_MASK = 3,
  TB_CELL_STUCK = 1 << 2, /* the sensor seems frozen */
  TB_CELL_STALE = 1 << 3, /* missing because its source fell silent; closes the window */
  /* On a cell without a value, these tell the accumulator that its row was left out: by a
   * condition, or by chance. Its reading was not lost. */
  TB_CELL_DESELECTED = 1 << 4,
  TB_CELL_UNSAMPLED = 1 << 5,
} TbCellFlags;

/* A run of rows that carry an annotation. */
typedef struct {
  GQuark token;
  guint first_row;
  guint n_rows;
  double share; /* how much of each value comes from annotated readings, 0…1 */
} TbMark;

typedef struct {
  TbChannelInfo *info;
  TbColumn *lanes;
  GArray *marks; /* TbMark; NULL while there are none */
} TbChannel;

void tb_channel_init (TbChannel *channel, const TbChannelInfo *info);
void tb_channel_clear (TbChannel *channel);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TbChannel, tb_channel_clear)

static inline guint
tb_channel_count_rows (const TbChannel *channel)
{
  return channel->lanes[TB_LANE_VALUE].length;
}

static inline double
tb_channel_number (const TbChannel *channel, guint lane, guint row)
{
  return tb_column_number (&channel->lanes[lane], row);
}

static inline gint64
tb_channel_whole (const TbChannel *channel, guint lane, guint row)
{
  return tb_column_whole (&channel->lanes[lane], row);
}

static inline TbCell
tb_channel_cell (const TbChannel *channel, guint row)
{
  return (TbCell) (tb_channel_whole (channel, TB_LANE_STATE, row) & TB_CELL_MASK);
}

static inline gboolean
tb_channel_has_value (const TbChannel *channel, guint row)
{
  return tb_channel_cell (channel, row) <= TB_CELL_FILLED;
}

/* Both replace a row, or append when @row is the lane's length. */
static inline void
tb_channel_put_number (TbChannel *channel, guint lane, guint row, double number)
{
  tb_column_put (&channel->lanes[lane], row, TB_NUMBER (number));
}

static inline void
tb_channel_put_whole (TbChannel *channel, guint lane, guint row, gint64 whole)
{
  tb_column_put (&channel->lanes[lane], row, TB_WHOLE (whole));
}

/* Brings every lane up to the length of the value lane: cells are measured and exact, or
 * missing where the value is NaN. A source sets the values (and the states, if some cells are
 * not due) and then calls this. */
void tb_channel_pad_lanes (TbChannel *channel);

/* Appends cells without a value: TB_CELL_MISSING or TB_CELL_NOT_DUE. */
void tb_channel_append_blank (TbChannel *channel, TbCell cell, guint count);

/* @source must have the same lanes. In @rows, TB_NO_ROW gives a cell that is not due. */
void tb_channel_append (TbChannel *channel, const TbChannel *source, guint first, guint count);
void tb_channel_gather (TbChannel *channel, const TbChannel *source, const guint *rows,
                        guint count);
void tb_channel_drop_front (TbChannel *channel, guint count);

/* Shares of one token on one row add up. */
void tb_channel_add_mark (TbChannel *channel, TbMark mark);
double tb_channel_get_share (const TbChannel *channel, GQuark token, guint row);

/* Replaces a cell's accuracy, terms and all, after a step that is not linear. */
void tb_channel_set_accuracy (TbChannel *channel, guint row, double accuracy);
/* Adds to a cell's accuracy an error that none of its terms explains. */
void tb_channel_widen_accuracy (TbChannel *channel, guint row, double amount);
