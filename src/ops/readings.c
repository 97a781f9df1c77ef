#include "ops/readings.h"

#include <math.h>

TbReadings *
tb_readings_new (const TbChannelInfo *info, const TbQuality *quality)
{
  g_autoptr (TbChannelInfo) unwrapped = tb_channel_info_dup (info);
  TbReadings *readings = g_new0 (TbReadings, 1);

  unwrapped->period = 0;
  tb_channel_init (&readings->cells, unwrapped);
  readings->quality = quality;
  readings->period = info->period;
  return readings;
}

void
tb_readings_free (TbReadings *readings)
{
  if (!readings)
    return;
  tb_channel_clear (&readings->cells);
  tb_column_clear (&readings->time);
  tb_column_clear (&readings->stretch);
  g_free (readings);
}

void
tb_readings_describe (TbReadings *readings, const TbChannelInfo *info, TbLength max_gap,
                      gint64 max_step_ns)
{
  const double step_ns = (double) (info->interval_ns > 0 ? info->interval_ns : max_step_ns);

  readings->n_allowed = tb_gap_count_allowed (max_gap, info);
  readings->max_step_ns = max_step_ns;
  readings->max_silence_ns =
      (gint64) MIN (step_ns * ((double) readings->n_allowed + 2), (double) TB_TIME_LIMIT_NS);
  readings->is_too_slow = info->interval_ns > max_step_ns;
}

void
tb_readings_end_stretch (TbReadings *readings)
{
  readings->is_open = FALSE;
}

static TbReading
get_last (const TbReadings *readings)
{
  const guint row = readings->time.length - 1;

  return (TbReading){ &readings->cells, row, tb_column_whole (&readings->time, row) };
}

void
tb_readings_pass_time (TbReadings *readings, gint64 time_ns)
{
  if (readings->is_open && time_ns > get_last (readings).time_ns + readings->max_silence_ns)
    tb_readings_end_stretch (readings);
}

static void
place (TbReadings *readings, gint64 time_ns)
{
  tb_column_push (&readings->time, TB_WHOLE (time_ns));
  tb_column_push (&readings->stretch, TB_WHOLE (readings->n_stretches));
}

/* The turn of a circular @value that is nearest to the last cell. */
static double
unwrap (const TbReadings *readings, double value)
{
  if (readings->period == 0 || readings->time.length == 0)
    return value;
  return value + readings->period *
                     round ((tb_reading_number (get_last (readings), TB_LANE_VALUE) - value) /
                            readings->period);
}

static void
bridge (TbReadings *readings, TbReading reading, double value)
{
  const TbReading before = get_last (readings);
  const gint64 n_skipped = readings->n_lost + readings->n_left_out;
  const gint64 step_ns = (reading.time_ns - before.time_ns) / (n_skipped + 1);
  g_auto (TbChannel) after = { 0 };
  TbGap gap;

  tb_channel_init (&after, readings->cells.info);
  tb_channel_append (&after, reading.channel, reading.row, 1);
  tb_channel_put_number (&after, TB_LANE_VALUE, 0, value);
  gap = tb_gap_assess (&readings->history, before, (TbReading){ &after, 0, reading.time_ns },
                       n_skipped, readings->quality);

  for (gint64 i = 1; i <= n_skipped; i++) {
    const guint row = readings->time.length;

    tb_gap_fill (&gap, readings->quality, &readings->cells, row, before.time_ns + i * step_ns);
    tb_channel_put_number (&readings->cells, TB_LANE_VOLUME, row, 0);
    if (i > readings->n_lost)
      tb_channel_put_number (&readings->cells, TB_LANE_COMPLETENESS, row, NAN);
    place (readings, before.time_ns + i * step_ns);
  }
}

static void
take (TbReadings *readings, TbReading reading)
{
  const gint64 n_skipped = readings->n_lost + readings->n_left_out;
  const double value = unwrap (readings, tb_reading_number (reading, TB_LANE_VALUE));

  if (!readings->is_open ||
      (reading.time_ns - get_last (readings).time_ns) / (n_skipped + 1) > readings->max_step_ns)
    readings->n_stretches++;
  else if (n_skipped > 0)
    bridge (readings, reading, value);

  tb_channel_append (&readings->cells, reading.channel, reading.row, 1);
  tb_channel_put_number (&readings->cells, TB_LANE_VALUE, readings->time.length, value);
  place (readings, reading.time_ns);
  tb_gap_history_observe (&readings->history, get_last (readings));
  readings->n_lost = readings->n_left_out = 0;
  readings->is_open = !readings->is_too_slow;
}

gboolean
tb_readings_push (TbReadings *readings, const TbBatch *batch, guint channel, guint row)
{
  const TbReading reading = { &batch->channels[channel], row, tb_batch_time (batch, row) };
  const gboolean has_value = tb_channel_has_value (reading.channel, row);
  const gboolean is_left_out = tb_batch_is_left_out (batch, row);

  tb_readings_pass_time (readings, reading.time_ns);
  if (tb_channel_cell (reading.channel, row) == TB_CELL_NOT_DUE)
    return FALSE;

  readings->n_lost += tb_channel_whole (reading.channel, TB_LANE_ABSENT, row);
  readings->n_lost += !has_value && !is_left_out;
  readings->n_left_out += is_left_out;
  if (readings->n_lost + readings->n_left_out > readings->n_allowed)
    tb_readings_end_stretch (readings);
  if (!has_value || is_left_out)
    return FALSE;
  take (readings, reading);
  return TRUE;
}

/* @column rises. */
static guint
count_below (const TbColumn *column, gint64 limit)
{
  guint low = 0, high = column->length;

  while (low < high) {
    const guint middle = low + (high - low) / 2;
    if (tb_column_whole (column, middle) < limit)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

guint
tb_readings_count_before (const TbReadings *readings, gint64 time_ns)
{
  return count_below (&readings->time, time_ns);
}

gboolean
tb_readings_find_stretch (const TbReadings *readings, guint row, guint *first, guint *end)
{
  const gint64 stretch = tb_column_whole (&readings->stretch, row);

  *first = count_below (&readings->stretch, stretch);
  *end = count_below (&readings->stretch, stretch + 1);
  return readings->is_open && stretch == readings->n_stretches;
}

void
tb_readings_forget (TbReadings *readings, guint count)
{
  count = MIN (count, MAX (readings->time.length, 1) - 1);
  if (count == 0)
    return;
  tb_channel_drop_front (&readings->cells, count);
  tb_column_drop_front (&readings->time, count);
  tb_column_drop_front (&readings->stretch, count);
  readings->n_forgotten += count;
}

void
tb_wrap_last_value (TbChannel *result)
{
  const TbChannelInfo *info = result->info;
  const guint row = tb_channel_count_rows (result) - 1;
  const double start = isfinite (info->lower_bound) ? info->lower_bound : 0;
  const double value = tb_channel_number (result, TB_LANE_VALUE, row);

  if (info->period > 0)
    tb_channel_put_number (result, TB_LANE_VALUE, row,
                           value - info->period * floor ((value - start) / info->period));
}
