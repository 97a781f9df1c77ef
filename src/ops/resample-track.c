/* A grid point's completeness is the mean over the input's readings, lost ones included, since the
 * grid point before. So a point with no reading of its own has 0, and upsampling by r divides the
 * completeness by r. */
#include "ops/resample-track.h"

#include <math.h>

/* No reading is waited for across more grid points than this. */
#define MAX_WAITING_POINTS (1 << 20)

struct TbResampleTrack {
  const TbQuality *quality;
  TbGrid grid;
  gint64 interval_ns, input_interval_ns;
  gint64 n_allowed;
  gint64 next_ns;
  TbChannel cells;
  TbGapHistory history;

  TbChannel anchor; /* the last reading of an earlier call, while it may still be bridged from */
  gint64 anchor_ns;
  gint64 n_lost;      /* since the last reading */
  gint64 window_size; /* of the last due cell; 0 before it */
  gint64 n_skipped;

  /* The input's readings since the last grid point. */
  double completeness_sum, n_slots;
};

TbResampleTrack *
tb_resample_track_new (const TbChannelInfo *info, const TbGrid *grid, gint64 next_ns,
                       const TbQuality *quality)
{
  TbResampleTrack *track = g_new0 (TbResampleTrack, 1);

  track->quality = quality;
  track->grid = *grid;
  track->interval_ns = tb_grid_get_interval_ns (grid);
  track->next_ns = next_ns;
  tb_channel_init (&track->cells, info);
  tb_channel_init (&track->anchor, info);
  return track;
}

void
tb_resample_track_free (TbResampleTrack *track)
{
  tb_channel_clear (&track->cells);
  tb_channel_clear (&track->anchor);
  g_free (track);
}

void
tb_resample_track_describe (TbResampleTrack *track, const TbChannelInfo *input, TbLength max_gap)
{
  track->input_interval_ns = input->interval_ns;
  track->n_allowed = tb_gap_count_allowed (max_gap, input);
}

void
tb_resample_track_prime (TbResampleTrack *track, const TbChannel *channel, const TbColumn *time)
{
  tb_gap_history_prime (&track->history, channel, time);
}

TbChannel *
tb_resample_track_get_cells (TbResampleTrack *track)
{
  return &track->cells;
}

gint64
tb_resample_track_get_reach_ns (const TbResampleTrack *track)
{
  const double longest_ns =
      MIN ((double) track->interval_ns * MAX_WAITING_POINTS, (double) TB_TIME_LIMIT_NS);
  const double allowed_ns = (double) track->input_interval_ns * ((double) track->n_allowed + 2);

  return (gint64) (allowed_ns > 0 ? MIN (allowed_ns, longest_ns) : longest_ns);
}

/* Completes the cell that was just appended, and moves on to the next grid point. */
static void
close_point (TbResampleTrack *track, double completeness)
{
  const guint row = tb_channel_count_rows (&track->cells) - 1;

  tb_channel_put_number (&track->cells, TB_LANE_COMPLETENESS, row, completeness);
  tb_channel_put_whole (&track->cells, TB_LANE_ABSENT, row, track->n_skipped);
  track->n_skipped = 0;
  track->completeness_sum = track->n_slots = 0;
  track->next_ns = tb_grid_round_up (&track->grid, track->next_ns + 1);
}

static void
close_empty_points (TbResampleTrack *track, gint64 end_ns, TbCell cell)
{
  while (track->next_ns < end_ns) {
    tb_channel_append_blank (&track->cells, cell, 1);
    if (cell == TB_CELL_NOT_DUE) {
      track->next_ns = tb_grid_round_up (&track->grid, track->next_ns + 1);
      continue;
    }
    tb_channel_put_whole (&track->cells, TB_LANE_WINDOW_SIZE,
                          tb_channel_count_rows (&track->cells) - 1, track->window_size);
    close_point (track, 0);
  }
}

static void
close_point_with_value (TbResampleTrack *track, double completeness)
{
  const guint row = tb_channel_count_rows (&track->cells) - 1;
  const double factor = (double) track->input_interval_ns / (double) track->interval_ns;

  if (track->cells.info->kind == TB_CHANNEL_TOTAL && factor != 1 &&
      track->quality->propagation != TB_PROPAGATION_OFF)
    tb_channel_put_number (&track->cells, TB_LANE_CONFIDENCE, row, NAN);
  /* Every point between two readings shares their errors. */
  if (factor > 1 && track->quality->propagation == TB_PROPAGATION_CALIBRATED)
    tb_channel_put_number (&track->cells, TB_LANE_CORRELATION, row,
                           factor * tb_channel_number (&track->cells, TB_LANE_CORRELATION, row));
  close_point (track, completeness);
}

static void
bridge (TbResampleTrack *track, TbReading before, TbReading after)
{
  const gboolean is_upsampling =
      track->input_interval_ns == 0 ||
      track->input_interval_ns > track->interval_ns + track->interval_ns / 100;
  const TbGap gap = tb_gap_assess (&track->history, before, after, track->n_lost, track->quality);
  gint64 n_counted = 0;

  while (track->next_ns < after.time_ns) {
    const guint row = tb_channel_count_rows (&track->cells);
    /* Lost readings are taken as evenly spread. */
    const gint64 n_passed =
        MIN (track->n_lost, (gint64) (tb_blend_fraction (before, after, track->next_ns) *
                                          (double) (track->n_lost + 1) +
                                      1e-6));
    double completeness = 0;

    track->n_slots += (double) (n_passed - n_counted);
    n_counted = n_passed;
    if (track->n_slots > 0)
      completeness = track->completeness_sum / track->n_slots;
    else if (!is_upsampling && track->n_lost == 0) /* jitter has put two readings into one step */
      completeness = tb_reading_number (after, TB_LANE_COMPLETENESS);

    tb_gap_fill (&gap, track->quality, &track->cells, row, track->next_ns);
    if (completeness > 0 && track->n_lost == 0)
      tb_channel_put_whole (&track->cells, TB_LANE_STATE, row,
                            tb_channel_whole (&track->cells, TB_LANE_STATE, row) & ~TB_CELL_MASK);
    close_point_with_value (track, completeness);
  }
  track->n_slots += (double) (track->n_lost - n_counted);
}

static void
take_reading (TbResampleTrack *track, TbReading before, TbReading reading)
{
  if (!before.channel) {
    close_empty_points (track, reading.time_ns,
                        track->window_size > 0 ? TB_CELL_MISSING : TB_CELL_NOT_DUE);
    if (track->input_interval_ns > 0)
      track->n_slots +=
          (double) MIN (track->n_lost, (reading.time_ns - track->next_ns + track->interval_ns - 1) /
                                           track->input_interval_ns);
  } else if (track->next_ns < reading.time_ns) {
    bridge (track, before, reading);
  } else {
    track->n_slots += (double) track->n_lost;
  }

  track->n_lost = 0;
  track->n_slots++;
  track->completeness_sum += tb_reading_number (reading, TB_LANE_COMPLETENESS);
  if (track->next_ns == reading.time_ns) {
    tb_channel_append (&track->cells, reading.channel, reading.row, 1);
    close_point_with_value (track, track->completeness_sum / track->n_slots);
  }
  tb_gap_history_observe (&track->history, reading);
}

static void
keep_anchor (TbResampleTrack *track, TbReading anchor)
{
  if (anchor.channel == &track->anchor)
    return;
  tb_channel_drop_front (&track->anchor, tb_channel_count_rows (&track->anchor));
  if (anchor.channel)
    tb_channel_append (&track->anchor, anchor.channel, anchor.row, 1);
  track->anchor_ns = anchor.time_ns;
}

void
tb_resample_track_push (TbResampleTrack *track, const TbChannel *channel, const TbColumn *time,
                        guint first, guint end)
{
  const gint64 reach_ns = tb_resample_track_get_reach_ns (track);
  TbReading anchor = { tb_channel_count_rows (&track->anchor) > 0 ? &track->anchor : NULL, 0,
                       track->anchor_ns };

  for (guint row = first; row < end; row++) {
    const TbReading reading = { channel, row, tb_column_whole (time, row) };
    const TbCell cell = tb_channel_cell (channel, row);

    track->n_lost += tb_channel_whole (channel, TB_LANE_ABSENT, row) + (cell == TB_CELL_MISSING);
    if (anchor.channel &&
        (track->n_lost > track->n_allowed || reading.time_ns - anchor.time_ns > reach_ns))
      anchor.channel = NULL;

    if (cell < TB_CELL_MISSING) {
      take_reading (track, anchor, reading);
      anchor = reading;
    } else if (!anchor.channel) {
      close_empty_points (track, reading.time_ns,
                          track->window_size > 0 ? TB_CELL_MISSING : TB_CELL_NOT_DUE);
    }
    if (cell != TB_CELL_NOT_DUE)
      track->window_size = tb_channel_whole (channel, TB_LANE_WINDOW_SIZE, row);
  }
  keep_anchor (track, anchor);
}

void
tb_resample_track_give_up (TbResampleTrack *track, gint64 end_ns)
{
  const gboolean is_merely_slower =
      tb_channel_count_rows (&track->anchor) > 0 && track->n_lost == 0;

  close_empty_points (track, end_ns,
                      track->window_size == 0 || is_merely_slower ? TB_CELL_NOT_DUE
                                                                  : TB_CELL_MISSING);
  keep_anchor (track, (TbReading){ 0 });
}

void
tb_resample_track_skip (TbResampleTrack *track, gint64 next_ns)
{
  if (track->window_size > 0)
    track->n_skipped += (next_ns - track->next_ns) / track->interval_ns;
  track->completeness_sum = track->n_slots = 0;
  track->next_ns = next_ns;
}
