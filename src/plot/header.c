/* The two lines above a plot: the channel, the value that is read, and its quality in words. */
#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "plot/layers.h"
#include "plot/wording.h"

#define TITLE_BASELINE_PX 22
#define DETAIL_BASELINE_PX 40
#define BADGE_HEIGHT_PX 20
#define GAP_PX 10

static char *
dup_detail_text (const TbPlot *plot, const TbReading *reading, const TbChannelInfo *info,
                 gint64 now_ns)
{
  g_autofree char *bands = NULL;
  g_autofree char *quality = NULL;

  if (!tb_plot_has_quality (plot))
    return g_strdup (_ ("values only: quality is turned off"));
  bands = tb_reading_dup_band_text (reading, info);
  quality = tb_reading_dup_quality_text (reading, now_ns);
  return g_strconcat (bands, " · ", quality, NULL);
}

char *
tb_plot_dup_description (const TbPlot *plot, gint64 time_ns, const char *separator)
{
  g_autoptr (TbChannelInfo) info = tb_series_dup_info (plot->series);
  g_autofree char *value = NULL;
  g_autofree char *detail = NULL;
  TbReading reading;

  if (!tb_series_read (plot->series, time_ns, &reading))
    return g_strdup (_ ("no value"));
  value = tb_reading_dup_value_text (&reading, info, tb_plot_has_quality (plot));
  detail = dup_detail_text (plot, &reading, info, time_ns);
  return g_strconcat (value, separator, detail, NULL);
}

/* Ends at @right_px, and returns where the next one may end. */
static double
draw_badge (TbPainter *painter, const char *text, TbColor color, gboolean is_solid, double right_px)
{
  const TbTextStyle style = {
    .size_px = TB_BODY_TEXT_PX,
    .color = is_solid ? painter->palette->background : color,
    .is_bold = TRUE,
    .max_width = 200,
  };
  const double width = tb_painter_measure_text (painter, text, style) + 16;

  tb_painter_add_pill (painter, right_px - width, TITLE_BASELINE_PX - 15, width, BADGE_HEIGHT_PX);
  tb_painter_fill (painter, color, is_solid ? 1 : 0.14);
  tb_painter_show_text (painter, text, right_px - width + 8, TITLE_BASELINE_PX - 1, style);
  return right_px - width - GAP_PX / 2.0;
}

static double
draw_alarm_badges (const TbCanvas *canvas, gint64 time_ns)
{
  double right_px = canvas->right_px;

  for (guint i = 0; i < canvas->plot->alarms->len; i++) {
    const TbPlotAlarm *alarm = &g_array_index (canvas->plot->alarms, TbPlotAlarm, i);
    g_autofree char *text = NULL;
    TbAlarmState state;

    if (!tb_alarm_log_read (alarm->log, time_ns, time_ns, &state))
      continue;
    text = g_strdup_printf ("%s: %s", alarm->name,
                            tb_alarm_state_get_text (state, alarm->above, alarm->below));
    right_px = draw_badge (canvas->painter, text, canvas->painter->palette->states[state],
                           state == TB_ALARM_SURELY, right_px);
  }
  return right_px;
}

static double
draw_silence_badge (const TbCanvas *canvas, const TbReading *reading, gint64 now_ns,
                    double right_px)
{
  const gint64 silence_ns = tb_series_get_silence_ns (canvas->plot->series, reading, now_ns);
  g_autofree char *span = tb_dup_span_text ((double) silence_ns);
  /* TRANSLATORS: %s is a duration, such as "5 min". */
  g_autofree char *text = g_strdup_printf (_ ("no value for %s"), span);

  if (silence_ns == 0)
    return right_px;
  return draw_badge (canvas->painter, text, canvas->painter->palette->lost, FALSE, right_px);
}

static void
draw_title (const TbCanvas *canvas, const char *value, double right_px)
{
  TbPainter *painter = canvas->painter;
  TbTextStyle style = { .size_px = TB_TITLE_TEXT_PX, .color = painter->palette->text };
  double x = TB_LEFT_MARGIN_PX;
  const double name_width = right_px - x - tb_painter_measure_text (painter, value, style) - GAP_PX;

  x += GAP_PX + tb_painter_show_text (painter, canvas->info->name, x, TITLE_BASELINE_PX,
                                      (TbTextStyle){ .size_px = TB_TITLE_TEXT_PX,
                                                     .color = canvas->hue,
                                                     .is_bold = TRUE,
                                                     .max_width = MAX (name_width, 60) });
  style.max_width = MAX (right_px - x, 1);
  tb_painter_show_text (painter, value, x, TITLE_BASELINE_PX, style);
  tb_painter_show_text (painter, tb_series_get_node_id (canvas->plot->series),
                        TB_LEFT_MARGIN_PX - 8, TITLE_BASELINE_PX,
                        (TbTextStyle){ .size_px = TB_BODY_TEXT_PX,
                                       .color = painter->palette->dim_text,
                                       .anchor = 1,
                                       .max_width = TB_LEFT_MARGIN_PX - 12 });
}

void
tb_draw_header (const TbCanvas *canvas)
{
  const TbPlot *plot = canvas->plot;
  const gint64 now_ns = tb_scene_get_reading_time (canvas->scene);
  const gint64 time_ns = MIN (now_ns, canvas->scene->playhead_ns);
  double right_px = draw_alarm_badges (canvas, time_ns);
  g_autofree char *value = NULL;
  g_autofree char *detail = NULL;
  TbReading reading;

  if (tb_series_read (plot->series, time_ns, &reading)) {
    value = tb_reading_dup_value_text (&reading, canvas->info, tb_plot_has_quality (plot));
    detail = dup_detail_text (plot, &reading, canvas->info, now_ns);
    right_px = draw_silence_badge (canvas, &reading, now_ns, right_px);
  }
  draw_title (canvas, value ? value : "", right_px);
  tb_painter_show_text (canvas->painter, detail ? detail : _ ("no value yet"), TB_LEFT_MARGIN_PX,
                        DETAIL_BASELINE_PX,
                        (TbTextStyle){ .size_px = TB_BODY_TEXT_PX,
                                       .color = canvas->painter->palette->dim_text,
                                       .max_width = canvas->right_px - TB_LEFT_MARGIN_PX });
}
