#include "plot/alarm-log.h"

#include "plot/track.h"

struct TbAlarmLog {
  char *column;
  GMutex lock;
  TbTrack *changes;
};

static TbSummary
summarize_change (gconstpointer record)
{
  TbSummary summary = tb_summary_empty ();

  summary.max = ((const TbAlarmChange *) record)->state;
  return summary;
}

TbAlarmLog *
tb_alarm_log_new (const char *column)
{
  TbAlarmLog *log = g_new0 (TbAlarmLog, 1);

  log->column = g_strdup (column);
  g_mutex_init (&log->lock);
  log->changes = tb_track_new (sizeof (TbAlarmChange), summarize_change);
  return log;
}

void
tb_alarm_log_free (TbAlarmLog *log)
{
  g_free (log->column);
  g_mutex_clear (&log->lock);
  tb_track_free (log->changes);
  g_free (log);
}

static TbAlarmState
parse_state (const char *text)
{
  if (g_str_equal (text, "clear"))
    return TB_ALARM_CLEAR;
  if (g_str_equal (text, "possibly"))
    return TB_ALARM_POSSIBLY;
  return g_str_equal (text, "surely") ? TB_ALARM_SURELY : TB_ALARM_UNKNOWN;
}

static void
note_state (TbAlarmLog *log, TbAlarmChange change)
{
  const guint64 end = tb_track_get_end (log->changes);

  if (end > 0) {
    const TbAlarmChange *last = tb_track_get (log->changes, end - 1);
    if (last->state == change.state)
      return;
    change.time_ns = MAX (change.time_ns, last->time_ns);
  }
  tb_track_append (log->changes, &change);
}

void
tb_alarm_log_push (TbAlarmLog *log, const TbBatch *batch, gsize max_bytes)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&log->lock);
  const int column = tb_schema_find_text (batch->schema, log->column);
  const guint64 max_changes = max_bytes / sizeof (TbAlarmChange);

  for (guint row = 0; column >= 0 && row < tb_batch_count_rows (batch); row++) {
    const char *text = tb_column_text (&batch->texts[column], row);
    if (text && !tb_batch_is_left_out (batch, row))
      note_state (log, (TbAlarmChange){ tb_batch_time_end (batch, row), parse_state (text) });
  }
  if (tb_track_get_end (log->changes) > max_changes)
    tb_track_forget (log->changes, tb_track_get_end (log->changes) - max_changes);
}

gboolean
tb_alarm_log_read (TbAlarmLog *log, gint64 start_ns, gint64 last_ns, TbAlarmState *state)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&log->lock);
  const guint64 end = tb_track_find_after (log->changes, last_ns);
  guint64 first = tb_track_find_after (log->changes, start_ns);

  if (first > tb_track_get_first (log->changes))
    first--;
  if (first >= end)
    return FALSE;
  *state = (TbAlarmState) tb_track_summarize (log->changes, first, end).max;
  return TRUE;
}

GArray *
tb_alarm_log_dup_changes (TbAlarmLog *log, gint64 last_ns)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&log->lock);
  GArray *changes = g_array_new (FALSE, FALSE, sizeof (TbAlarmChange));
  const guint64 end = tb_track_find_after (log->changes, last_ns);

  for (guint64 i = tb_track_get_first (log->changes); i < end; i++)
    g_array_append_vals (changes, tb_track_get (log->changes, i), 1);
  return changes;
}

guint64
tb_alarm_log_count_forgotten (TbAlarmLog *log)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&log->lock);

  return tb_track_get_first (log->changes);
}
