/* The time and the timers that live sources see. Operators never read a clock; tests inject one
 * that they move by hand. */
#pragma once

#include <glib.h>

typedef struct TbClock TbClock;

TbClock *tb_clock_new_system (void);
TbClock *tb_clock_new_manual (gint64 now_ns);
void tb_clock_free (TbClock *clock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbClock, tb_clock_free)

/* Nanoseconds since 1970, UTC. It never goes back, whatever happens to the machine's clock. */
gint64 tb_clock_get_now_ns (TbClock *clock);

/* Moves a manual clock, from any thread. Its timers that are due then fire. */
void tb_clock_advance (TbClock *clock, gint64 duration_ns);

/* A repeating timer on the thread's default main context. Destroy and unref it to end it, and
 * do so before the clock is freed. */
GSource *tb_clock_new_timer (TbClock *clock, gint64 period_ns, GSourceFunc callback,
                             gpointer user_data);
