/* Rows of one channel, made by hand: one a second from time 0, in windows of a given size. */
#pragma once

#include <math.h>

#include "core/length.h"
#include "plot/series.h"

/* Every value is @value, with these bands. */
static inline TbBatch *
new_rows (guint n_rows, double value, double accuracy, double confidence, gint64 window_size)
{
  g_autoptr (TbSchema) schema = tb_schema_new ();
  TbChannelInfo *info = tb_channel_info_new ("p", "bar");
  TbBatch *batch;
  TbColumn *lanes;

  info->interval_ns = schema->interval_ns = TB_SECOND_NS;
  info->has_accuracy = accuracy > 0;
  info->noise_origin = TB_NOISE_DECLARED;
  tb_schema_take_channel (schema, info);
  batch = tb_batch_new (schema);
  lanes = batch->channels[0].lanes;
  for (guint row = 0; row < n_rows; row++)
    tb_column_push (&batch->time, TB_WHOLE (row * TB_SECOND_NS));
  tb_column_set_constant (&lanes[TB_LANE_VALUE], TB_NUMBER (value), n_rows);
  tb_column_set_constant (&lanes[TB_LANE_ACCURACY], TB_NUMBER (accuracy), n_rows);
  tb_column_set_constant (&lanes[TB_LANE_CONFIDENCE], TB_NUMBER (confidence), n_rows);
  tb_column_set_constant (&lanes[TB_LANE_WINDOW_SIZE], TB_WHOLE (window_size), n_rows);
  tb_batch_pad (batch);
  return batch;
}

static inline void
set_lane (TbBatch *batch, TbLane lane, guint first, guint end, double number)
{
  for (guint row = first; row < end; row++)
    tb_channel_put_number (&batch->channels[0], lane, row, number);
}

static inline void
set_cells (TbBatch *batch, guint first, guint end, TbCell cell)
{
  for (guint row = first; row < end; row++)
    tb_channel_put_whole (&batch->channels[0], TB_LANE_STATE, row, cell);
  set_lane (batch, TB_LANE_COMPLETENESS, first, end, 0);
  if (cell != TB_CELL_FILLED)
    set_lane (batch, TB_LANE_VALUE, first, end, NAN);
}

static inline TbSeries *
new_series (const TbBatch *batch)
{
  TbSeries *series = tb_series_new ("plant", batch->channels[0].info, TB_PROPAGATION_CALIBRATED);

  tb_series_push (series, batch, 0, G_MAXSIZE);
  tb_series_end (series);
  return series;
}
