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
#define MIN_NAME_PX 60

static char *
dup_detail_text (const TbPlot *plot, const TbReading *reading, const TbChannelInfo *info,
                 gint64 now_ns, TbDetail detail)
{
  if (!tb_plot_has_quality (plot))
    return g_strdup (_ ("values only: quality is turned off"));
  return tb_reading_dup_quality_text (reading, info, now_ns, detail);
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
  detail = dup_detail_text (plot, &reading, info, time_ns, TB_DETAIL_ALL);
  return g_strconcat (value, separator, detail, NULL);
}

/* Badges fill the title's line from the right. */
typedef struct {
  double left_px, right_px;
} Room;

/* Says @brief if @text does not fit, and nothing if neither does: the value comes first, and the
 * strips below tell the same. */
static void
draw_badge (TbPainter *painter, const char *text, const char *brief, TbColor color,
            gboolean is_solid, Room *room)
{
  const char *const choices[] = { text, brief };
  const TbTextStyle style = {
    .size_px = TB_BODY_TEXT_PX,
    .color = is_solid ? painter->palette->background : color,
    .is_bold = TRUE,
  };

  for (guint i = 0; i < G_N_ELEMENTS (choices); i++) {
    const double width = tb_painter_measure_text (painter, choices[i], style) + 16;
    const double x = room->right_px - width;

    if (x < room->left_px)
      continue;
    tb_painter_add_pill (painter, x, TITLE_BASELINE_PX - 15, width, BADGE_HEIGHT_PX);
    tb_painter_fill (painter, color, is_solid ? 1 : 0.14);
    tb_painter_show_text (painter, choices[i], x + 8, TITLE_BASELINE_PX - 1, style);
    room->right_px = x - GAP_PX / 2.0;
    return;
  }
}

static void
draw_alarm_badges (const TbCanvas *canvas, gint64 time_ns, Room *room)
{
  for (guint i = 0; i < canvas->plot->alarms->len; i++) {
    const TbPlotAlarm *alarm = &g_array_index (canvas->plot->alarms, TbPlotAlarm, i);
    g_autofree char *text = NULL;
    const char *brief;
    TbAlarmState state;

    if (!tb_alarm_log_read (alarm->log, time_ns, time_ns, &state))
      continue;
    brief = tb_alarm_state_get_text (state, alarm->above, alarm->below);
    text = g_strdup_printf ("%s: %s", alarm->name, brief);
    draw_badge (canvas->painter, text, brief, canvas->painter->palette->states[state],
                state == TB_ALARM_SURELY, room);
  }
}

static void
draw_silence_badge (const TbCanvas *canvas, const TbReading *reading, gint64 now_ns, Room *room)
{
  const gint64 silence_ns = tb_series_get_silence_ns (canvas->plot->series, reading, now_ns);
  g_autofree char *span = tb_dup_span_text ((double) silence_ns);
  /* TRANSLATORS: %s is a duration, such as "5 min". */
  g_autofree char *text = g_strdup_printf (_ ("no value for %s"), span);

  if (silence_ns != 0)
    draw_badge (canvas->painter, text, _ ("stale"), canvas->painter->palette->lost, FALSE, room);
}

/* A name may lose its middle, but a number that did would read as another. */
static void
draw_title (const TbCanvas *canvas, const TbReading *reading, gint64 time_ns, gint64 now_ns)
{
  TbPainter *painter = canvas->painter;
  const TbTextStyle style = { .size_px = TB_TITLE_TEXT_PX, .color = painter->palette->text };
  TbTextStyle name_style = { .size_px = TB_TITLE_TEXT_PX, .color = canvas->hue, .is_bold = TRUE };
  g_autofree char *value = reading ? tb_reading_dup_value_text (reading, canvas->info,
                                                                tb_plot_has_quality (canvas->plot))
                                   : g_strdup ("");
  const double taken_px =
      TB_LEFT_MARGIN_PX + GAP_PX + tb_painter_measure_text (painter, value, style);
  const double least_name_px =
      MIN (tb_painter_measure_text (painter, canvas->info->name, name_style) + 1, MIN_NAME_PX);
  Room room = { taken_px + least_name_px + GAP_PX / 2.0, canvas->right_px };
  double name_px;

  draw_alarm_badges (canvas, time_ns, &room);
  if (reading)
    draw_silence_badge (canvas, reading, now_ns, &room);
  name_style.max_width = MAX (room.right_px - taken_px, least_name_px);
  name_px = tb_painter_show_text (painter, canvas->info->name, TB_LEFT_MARGIN_PX, TITLE_BASELINE_PX,
                                  name_style);
  tb_painter_show_text (painter, value, TB_LEFT_MARGIN_PX + name_px + GAP_PX, TITLE_BASELINE_PX,
                        style);
  tb_painter_show_text (painter, tb_series_get_node_id (canvas->plot->series),
                        TB_LEFT_MARGIN_PX - 8, TITLE_BASELINE_PX,
                        (TbTextStyle){ .size_px = TB_BODY_TEXT_PX,
                                       .color = painter->palette->dim_text,
                                       .anchor = 1,
                                       .max_width = TB_LEFT_MARGIN_PX - 12 });
}

/* Says as much as fits whole. */
static void
draw_detail (const TbCanvas *canvas, const TbReading *reading, gint64 now_ns)
{
  const TbTextStyle style = { .size_px = TB_BODY_TEXT_PX,
                              .color = canvas->painter->palette->dim_text };

  for (int detail = TB_DETAIL_ALL; detail >= TB_DETAIL_COMPLETENESS; detail--) {
    g_autofree char *text =
        reading ? dup_detail_text (canvas->plot, reading, canvas->info, now_ns, (TbDetail) detail)
                : g_strdup (_ ("no value yet"));

    if (detail == TB_DETAIL_COMPLETENESS ||
        TB_LEFT_MARGIN_PX + tb_painter_measure_text (canvas->painter, text, style) <=
            canvas->right_px) {
      tb_painter_show_text (canvas->painter, text, TB_LEFT_MARGIN_PX, DETAIL_BASELINE_PX, style);
      return;
    }
  }
}

void
tb_draw_header (const TbCanvas *canvas)
{
  const gint64 now_ns = tb_scene_get_reading_time (canvas->scene);
  const gint64 time_ns = MIN (now_ns, canvas->scene->playhead_ns);
  TbReading reading;
  const gboolean has_reading = tb_series_read (canvas->plot->series, time_ns, &reading);

  draw_title (canvas, has_reading ? &reading : NULL, time_ns, now_ns);
  draw_detail (canvas, has_reading ? &reading : NULL, now_ns);
}
