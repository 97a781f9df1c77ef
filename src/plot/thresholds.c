/* Dashed lines, each with a label at the first place where it hides no value. */
#include <math.h>

#include "plot/layers.h"

#define LABEL_HEIGHT_PX 14
#define LABEL_GAP_PX 2
#define LABEL_PADDING_PX 4

/* The first x from @x on at which a label with its top at @top_px is free of values. */
static double
find_free_x (const TbCanvas *canvas, double x, double top_px, double width)
{
  if (top_px < canvas->scale.top_px || top_px + LABEL_HEIGHT_PX > canvas->scale.bottom_px)
    return INFINITY;
  for (guint i = 0; i < canvas->bins->len; i++) {
    const TbBin *bin = &g_array_index (canvas->bins, TbBin, i);
    const double bin_x = tb_time_axis_to_x (&canvas->scene->axis, bin->first_ns);

    if (bin_x > x + width)
      break;
    if (bin_x >= x && tb_value_axis_to_y (&canvas->scale, bin->summary.min) >= top_px &&
        tb_value_axis_to_y (&canvas->scale, bin->summary.max) <= top_px + LABEL_HEIGHT_PX)
      x = ceil (bin_x) + LABEL_PADDING_PX;
  }
  return x + width <= canvas->right_px ? x : INFINITY;
}

/* Above or below the line at @y, from @x on. Returns where the next label may begin. */
static double
draw_label (const TbCanvas *canvas, const char *label, TbColor color, double x, double y)
{
  TbPainter *painter = canvas->painter;
  const TbTextStyle style = { .size_px = TB_SMALL_TEXT_PX, .color = color };
  const double width = tb_painter_measure_text (painter, label, style) + 2 * LABEL_PADDING_PX;
  const double above = y - LABEL_GAP_PX - LABEL_HEIGHT_PX;
  const double below = y + 1 + LABEL_GAP_PX;
  const double above_x = find_free_x (canvas, x, above, width);
  const double below_x = find_free_x (canvas, x, below, width);
  const double top = below_x < above_x || above < canvas->scale.top_px ? below : above;

  if (isfinite (MIN (above_x, below_x)))
    x = MIN (above_x, below_x);
  tb_painter_add_pill (painter, x, top, width, LABEL_HEIGHT_PX);
  tb_painter_fill (painter, painter->palette->background, 0.6);
  tb_painter_show_text (painter, label, x + LABEL_PADDING_PX, top + LABEL_HEIGHT_PX - 3, style);
  return x + width + LABEL_PADDING_PX;
}

static void
draw_dashes (const TbCanvas *canvas, TbColor color, double y)
{
  static const double dashes[] = { 6, 4 };
  cairo_t *cr = canvas->painter->cr;

  cairo_move_to (cr, TB_LEFT_MARGIN_PX, y + 0.5);
  cairo_line_to (cr, canvas->right_px, y + 0.5);
  tb_painter_set_color (canvas->painter, color, 1);
  cairo_set_line_width (cr, 1);
  cairo_set_dash (cr, dashes, G_N_ELEMENTS (dashes), 0);
  cairo_stroke (cr);
  cairo_set_dash (cr, NULL, 0, 0);
}

/* An alarm's limit that is off the scale is still named, at the edge that it lies beyond. */
void
tb_draw_thresholds (const TbCanvas *canvas)
{
  const TbPalette *palette = canvas->painter->palette;
  const TbValueAxis *scale = &canvas->scale;
  double x = TB_LEFT_MARGIN_PX + LABEL_PADDING_PX;

  for (guint i = 0; canvas->bins->len > 0 && i < canvas->plot->thresholds->len; i++) {
    const TbThreshold *threshold = &g_array_index (canvas->plot->thresholds, TbThreshold, i);
    const TbColor color =
        threshold->is_alarm ? palette->states[TB_ALARM_SURELY] : palette->dim_text;
    const double y = round (tb_value_axis_to_y (scale, threshold->value));

    if (y >= scale->top_px && y <= scale->bottom_px) {
      draw_dashes (canvas, color, y);
      x = draw_label (canvas, threshold->label, color, x, y);
    } else if (threshold->is_alarm) {
      g_autofree char *label =
          g_strconcat (y < scale->top_px ? "↑ " : "↓ ", threshold->label, NULL);
      x = draw_label (canvas, label, color, x, CLAMP (y, scale->top_px, scale->bottom_px));
    }
  }
}
