/* One channel's latest readings, as filters and spectra need them: with nothing between them.
 *
 * A short gap is bridged as `fill` would, so its band says what the loss costs. A long one ends the
 * *stretch*, and no kernel reaches from one stretch into another. Rows that are left out make gaps
 * too. A circular quantity is unwrapped. */
#pragma once

#include "ops/gap.h"

typedef struct {
  /* A bridging cell has a volume of 0, and a completeness of NaN if its row was left out. */
  TbChannel cells;
  TbColumn time;
  TbColumn stretch;   /* whole: a running number */
  gint64 n_forgotten; /* a cell's position is its row plus this */
  gboolean is_open;   /* whether the last stretch may go on */

  /* Private. */
  const TbQuality *quality;
  TbGapHistory history;
  double period;
  gint64 n_allowed, max_step_ns, max_silence_ns;
  gboolean is_too_slow;
  gint64 n_stretches, n_lost, n_left_out;
} TbReadings;

TbReadings *tb_readings_new (const TbChannelInfo *info, const TbQuality *quality);
void tb_readings_free (TbReadings *readings);

/* Again whenever the interval changes. Cells more than @max_step_ns apart are not neighbours. */
void tb_readings_describe (TbReadings *readings, const TbChannelInfo *info, TbLength max_gap,
                           gint64 max_step_ns);

/* Takes every row, in order. Returns whether it held a reading, which is then the last cell. */
gboolean tb_readings_push (TbReadings *readings, const TbBatch *batch, guint channel, guint row);
/* No row before @time_ns will follow. */
void tb_readings_pass_time (TbReadings *readings, gint64 time_ns);
void tb_readings_end_stretch (TbReadings *readings);

/* How many of the cells lie before @time_ns. */
guint tb_readings_count_before (const TbReadings *readings, gint64 time_ns);
/* The cells held of the stretch that @row is in; @end is exclusive. Returns whether more may come.
 */
gboolean tb_readings_find_stretch (const TbReadings *readings, guint row, guint *first, guint *end);
/* Drops the first @count cells, but never the last one. */
void tb_readings_forget (TbReadings *readings, guint count);

/* Brings the last value of @result, which was made from unwrapped ones, back onto its circle. */
void tb_wrap_last_value (TbChannel *result);
