#include "document/replay.h"

#include "core/length.h"

const double tb_replay_speeds[] = {
  0.1, 0.5, 1, 2, 5, 10, 30, 60, 300, 600, 1800, 3600, 21600, 86400, 604800, 2592000, 0,
};

static gboolean
is_empty (const TbExtent *extent)
{
  return extent->start_ns > extent->last_ns;
}

static gboolean
is_streaming (const TbReplay *replay)
{
  return replay->extent.is_live && replay->is_growing;
}

/* Holds the playhead within the history, and stops it at the end of a recording. */
static void
settle (TbReplay *replay)
{
  if (is_empty (&replay->extent))
    return;
  replay->playhead_ns = MAX (replay->playhead_ns, replay->extent.start_ns);
  if (replay->playhead_ns >= replay->extent.last_ns) {
    replay->playhead_ns = replay->extent.last_ns;
    replay->is_at_end |= is_streaming (replay) ? replay->is_playing : !replay->is_growing;
  }
  if (replay->is_at_end) {
    replay->playhead_ns = replay->extent.last_ns;
    replay->is_playing = is_streaming (replay);
  }
}

void
tb_replay_init (TbReplay *replay, TbClock *clock)
{
  *replay = (TbReplay){
    .clock = clock,
    .extent = { .start_ns = TB_TIME_MAX, .last_ns = TB_TIME_MIN },
    .is_growing = TRUE,
    .speed = 1,
    .is_at_end = TRUE,
    .playhead_ns = TB_TIME_MIN,
  };
}

void
tb_replay_set_extent (TbReplay *replay, TbExtent extent, gboolean is_growing)
{
  /* The time before the first rows does not count as played. */
  if (is_empty (&replay->extent))
    replay->ticked_ns = tb_clock_get_now_ns (replay->clock);
  replay->extent = extent;
  replay->is_growing = is_growing;
  settle (replay);
}

void
tb_replay_tick (TbReplay *replay)
{
  const gint64 now_ns = tb_clock_get_now_ns (replay->clock);
  const double step_ns = (double) (now_ns - replay->ticked_ns) * replay->speed;

  replay->ticked_ns = now_ns;
  if (!replay->is_playing || is_empty (&replay->extent))
    return;
  if (step_ns >= (double) (replay->extent.last_ns - replay->playhead_ns))
    replay->playhead_ns = replay->extent.last_ns;
  else
    replay->playhead_ns += (gint64) step_ns;
  settle (replay);
}

void
tb_replay_play (TbReplay *replay)
{
  tb_replay_tick (replay);
  if (replay->is_at_end && !is_streaming (replay))
    tb_replay_seek (replay, TB_TIME_MIN);
  replay->is_playing = TRUE;
  settle (replay);
}

void
tb_replay_pause (TbReplay *replay)
{
  tb_replay_tick (replay);
  replay->is_playing = FALSE;
  replay->is_at_end &= !is_streaming (replay);
}

void
tb_replay_set_speed (TbReplay *replay, double speed)
{
  tb_replay_tick (replay);
  replay->speed = CLAMP (speed, TB_MIN_SPEED, TB_MAX_SPEED);
}

void
tb_replay_seek (TbReplay *replay, gint64 time_ns)
{
  replay->ticked_ns = tb_clock_get_now_ns (replay->clock);
  replay->is_at_end = time_ns == TB_TIME_MAX;
  replay->playhead_ns = replay->is_at_end ? replay->extent.last_ns : time_ns;
  settle (replay);
}

gboolean
tb_replay_is_following (const TbReplay *replay)
{
  return replay->is_at_end && is_streaming (replay);
}

gint64
tb_replay_get_now_ns (const TbReplay *replay)
{
  if (tb_replay_is_following (replay) && replay->extent.has_date)
    return MAX (replay->playhead_ns, tb_clock_get_now_ns (replay->clock));
  return replay->playhead_ns;
}

double
tb_replay_suggest_speed (TbExtent extent)
{
  const double *speed = tb_replay_speeds;
  double wanted = 1;

  if (!is_empty (&extent) && !extent.is_live)
    wanted = MAX ((double) (extent.last_ns - extent.start_ns) / TB_MINUTE_NS, 1);
  while (*speed < wanted && speed[1] > 0)
    speed++;
  return *speed;
}
