#include "formats/local-time.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/error.h"
#include "core/length.h"
#include "formats/timestamp.h"

const char *
tb_zone_get_assumption_text (void)
{
  return _ ("the times name no zone and are taken as UTC; set “timezone” if they are local");
}

GTimeZone *
tb_zone_new (const char *name, GError **error)
{
  GTimeZone *zone = NULL;
  gint64 offset_ns;
  const gboolean is_fixed = tb_time_parse_zone (name, strlen (name), &offset_ns);

  /* GLib would read UTC+1 as POSIX does, an hour west, and a path as a file to open. */
  if (g_ascii_isalpha (*name) && !strchr (name, '.') && !(is_fixed && strpbrk (name, "+-")))
    zone = g_time_zone_new_identifier (name);
  if (!zone && is_fixed)
    zone = g_time_zone_new_offset ((gint32) (offset_ns / TB_SECOND_NS));
  if (!zone)
    tb_fail (error, TB_ERROR_GRAPH,
             _ ("unknown time zone “%s”; give a name such as Europe/Berlin, or an offset such as "
                "+01:00"),
             name);
  return zone;
}

static gint64
get_offset_ns (GTimeZone *zone, gint64 time_ns)
{
  const int interval = g_time_zone_find_interval (zone, G_TIME_TYPE_UNIVERSAL,
                                                  tb_floor_divide (time_ns, TB_SECOND_NS));

  return g_time_zone_get_offset (zone, interval) * TB_SECOND_NS;
}

/* @first_ns is the one that the series, in its direction, comes to first. */
static gint64
choose_of_two (const TbLocalClock *clock, gint64 first_ns, gint64 second_ns)
{
  const gint64 ahead_ns = (first_ns - clock->previous_ns) * (second_ns > first_ns ? 1 : -1);

  if (clock->n_alike == 0 || ahead_ns > 0)
    return first_ns;
  /* Hourly rows show the same time twice running, but so do several sensors in one table. */
  if (ahead_ns == 0 &&
      (ABS (clock->step_ns) < ABS (second_ns - first_ns) || clock->n_alike < clock->n_alike_before))
    return first_ns;
  return second_ns;
}

static gboolean
resolve_afresh (TbLocalClock *clock, gint64 wall_ns, gint64 *time_ns)
{
  const gint64 day_ns = tb_floor_divide (wall_ns, TB_DAY_NS) * TB_DAY_NS;
  const gint64 before_ns = get_offset_ns (clock->zone, day_ns - TB_DAY_NS);
  const gint64 after_ns = get_offset_ns (clock->zone, day_ns + 2 * TB_DAY_NS);
  const gint64 early_ns = wall_ns - before_ns, late_ns = wall_ns - after_ns;
  const gboolean is_before = get_offset_ns (clock->zone, early_ns) == before_ns;
  const gboolean is_after = get_offset_ns (clock->zone, late_ns) == after_ns;

  *time_ns = is_before ? early_ns : late_ns;
  if (before_ns == after_ns) {
    clock->steady_from_ns = day_ns;
    clock->steady_to_ns = day_ns + TB_DAY_NS;
    clock->steady_offset_ns = before_ns;
  } else if (is_before && is_after) {
    *time_ns = clock->step_ns < 0 ? choose_of_two (clock, late_ns, early_ns)
                                  : choose_of_two (clock, early_ns, late_ns);
  }
  return is_before || is_after;
}

gboolean
tb_local_clock_resolve (TbLocalClock *clock, gint64 wall_ns, gint64 *time_ns)
{
  if (wall_ns >= clock->steady_from_ns && wall_ns < clock->steady_to_ns)
    *time_ns = wall_ns - clock->steady_offset_ns;
  else if (!resolve_afresh (clock, wall_ns, time_ns))
    return FALSE;

  if (clock->n_alike > 0 && *time_ns != clock->previous_ns) {
    clock->step_ns = *time_ns - clock->previous_ns;
    clock->n_alike_before = clock->n_alike;
    clock->n_alike = 0;
  }
  clock->n_alike++;
  clock->previous_ns = *time_ns;
  return TRUE;
}
