#include "ops/filter-track.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ops/passband.h"

/* An EWMA's kernel ends where this much weight is left, which goes to its oldest reading. So it
 * forgets: an unbounded band, a flag or an annotation does not stay for ever. */
#define EWMA_TAIL 1e-7

#define NO_READING (-1)

struct TbFilterTrack {
  const TbFilterDesign *design;
  TbReadings *readings;
  TbPassband *passband; /* NULL for an EWMA, which has the next three */
  guint ewma_length;
  double *ewma_weights; /* the oldest reading's first */
  guint ewma_oldest;    /* the index that holds all the remaining weight */

  TbChannel waiting;  /* the input's cells that have no result yet */
  TbColumn positions; /* of each among the readings, or NO_READING */
  TbChannel cells;
};

static double
get_ewma_decay (const TbFilterTrack *track, guint index)
{
  return pow (1 - track->design->weight, track->ewma_length - 1 - index);
}

TbFilterTrack *
tb_filter_track_new (const TbFilterDesign *design, const TbChannelInfo *output)
{
  TbFilterTrack *track = g_new0 (TbFilterTrack, 1);

  track->design = design;
  tb_channel_init (&track->waiting, output);
  tb_channel_init (&track->cells, output);
  if (design->weight == 0) {
    track->passband = tb_passband_new (design->shortest_ns, design->longest_ns);
    return track;
  }
  track->ewma_length = 1 + (guint) ceil (log (EWMA_TAIL) / log1p (-design->weight));
  track->ewma_weights = g_new (double, track->ewma_length);
  for (guint i = 0; i < track->ewma_length; i++)
    track->ewma_weights[i] = design->weight * get_ewma_decay (track, i);
  return track;
}

void
tb_filter_track_free (TbFilterTrack *track)
{
  if (!track)
    return;
  tb_readings_free (track->readings);
  tb_passband_free (track->passband);
  g_free (track->ewma_weights);
  tb_channel_clear (&track->waiting);
  tb_column_clear (&track->positions);
  tb_channel_clear (&track->cells);
  g_free (track);
}

gboolean
tb_filter_track_describe (TbFilterTrack *track, const TbChannelInfo *input)
{
  const gint64 max_step_ns =
      track->passband ? tb_passband_get_max_step_ns (track->passband) : TB_TIME_LIMIT_NS;

  if (!track->readings)
    track->readings = tb_readings_new (input, track->design->quality);
  tb_readings_describe (track->readings, input, track->design->max_gap, max_step_ns);
  return input->interval_ns <= max_step_ns;
}

TbChannel *
tb_filter_track_get_cells (TbFilterTrack *track)
{
  return &track->cells;
}

static TbKernel
make_ewma_kernel (TbFilterTrack *track, guint row)
{
  const double weight = track->design->weight;
  guint first, end, count;
  double *weights = track->ewma_weights;

  tb_readings_find_stretch (track->readings, row, &first, &end);
  count = MIN (row + 1 - first, track->ewma_length);
  weights[track->ewma_oldest] = weight * get_ewma_decay (track, track->ewma_oldest);
  track->ewma_oldest = track->ewma_length - count;
  weights[track->ewma_oldest] = get_ewma_decay (track, track->ewma_oldest);

  return (TbKernel){
    .channel = &track->readings->cells,
    .time = &track->readings->time,
    .first = row + 1 - count,
    .count = count,
    .weights = weights + track->ewma_oldest,
    .gain = 1,
    .overlap = track->ewma_length,
    /* The first reading gives out 1 / weight in all, and every other one 1. */
    .outlay = 1 + (count < track->ewma_length ? weights[track->ewma_oldest] * (1 / weight - 1) : 0),
  };
}

static void
append_missing (TbFilterTrack *track, guint index)
{
  const guint row = tb_channel_count_rows (&track->cells);
  static const guint kept[] = { TB_LANE_ABSENT, TB_LANE_WINDOW_SIZE };

  tb_channel_append_blank (&track->cells, TB_CELL_MISSING, 1);
  for (guint i = 0; i < G_N_ELEMENTS (kept); i++)
    tb_channel_put_whole (&track->cells, kept[i], row,
                          tb_channel_whole (&track->waiting, kept[i], index));
}

/* Returns FALSE if the waiting cell at @index needs readings that may still come. */
static gboolean
filter_cell (TbFilterTrack *track, guint index, guint row)
{
  const TbReading like = { &track->waiting, index, tb_column_whole (&track->readings->time, row) };
  TbKernel kernel;

  if (!track->passband)
    kernel = make_ewma_kernel (track, row);
  else if (!tb_passband_find_kernel (track->passband, track->readings, row, like.time_ns, &kernel))
    return FALSE;

  /* A line through two readings leaves nothing over, which would pass for an exact 0. */
  if (kernel.gain == 0 && kernel.count <= 2) {
    append_missing (track, index);
  } else {
    tb_kernel_append (&kernel, track->design->quality->propagation, like, &track->cells);
    tb_wrap_last_value (&track->cells);
  }
  return TRUE;
}

/* Keeps the readings that the result for @row, or a later one, can need. */
static void
forget_before (TbFilterTrack *track, guint row)
{
  TbReadings *readings = track->readings;

  if (!track->passband)
    tb_readings_forget (readings, row - MIN (row, track->ewma_length));
  else if (readings->time.length > 0)
    tb_readings_forget (readings, tb_readings_count_before (
                                      readings, tb_column_whole (&readings->time, row) -
                                                    tb_passband_get_reach_ns (track->passband)));
}

static void
filter_waiting_cells (TbFilterTrack *track)
{
  guint index = 0, next_row = MAX (track->readings->time.length, 1) - 1;

  for (; index < track->positions.length; index++) {
    const gint64 position = tb_column_whole (&track->positions, index);
    const guint row = (guint) (position - track->readings->n_forgotten);

    if (position == NO_READING) {
      tb_channel_append (&track->cells, &track->waiting, index, 1);
    } else if (!filter_cell (track, index, row)) {
      next_row = row;
      break;
    }
  }
  tb_channel_drop_front (&track->waiting, index);
  tb_column_drop_front (&track->positions, index);
  forget_before (track, next_row);
}

static gboolean
is_too_dense (const TbFilterTrack *track)
{
  const TbColumn *time = &track->readings->time;

  return track->passband && time->length > TB_MAX_FILTER_REACH &&
         tb_column_whole (time, time->length - 1) -
                 tb_column_whole (time, time->length - 1 - TB_MAX_FILTER_REACH) <
             tb_passband_get_reach_ns (track->passband);
}

gboolean
tb_filter_track_push (TbFilterTrack *track, const TbBatch *batch, guint channel, GError **error)
{
  TbReadings *readings = track->readings;

  tb_channel_append (&track->waiting, &batch->channels[channel], 0, tb_batch_count_rows (batch));
  for (guint row = 0; row < tb_batch_count_rows (batch); row++) {
    const gboolean is_reading = tb_readings_push (readings, batch, channel, row);

    tb_column_push (
        &track->positions,
        TB_WHOLE (is_reading ? readings->n_forgotten + readings->time.length - 1 : NO_READING));
    if (is_too_dense (track))
      return tb_fail (error, TB_ERROR_LIMIT,
                      _ ("“%s” has over %d readings in one period of the cutoff. Resample it to a "
                         "longer interval first"),
                      track->cells.info->name, TB_MAX_FILTER_REACH / TB_PASSBAND_REACH_PERIODS);
  }
  tb_readings_pass_time (readings, batch->watermark_ns);
  filter_waiting_cells (track);
  return TRUE;
}

void
tb_filter_track_flush (TbFilterTrack *track)
{
  tb_readings_end_stretch (track->readings);
  filter_waiting_cells (track);
}
