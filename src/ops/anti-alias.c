#include "ops/anti-alias.h"

#include <math.h>

#include "ops/passband.h"

/* The cutoff's period in new intervals. The stop band then begins at the new Nyquist rate. */
#define CUTOFF_INTERVALS 3

/* The cutoff's period is at most this many readings, so that a kernel fits into the next. */
#define MAX_PERIOD_READINGS 600000
#define MAX_READINGS (1 << 23)

struct TbAntiAlias {
  const TbQuality *quality;
  gint64 interval_ns, input_interval_ns;
  TbPassband *passband;
  TbReadings *readings;
  TbChannel cells;
};

gboolean
tb_anti_alias_is_needed (const TbChannelInfo *input, gint64 interval_ns)
{
  /* A total, a count or a flag would ring into values that it cannot have. An interval that was
   * found from the data may be a little long. */
  return input->kind == TB_CHANNEL_MEASUREMENT && input->interval_ns > 0 &&
         (double) interval_ns >= 1.98 * (double) input->interval_ns;
}

TbAntiAlias *
tb_anti_alias_new (const TbChannelInfo *input, gint64 interval_ns, const TbQuality *quality)
{
  TbAntiAlias *filter = g_new0 (TbAntiAlias, 1);
  const double period_ns = fmin (CUTOFF_INTERVALS * (double) interval_ns,
                                 MAX_PERIOD_READINGS * (double) input->interval_ns);

  filter->quality = quality;
  filter->interval_ns = interval_ns;
  filter->passband = tb_passband_new ((gint64) fmin (period_ns, (double) TB_TIME_LIMIT_NS), 0);
  filter->readings = tb_readings_new (input, quality);
  tb_channel_init (&filter->cells, input);
  return filter;
}

void
tb_anti_alias_free (TbAntiAlias *filter)
{
  if (!filter)
    return;
  tb_passband_free (filter->passband);
  tb_readings_free (filter->readings);
  tb_channel_clear (&filter->cells);
  g_free (filter);
}

void
tb_anti_alias_describe (TbAntiAlias *filter, const TbChannelInfo *input, TbLength max_gap)
{
  filter->input_interval_ns = input->interval_ns;
  tb_readings_describe (filter->readings, input, max_gap,
                        tb_passband_get_max_step_ns (filter->passband));
}

void
tb_anti_alias_push (TbAntiAlias *filter, const TbBatch *batch, guint channel, guint first,
                    guint end)
{
  for (guint row = first; row < end; row++)
    tb_readings_push (filter->readings, batch, channel, row);
}

void
tb_anti_alias_give_up (TbAntiAlias *filter)
{
  tb_readings_end_stretch (filter->readings);
}

/* Returns FALSE if the cell needs readings that may still come. */
static gboolean
finish_cell (TbAntiAlias *filter, TbReading cell)
{
  const TbReadings *readings = filter->readings;
  const guint n_before = tb_readings_count_before (readings, cell.time_ns + 1);
  gboolean is_within = n_before > 0 && tb_channel_has_value (cell.channel, cell.row);
  guint first, end;
  TbKernel kernel;

  if (is_within && !tb_readings_find_stretch (readings, n_before - 1, &first, &end))
    is_within = tb_column_whole (&readings->time, end - 1) >= cell.time_ns;
  if (!is_within) {
    tb_channel_append (&filter->cells, cell.channel, cell.row, 1);
    return TRUE;
  }
  if (!tb_passband_find_kernel (filter->passband, readings, n_before - 1, cell.time_ns, &kernel))
    return FALSE;

  kernel.overlap = 2 * TB_PASSBAND_REACH_PERIODS * CUTOFF_INTERVALS;
  kernel.outlay *= (double) filter->input_interval_ns / (double) filter->interval_ns;
  tb_kernel_append (&kernel, filter->quality->propagation, cell, &filter->cells);
  tb_wrap_last_value (&filter->cells);
  return TRUE;
}

TbChannel *
tb_anti_alias_finish_cells (TbAntiAlias *filter, TbChannel *unfiltered, const TbColumn *time,
                            gint64 next_ns)
{
  TbReadings *readings = filter->readings;
  const guint first_point = tb_channel_count_rows (&filter->cells);
  /* Only readings that come far faster than their interval says get here. */
  const gboolean is_overfull = readings->time.length > MAX_READINGS;
  guint row = 0;

  if (is_overfull)
    tb_readings_end_stretch (readings);
  while (row < tb_channel_count_rows (unfiltered) &&
         finish_cell (filter,
                      (TbReading){ unfiltered, row, tb_column_whole (time, first_point + row) }))
    row++;
  tb_channel_drop_front (unfiltered, row);

  if (first_point + row < time->length)
    next_ns = tb_column_whole (time, first_point + row);
  tb_readings_forget (
      readings, is_overfull ? readings->time.length
                            : tb_readings_count_before (
                                  readings, next_ns - tb_passband_get_reach_ns (filter->passband)));
  return &filter->cells;
}
