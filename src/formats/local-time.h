/* Turns the readings of a wall clock into instants, across changes to and from daylight saving. */
#pragma once

#include <glib.h>

/* Takes a name such as "Europe/Berlin", or a fixed zone such as "UTC" or "+01:00". */
GTimeZone *tb_zone_new (const char *name, GError **error);

/* The warning for times that are taken as UTC for want of a zone. */
const char *tb_zone_get_assumption_text (void);

/* Follows one series of readings. Zero it, and lend it a zone. */
typedef struct {
  GTimeZone *zone;
  gint64 steady_from_ns, steady_to_ns; /* on the wall clock, where the offset is known */
  gint64 steady_offset_ns;
  gint64 previous_ns;
  gint64 step_ns; /* the last that was not zero */
  guint n_alike;  /* readings at previous_ns */
  guint n_alike_before;
} TbLocalClock;

/* FALSE for a time that the clock skipped. A time that it showed twice is the one that carries
 * the series on. */
gboolean tb_local_clock_resolve (TbLocalClock *clock, gint64 wall_ns, gint64 *time_ns);
