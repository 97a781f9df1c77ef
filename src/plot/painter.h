/* What all layers of a plot draw with: a cairo context, a palette, text and hatching. */
#pragma once

#include <pango/pangocairo.h>

#include "plot/alarm-log.h"

#define TB_N_HUES 6

/* 0xRRGGBB. */
typedef guint32 TbColor;

typedef struct {
  TbColor background;
  TbColor text;
  TbColor dim_text;
  TbColor lost;            /* readings that never came */
  TbColor hues[TB_N_HUES]; /* of channels; none is red or amber, which alarms use */
  TbColor states[TB_N_ALARM_STATES];
} TbPalette;

const TbPalette *tb_palette_get (gboolean is_dark);

typedef struct {
  cairo_t *cr;
  const TbPalette *palette;
  PangoLayout *layout;
} TbPainter;

/* @font_family may be NULL. */
void tb_painter_init (TbPainter *painter, cairo_t *cr, gboolean is_dark, const char *font_family);
void tb_painter_clear (TbPainter *painter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TbPainter, tb_painter_clear)

void tb_painter_set_color (TbPainter *painter, TbColor color, double opacity);
/* Fills the current path. */
void tb_painter_fill (TbPainter *painter, TbColor color, double opacity);
/* Fills the current path with diagonal lines, crossed or not. */
void tb_painter_hatch (TbPainter *painter, TbColor color, double opacity, gboolean is_crossed);
/* Adds a rectangle with round corners to the path. */
void tb_painter_add_pill (TbPainter *painter, double x, double y, double width, double height);

#define TB_SMALL_TEXT_PX 11
#define TB_BODY_TEXT_PX 12
#define TB_TITLE_TEXT_PX 15

typedef struct {
  double size_px;
  TbColor color;
  gboolean is_bold;
  double anchor;    /* which part of the text lies at x: 0 its start, 1 its end */
  double max_width; /* longer text loses its middle; 0 for no limit */
} TbTextStyle;

/* Both take plain text, and return its width. @y is the baseline. */
double tb_painter_measure_text (TbPainter *painter, const char *text, TbTextStyle style);
double tb_painter_show_text (TbPainter *painter, const char *text, double x, double y,
                             TbTextStyle style);
