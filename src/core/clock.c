#include "core/clock.h"

struct TbClock {
  gboolean is_manual;
  GMutex mutex;
  gint64 origin_ns;    /* a manual clock's time; else the time at monotonic zero */
  GPtrArray *contexts; /* to wake when a manual clock moves */
};

typedef struct {
  GSource source;
  TbClock *clock;
  gint64 period_ns;
  gint64 due_ns;
} Timer;

TbClock *
tb_clock_new_manual (gint64 now_ns)
{
  TbClock *clock = g_new0 (TbClock, 1);

  g_mutex_init (&clock->mutex);
  clock->is_manual = TRUE;
  clock->origin_ns = now_ns;
  clock->contexts = g_ptr_array_new_with_free_func ((GDestroyNotify) g_main_context_unref);
  return clock;
}

TbClock *
tb_clock_new_system (void)
{
  TbClock *clock = tb_clock_new_manual ((g_get_real_time () - g_get_monotonic_time ()) * 1000);

  clock->is_manual = FALSE;
  return clock;
}

void
tb_clock_free (TbClock *clock)
{
  if (!clock)
    return;
  g_ptr_array_unref (clock->contexts);
  g_mutex_clear (&clock->mutex);
  g_free (clock);
}

gint64
tb_clock_get_now_ns (TbClock *clock)
{
  gint64 now_ns;

  if (!clock->is_manual)
    return clock->origin_ns + g_get_monotonic_time () * 1000;
  g_mutex_lock (&clock->mutex);
  now_ns = clock->origin_ns;
  g_mutex_unlock (&clock->mutex);
  return now_ns;
}

void
tb_clock_advance (TbClock *clock, gint64 duration_ns)
{
  g_return_if_fail (clock->is_manual && duration_ns >= 0);

  g_mutex_lock (&clock->mutex);
  clock->origin_ns += duration_ns;
  for (guint i = 0; i < clock->contexts->len; i++)
    g_main_context_wakeup (clock->contexts->pdata[i]);
  g_mutex_unlock (&clock->mutex);
}

static gboolean
timer_prepare (GSource *source, int *timeout_ms)
{
  const Timer *timer = (Timer *) source;
  const gint64 wait_ns = timer->due_ns - tb_clock_get_now_ns (timer->clock);

  *timeout_ms = timer->clock->is_manual ? -1 : (int) CLAMP (wait_ns / 1000000 + 1, 0, G_MAXINT);
  return wait_ns <= 0;
}

static gboolean
timer_check (GSource *source)
{
  int timeout_ms;

  return timer_prepare (source, &timeout_ms);
}

static gboolean
timer_dispatch (GSource *source, GSourceFunc callback, gpointer user_data)
{
  Timer *timer = (Timer *) source;

  timer->due_ns = tb_clock_get_now_ns (timer->clock) + timer->period_ns;
  return callback (user_data);
}

GSource *
tb_clock_new_timer (TbClock *clock, gint64 period_ns, GSourceFunc callback, gpointer user_data)
{
  static GSourceFuncs functions = { .prepare = timer_prepare,
                                    .check = timer_check,
                                    .dispatch = timer_dispatch };
  g_autoptr (GMainContext) context = g_main_context_ref_thread_default ();
  Timer *timer = (Timer *) g_source_new (&functions, sizeof (Timer));

  g_mutex_lock (&clock->mutex);
  if (clock->is_manual && !g_ptr_array_find (clock->contexts, context, NULL))
    g_ptr_array_add (clock->contexts, g_main_context_ref (context));
  g_mutex_unlock (&clock->mutex);

  timer->clock = clock;
  timer->period_ns = period_ns;
  timer->due_ns = tb_clock_get_now_ns (clock) + period_ns;
  g_source_set_callback (&timer->source, callback, user_data, NULL);
  g_source_attach (&timer->source, context);
  return &timer->source;
}
