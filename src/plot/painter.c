#include "plot/painter.h"

#include <math.h>

#define HATCH_SPACING_PX 6
#define PILL_RADIUS_PX 6

static const TbPalette light_palette = {
  .background = 0xffffff,
  .text = 0x241f31,
  .dim_text = 0x5e5c64,
  .lost = 0xe01b24,
  .hues = { 0x1c71d8, 0x0b8585, 0x865e3c, 0x4c5fa8, 0x813d9c, 0x5a7d12 },
  .states = { 0x1b8553, 0x6c6a72, 0xb26a00, 0xc01c28 },
};

static const TbPalette dark_palette = {
  .background = 0x1e1e1e,
  .text = 0xffffff,
  .dim_text = 0xb4b3b0,
  .lost = 0xf66151,
  .hues = { 0x78aeed, 0x4fd2cb, 0xcdab8f, 0xa9b4f5, 0xdc8add, 0xb5d66b },
  .states = { 0x57e389, 0xb4b3b0, 0xf8c145, 0xff7b63 },
};

const TbPalette *
tb_palette_get (gboolean is_dark)
{
  return is_dark ? &dark_palette : &light_palette;
}

void
tb_painter_init (TbPainter *painter, cairo_t *cr, gboolean is_dark, const char *font_family)
{
  PangoFontDescription *font = pango_font_description_new ();
  PangoAttrList *attributes = pango_attr_list_new ();
  cairo_font_options_t *options = cairo_font_options_create ();

  *painter = (TbPainter){ cr, tb_palette_get (is_dark), pango_cairo_create_layout (cr) };
  /* Colour fringes suit one monitor only, and a picture travels. */
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  pango_cairo_context_set_font_options (pango_layout_get_context (painter->layout), options);
  pango_font_description_set_family (font, font_family ? font_family : "Cantarell,sans-serif");
  pango_layout_set_font_description (painter->layout, font);
  /* Digits of one width keep changing numbers still. */
  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  pango_layout_set_attributes (painter->layout, attributes);
  pango_layout_set_single_paragraph_mode (painter->layout, TRUE);
  /* Names of channels often differ only at their end. */
  pango_layout_set_ellipsize (painter->layout, PANGO_ELLIPSIZE_MIDDLE);

  cairo_font_options_destroy (options);
  pango_attr_list_unref (attributes);
  pango_font_description_free (font);
}

void
tb_painter_clear (TbPainter *painter)
{
  g_clear_object (&painter->layout);
}

void
tb_painter_set_color (TbPainter *painter, TbColor color, double opacity)
{
  cairo_set_source_rgba (painter->cr, ((color >> 16) & 0xff) / 255.0, ((color >> 8) & 0xff) / 255.0,
                         (color & 0xff) / 255.0, opacity);
}

void
tb_painter_fill (TbPainter *painter, TbColor color, double opacity)
{
  tb_painter_set_color (painter, color, opacity);
  cairo_fill (painter->cr);
}

void
tb_painter_hatch (TbPainter *painter, TbColor color, double opacity, gboolean is_crossed)
{
  cairo_t *cr = painter->cr;
  double left, top, right, bottom, height;

  if (!cairo_has_current_point (cr))
    return;
  cairo_save (cr);
  cairo_clip (cr);
  cairo_clip_extents (cr, &left, &top, &right, &bottom);
  height = bottom - top;
  /* The lines are fixed to the page, so that they stand still while the area grows. */
  for (int i = (int) floor ((left + top) / HATCH_SPACING_PX); i * HATCH_SPACING_PX < right + bottom;
       i++) {
    cairo_move_to (cr, i * HATCH_SPACING_PX - top, top);
    cairo_rel_line_to (cr, -height, height);
  }
  for (int i = (int) floor ((left - bottom) / HATCH_SPACING_PX);
       is_crossed && i * HATCH_SPACING_PX < right - top; i++) {
    cairo_move_to (cr, i * HATCH_SPACING_PX + top, top);
    cairo_rel_line_to (cr, height, height);
  }
  tb_painter_set_color (painter, color, opacity);
  cairo_set_line_width (cr, 1);
  cairo_stroke (cr);
  cairo_restore (cr);
}

void
tb_painter_add_pill (TbPainter *painter, double x, double y, double width, double height)
{
  const double radius = MIN (PILL_RADIUS_PX, MIN (width, height) / 2);

  cairo_new_sub_path (painter->cr);
  for (int corner = 0; corner < 4; corner++) {
    const gboolean is_right = corner == 0 || corner == 3;
    cairo_arc (painter->cr, is_right ? x + width - radius : x + radius,
               corner < 2 ? y + height - radius : y + radius, radius, corner * G_PI_2,
               (corner + 1) * G_PI_2);
  }
  cairo_close_path (painter->cr);
}

double
tb_painter_measure_text (TbPainter *painter, const char *text, TbTextStyle style)
{
  PangoFontDescription *font =
      pango_font_description_copy (pango_layout_get_font_description (painter->layout));
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  int width;

  pango_font_description_set_absolute_size (font, style.size_px * PANGO_SCALE);
  pango_font_description_set_weight (font, style.is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description (painter->layout, font);
  pango_font_description_free (font);
  pango_layout_set_auto_dir (painter->layout, FALSE);
  pango_layout_set_width (
      painter->layout, style.max_width != 0 ? (int) (MAX (style.max_width, 1) * PANGO_SCALE) : -1);
  pango_layout_set_text (painter->layout, valid, -1);
  pango_layout_get_pixel_size (painter->layout, &width, NULL);
  return width;
}

double
tb_painter_show_text (TbPainter *painter, const char *text, double x, double y, TbTextStyle style)
{
  const double width = tb_painter_measure_text (painter, text, style);

  tb_painter_set_color (painter, style.color, 1);
  cairo_move_to (painter->cr, round (x - style.anchor * width),
                 round (y) - (double) pango_layout_get_baseline (painter->layout) / PANGO_SCALE);
  pango_cairo_show_layout (painter->cr, painter->layout);
  cairo_new_path (painter->cr);
  return width;
}
