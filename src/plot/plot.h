/* One channel's plot, and the footer under a stack of them. The window and the command line both
 * draw with this. */
#pragma once

#include "plot/painter.h"
#include "plot/series.h"
#include "plot/time-axis.h"

#define TB_FOOTER_HEIGHT_PX 48

/* A dashed line across the plot. */
typedef struct {
  double value;
  char *label;
  gboolean is_alarm; /* it is kept in view, and has an alarm's colour */
} TbThreshold;

typedef struct {
  char *name;
  TbAlarmLog *log;
  double above, below; /* NaN where there is none */
} TbPlotAlarm;

/* The series and the logs are borrowed. */
typedef struct {
  TbSeries *series;
  guint hue;
  GArray *thresholds; /* TbThreshold */
  GArray *alarms;     /* TbPlotAlarm */
} TbPlot;

TbPlot *tb_plot_new (TbSeries *series, guint hue);
void tb_plot_free (TbPlot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbPlot, tb_plot_free)

void tb_plot_add_threshold (TbPlot *plot, double value, const char *label, gboolean is_alarm);
/* Adds its limits as thresholds too. */
void tb_plot_add_alarm (TbPlot *plot, const char *name, TbAlarmLog *log, double above,
                        double below);

/* What stacked plots share. */
typedef struct {
  TbTimeAxis axis;
  gint64 playhead_ns; /* nothing later is shown */
  gint64 now_ns;      /* what timeliness is counted to; past the playhead if a stream is silent */
  gint64 cursor_ns;   /* TB_NO_TIME without one */
  gboolean shows_playhead;
} TbScene;

/* What the header reads: the cursor's time, or else the present. */
gint64 tb_scene_get_reading_time (const TbScene *scene);

int tb_plot_get_min_height (const TbPlot *plot);
/* Both draw from (0, 0), over the whole width of the scene, and leave the background alone. */
void tb_plot_draw (const TbPlot *plot, TbPainter *painter, const TbScene *scene, int height);
void tb_draw_footer (TbPainter *painter, const TbScene *scene);

/* The value at @time_ns as the header gives it, then @separator and its five dimensions. */
char *tb_plot_dup_description (const TbPlot *plot, gint64 time_ns, const char *separator);
