#include "ops/spans.h"

/* @count days or months after local midnight on 1 January 1970. */
static gint64
get_calendar_ns (GTimeZone *zone, gint64 n_months, gint64 n_days)
{
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autoptr (GDateTime) midnight = NULL;
  const gint64 n_years = tb_floor_divide (n_months, 12);
  GDate date;

  g_date_clear (&date, 1);
  g_date_set_dmy (&date, 1, (GDateMonth) (n_months - 12 * n_years + 1),
                  (GDateYear) (1970 + n_years));
  g_date_set_julian (&date, (guint32) (g_date_get_julian (&date) + n_days));
  midnight = g_date_time_new (zone ? zone : utc, g_date_get_year (&date), g_date_get_month (&date),
                              g_date_get_day (&date), 0, 0, 0);
  return g_date_time_to_unix (midnight) * TB_SECOND_NS;
}

static gboolean
is_calendar (TbLength length)
{
  return length.unit == TB_LENGTH_DAYS || length.unit == TB_LENGTH_MONTHS;
}

/* Where span @number starts, plus @extra, which is a calendar length or none. */
static gint64
get_boundary_ns (const TbSpans *spans, gint64 number, TbLength extra)
{
  const gint64 steps = number * spans->step.count;

  return get_calendar_ns (spans->zone,
                          (spans->step.unit == TB_LENGTH_MONTHS ? steps : 0) +
                              (extra.unit == TB_LENGTH_MONTHS ? extra.count : 0),
                          (spans->step.unit == TB_LENGTH_DAYS ? steps : 0) +
                              (extra.unit == TB_LENGTH_DAYS ? extra.count : 0));
}

gint64
tb_spans_get_start_ns (const TbSpans *spans, gint64 number)
{
  return is_calendar (spans->step) ? get_boundary_ns (spans, number, (TbLength){ 0 })
                                   : number * spans->step.count;
}

gint64
tb_spans_get_end_ns (const TbSpans *spans, gint64 number)
{
  /* A month that slides by days or hours has no calendar length, and takes the mean one. */
  if (is_calendar (spans->length) && spans->length.unit <= spans->step.unit)
    return get_boundary_ns (spans, number, spans->length);
  return tb_spans_get_start_ns (spans, number) + tb_length_to_ns (spans->length);
}

gint64
tb_spans_find_first_open (const TbSpans *spans, gint64 time_ns)
{
  gint64 number =
      tb_floor_divide (time_ns - tb_length_to_ns (spans->length), tb_length_to_ns (spans->step));

  while (tb_spans_get_end_ns (spans, number) > time_ns)
    number--;
  while (tb_spans_get_end_ns (spans, number) <= time_ns)
    number++;
  return number;
}
