/* Lays a plot out, and draws its frame: grid, playhead and cursor. */
#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "plot/layers.h"
#include "plot/wording.h"

#define MIN_AREA_HEIGHT_PX 56
#define LANE_GAP_PX 4
#define GRID_OPACITY 0.08
#define MAX_TICKS 50

static void
threshold_clear (gpointer data)
{
  g_free (((TbThreshold *) data)->label);
}

static void
alarm_clear (gpointer data)
{
  g_free (((TbPlotAlarm *) data)->name);
}

TbPlot *
tb_plot_new (TbSeries *series, guint hue)
{
  TbPlot *plot = g_new0 (TbPlot, 1);

  plot->series = series;
  plot->hue = hue % TB_N_HUES;
  plot->thresholds = g_array_new (FALSE, FALSE, sizeof (TbThreshold));
  g_array_set_clear_func (plot->thresholds, threshold_clear);
  plot->alarms = g_array_new (FALSE, FALSE, sizeof (TbPlotAlarm));
  g_array_set_clear_func (plot->alarms, alarm_clear);
  return plot;
}

void
tb_plot_free (TbPlot *plot)
{
  g_array_unref (plot->thresholds);
  g_array_unref (plot->alarms);
  g_free (plot);
}

void
tb_plot_add_threshold (TbPlot *plot, double value, const char *label, gboolean is_alarm)
{
  const TbThreshold threshold = { value, g_strdup (label), is_alarm };

  g_array_append_val (plot->thresholds, threshold);
}

void
tb_plot_add_alarm (TbPlot *plot, const char *name, TbAlarmLog *log, double above, double below)
{
  const TbPlotAlarm alarm = { g_strdup (name), log, above, below };
  g_autofree char *upper = g_strdup_printf (_ ("alarm above %.10g"), above);
  g_autofree char *lower = g_strdup_printf (_ ("alarm below %.10g"), below);

  g_array_append_val (plot->alarms, alarm);
  if (!isnan (above))
    tb_plot_add_threshold (plot, above, upper, TRUE);
  if (!isnan (below))
    tb_plot_add_threshold (plot, below, lower, TRUE);
}

gint64
tb_scene_get_reading_time (const TbScene *scene)
{
  if (scene->cursor_ns != TB_NO_TIME && scene->cursor_ns <= scene->playhead_ns)
    return scene->cursor_ns;
  return scene->now_ns;
}

static int
get_lanes_height (const TbPlot *plot)
{
  return (int) tb_plot_count_lanes (plot) * TB_LANE_HEIGHT_PX + 2 * LANE_GAP_PX;
}

int
tb_plot_get_min_height (const TbPlot *plot)
{
  return TB_HEADER_HEIGHT_PX + MIN_AREA_HEIGHT_PX + get_lanes_height (plot);
}

static TbValueAxis
make_scale (const TbCanvas *canvas, double bottom_px)
{
  const GArray *thresholds = canvas->plot->thresholds;
  g_autofree double *wanted = g_new (double, thresholds->len);
  guint n_wanted = 0;

  for (guint i = 0; i < thresholds->len; i++)
    if (g_array_index (thresholds, TbThreshold, i).is_alarm)
      wanted[n_wanted++] = g_array_index (thresholds, TbThreshold, i).value;
  return tb_value_axis_make (canvas->bins, canvas->info, wanted, n_wanted, TB_HEADER_HEIGHT_PX,
                             bottom_px);
}

static void
draw_value_ticks (const TbCanvas *canvas)
{
  TbPainter *painter = canvas->painter;
  const TbValueAxis *scale = &canvas->scale;
  const double first = ceil (scale->low / scale->step);
  TbTextStyle style = { .color = painter->palette->dim_text, .anchor = 1 };

  for (int i = 0; i < MAX_TICKS && (first + i) * scale->step <= scale->high; i++) {
    const double value = (first + i) * scale->step;
    const double y = MIN (round (tb_value_axis_to_y (scale, value)), scale->bottom_px - 1);
    /* A band of this size is rounded to the place of the step's one digit. */
    g_autofree char *label = tb_dup_number_text (value, 3.5 * scale->step);

    cairo_rectangle (painter->cr, TB_LEFT_MARGIN_PX, y, canvas->scene->axis.n_columns, 1);
    tb_painter_fill (painter, painter->palette->text, GRID_OPACITY);
    style.size_px = TB_SMALL_TEXT_PX;
    style.size_px *=
        MIN (1, (TB_LEFT_MARGIN_PX - 10) / tb_painter_measure_text (painter, label, style));
    tb_painter_show_text (painter, label, TB_LEFT_MARGIN_PX - 8, MIN (y + 4, scale->bottom_px),
                          style);
  }
}

static void
add_vertical (const TbCanvas *canvas, gint64 time_ns, double bottom_px)
{
  const double x = floor (tb_time_axis_to_x (&canvas->scene->axis, time_ns));

  if (x >= TB_LEFT_MARGIN_PX && x < canvas->right_px)
    cairo_rectangle (canvas->painter->cr, x, canvas->scale.top_px, 1,
                     bottom_px - canvas->scale.top_px);
}

static void
add_area (const TbCanvas *canvas)
{
  cairo_rectangle (canvas->painter->cr, TB_LEFT_MARGIN_PX, canvas->scale.top_px,
                   canvas->scene->axis.n_columns, canvas->scale.bottom_px - canvas->scale.top_px);
}

static void
draw_grid (const TbCanvas *canvas)
{
  g_autoptr (GArray) ticks = tb_time_axis_dup_ticks (&canvas->scene->axis);
  const TbColor color = canvas->painter->palette->text;

  add_area (canvas);
  tb_painter_fill (canvas->painter, color, 0.025);
  for (guint i = 0; i < ticks->len; i++)
    add_vertical (canvas, g_array_index (ticks, TbTimeTick, i).time_ns, canvas->scale.bottom_px);
  tb_painter_fill (canvas->painter, color, GRID_OPACITY);
  if (canvas->bins->len > 0)
    draw_value_ticks (canvas);
}

static void
draw_area (const TbCanvas *canvas)
{
  cairo_save (canvas->painter->cr);
  add_area (canvas);
  cairo_clip (canvas->painter->cr);
  if (tb_plot_has_quality (canvas->plot))
    tb_draw_bands (canvas);
  tb_draw_line (canvas);
  tb_draw_thresholds (canvas);
  cairo_restore (canvas->painter->cr);
}

static void
draw_cursor (const TbCanvas *canvas, double bottom_px)
{
  const TbScene *scene = canvas->scene;
  TbPainter *painter = canvas->painter;
  TbReading reading;
  double x;

  add_vertical (canvas, scene->cursor_ns, bottom_px);
  tb_painter_fill (painter, painter->palette->text, 0.55);
  if (!tb_series_read (canvas->plot->series, MIN (scene->cursor_ns, scene->playhead_ns), &reading))
    return;
  x = tb_time_axis_to_x (&scene->axis, reading.time_ns);
  if (x < TB_LEFT_MARGIN_PX || x > canvas->right_px)
    return;
  for (int radius = 5; radius >= 3; radius -= 2) {
    cairo_arc (painter->cr, x, tb_value_axis_to_y (&canvas->scale, reading.value), radius, 0,
               2 * G_PI);
    tb_painter_fill (painter, radius == 5 ? painter->palette->background : painter->palette->text,
                     1);
  }
}

void
tb_plot_draw (const TbPlot *plot, TbPainter *painter, const TbScene *scene, int height)
{
  g_autoptr (TbChannelInfo) info = tb_series_dup_info (plot->series);
  g_autoptr (GArray) bins = tb_decimate (plot->series, scene);
  TbCanvas canvas = {
    .plot = plot,
    .scene = scene,
    .painter = painter,
    .info = info,
    .hue = painter->palette->hues[plot->hue],
    .right_px = TB_LEFT_MARGIN_PX + scene->axis.n_columns,
    .bins = bins,
  };

  height = MAX (height, tb_plot_get_min_height (plot));
  canvas.scale = make_scale (&canvas, height - get_lanes_height (plot));
  tb_draw_header (&canvas);
  draw_grid (&canvas);
  draw_area (&canvas);
  tb_draw_lanes (&canvas, canvas.scale.bottom_px + LANE_GAP_PX);
  if (scene->shows_playhead) {
    add_vertical (&canvas, scene->playhead_ns, height - LANE_GAP_PX);
    tb_painter_fill (painter, painter->palette->text, 0.3);
  }
  if (scene->cursor_ns != TB_NO_TIME)
    draw_cursor (&canvas, height - LANE_GAP_PX);
}
