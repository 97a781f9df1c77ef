/* The layers of a plot, one function each. Private to this folder. */
#pragma once

#include "plot/plot.h"
#include "plot/value-axis.h"

#define TB_HEADER_HEIGHT_PX 48
#define TB_LANE_HEIGHT_PX 13
#define TB_ACCURACY_OPACITY 0.26
#define TB_CONFIDENCE_OPACITY 0.2
#define TB_HATCH_OPACITY 0.55

/* One plot, being drawn. */
typedef struct {
  const TbPlot *plot;
  const TbScene *scene;
  TbPainter *painter;
  const TbChannelInfo *info;
  TbColor hue;
  double right_px;
  GArray *bins; /* TbBin: one for each column that has values, and a neighbour on either side */
  TbValueAxis scale;
} TbCanvas;

static inline gboolean
tb_plot_has_quality (const TbPlot *plot)
{
  return tb_series_get_propagation (plot->series) != TB_PROPAGATION_OFF;
}

/* decimation.c. The cost depends on the number of columns, not of rows. */
GArray *tb_decimate (TbSeries *series, const TbScene *scene);
/* The part of a column that the playhead has revealed; FALSE if there is none. */
gboolean tb_scene_get_column (const TbScene *scene, int column, gint64 *start_ns, gint64 *last_ns);

/* trace.c */
void tb_draw_bands (const TbCanvas *canvas);
void tb_draw_line (const TbCanvas *canvas);
void tb_draw_filled_marker (TbPainter *painter, TbColor color, double x, double y);

/* lanes.c: the strips under the plot area, from @top_px down. */
guint tb_plot_count_lanes (const TbPlot *plot);
void tb_draw_lanes (const TbCanvas *canvas, double top_px);

/* thresholds.c */
void tb_draw_thresholds (const TbCanvas *canvas);

/* header.c */
void tb_draw_header (const TbCanvas *canvas);
