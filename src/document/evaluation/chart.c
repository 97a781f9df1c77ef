#include "document/evaluation/chart.h"

#include <glib/gi18n.h>
#include <math.h>

#define LABELS_PX 290
#define PANEL_PX 330
#define GAP_PX 36
#define TOP_PX 84
#define BOTTOM_PX 12
#define LINE_PX 16
#define MARK_RADIUS_PX 3

typedef struct {
  char *label;
  GPtrArray *findings; /* borrowed TbFinding; none for a heading */
} Line;

typedef struct {
  GArray *lines;
  double probability;
} Chart;

typedef struct {
  const char *title;
  double (*get) (const TbScore *score);
  double (*stretch) (double figure);
  double ticks[9]; /* the first and the last are its ends; a 0 follows them */
} Panel;

static double
get_coverage_percent (const TbScore *score)
{
  return 100 * score->coverage;
}

static double
get_width (const TbScore *score)
{
  return score->width;
}

/* By the misses' logarithm, so that 98.5 and 99 lie apart. */
static double
stretch_coverage (double percent)
{
  return -log (100 - percent);
}

static const Panel panels[] = {
  { N_ ("Coverage in %: left of the line, the band misses too often"),
    get_coverage_percent,
    stretch_coverage,
    { 10, 60, 80, 90, 95, 98, 99, 99.9 } },
  { N_ ("Width: right of the line, it is wider than it need be"),
    get_width,
    log,
    { 0.1, 0.3, 1, 3, 10, 30 } },
};

/* A figure beyond the panel is drawn on its edge. */
static double
place (const Panel *panel, double figure)
{
  const double first = panel->ticks[0];
  double last = first;

  for (const double *tick = panel->ticks; *tick > 0; tick++)
    last = *tick;
  return PANEL_PX * (panel->stretch (CLAMP (figure, first, last)) - panel->stretch (first)) /
         (panel->stretch (last) - panel->stretch (first));
}

static void
draw_mark (TbPainter *painter, TbPropagation mode, double x, double y)
{
  cairo_new_path (painter->cr);
  cairo_arc (painter->cr, x, y, MARK_RADIUS_PX, 0, 2 * G_PI);
  if (mode == TB_PROPAGATION_CALIBRATED) {
    tb_painter_fill (painter, painter->palette->hues[0], 0.8);
    return;
  }
  tb_painter_set_color (painter, painter->palette->states[TB_ALARM_POSSIBLY], 1);
  cairo_set_line_width (painter->cr, 1.2);
  cairo_stroke (painter->cr);
}

static void
draw_panel (TbPainter *painter, const Chart *chart, const Panel *panel, double left, double ideal)
{
  const TbTextStyle small = { TB_SMALL_TEXT_PX, painter->palette->dim_text, .anchor = 0.5 };
  const double height = chart->lines->len * LINE_PX;

  tb_painter_show_text (
      painter, _ (panel->title), left + PANEL_PX / 2.0, TOP_PX - 24,
      (TbTextStyle){ TB_SMALL_TEXT_PX, painter->palette->text, FALSE, 0.5, PANEL_PX + GAP_PX - 4 });
  for (const double *tick = panel->ticks; *tick > 0; tick++) {
    g_autofree char *text = g_strdup_printf ("%g", *tick);

    tb_painter_show_text (painter, text, left + place (panel, *tick), TOP_PX - 6, small);
    cairo_rectangle (painter->cr, floor (left + place (panel, *tick)), TOP_PX, 1, height);
    tb_painter_fill (painter, painter->palette->text, 0.12);
  }
  cairo_rectangle (painter->cr, floor (left + place (panel, ideal)), TOP_PX, 1, height);
  tb_painter_fill (painter, painter->palette->text, 0.8);

  for (guint i = 0; i < chart->lines->len; i++) {
    const GPtrArray *findings = g_array_index (chart->lines, Line, i).findings;

    for (TbPropagation mode = TB_N_EVALUATED_MODES; mode-- > 0;) {
      for (guint j = 0; j < findings->len; j++) {
        const double figure = panel->get (&((TbFinding *) findings->pdata[j])->modes[mode].rows);

        if (!isnan (figure))
          draw_mark (painter, mode, left + place (panel, figure), TOP_PX + (i + 0.5) * LINE_PX);
      }
    }
  }
}

static int
get_width_px (void)
{
  return LABELS_PX + 2 * PANEL_PX + GAP_PX + GAP_PX / 2;
}

static void
draw_title (TbPainter *painter, double probability)
{
  g_autofree char *title =
      g_strdup_printf (_ ("How a band of %g%% holds the true value"), 100 * probability);
  double x = LABELS_PX + PANEL_PX + GAP_PX;

  tb_painter_show_text (painter, title, BOTTOM_PX, 28,
                        (TbTextStyle){ TB_TITLE_TEXT_PX, painter->palette->text, TRUE });
  for (TbPropagation mode = 0; mode < TB_N_EVALUATED_MODES; mode++) {
    draw_mark (painter, mode, x, 24);
    x += GAP_PX + tb_painter_show_text (painter, tb_propagation_names[mode], x + 10, 28,
                                        (TbTextStyle){ TB_BODY_TEXT_PX, painter->palette->text });
  }
}

static void
draw (TbPainter *painter, gconstpointer user_data)
{
  const Chart *chart = user_data;

  draw_title (painter, chart->probability);
  for (guint i = 0; i < chart->lines->len; i++) {
    const Line *line = &g_array_index (chart->lines, Line, i);
    const gboolean is_heading = line->findings->len == 0;

    cairo_rectangle (painter->cr, 0, TOP_PX + i * LINE_PX, get_width_px (), LINE_PX);
    tb_painter_fill (painter, painter->palette->text, is_heading ? 0.1 : 0.035 * (i % 2));
    tb_painter_show_text (painter, line->label, BOTTOM_PX, TOP_PX + (i + 1) * LINE_PX - 4,
                          (TbTextStyle){ TB_SMALL_TEXT_PX, painter->palette->text, is_heading,
                                         .max_width = LABELS_PX - 2 * BOTTOM_PX });
  }
  draw_panel (painter, chart, &panels[0], LABELS_PX, 100 * chart->probability);
  draw_panel (painter, chart, &panels[1], LABELS_PX + PANEL_PX + GAP_PX, 1);
}

static void
line_clear (gpointer data)
{
  g_free (((Line *) data)->label);
  g_ptr_array_unref (((Line *) data)->findings);
}

static GArray *
lines_new (void)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (Line));

  g_array_set_clear_func (lines, line_clear);
  return lines;
}

/* Lends the new line's findings. */
static GPtrArray *
add_line (GArray *lines, const char *label)
{
  const Line line = { g_strdup (label), g_ptr_array_new () };

  g_array_append_val (lines, line);
  return line.findings;
}

static GBytes *
render (GArray *lines, double probability, TbPictureFormat format, GError **error)
{
  return tb_picture_paint (get_width_px (), TOP_PX + (int) lines->len * LINE_PX + BOTTOM_PX, FALSE,
                           format, draw, &(Chart){ lines, probability }, error);
}

GBytes *
tb_trials_render_chart (const GArray *trials, TbPictureFormat format, GError **error)
{
  g_autoptr (GArray) lines = lines_new ();
  GPtrArray *findings = NULL;

  for (guint i = 0; i < trials->len; i++) {
    const TbTrial *trial = &g_array_index (trials, TbTrial, i);

    if (i == 0 || trial->kind != trial[-1].kind)
      add_line (lines, _ (tb_experiment_kind_titles[trial->kind]));
    if (i == 0 || trial->experiment != trial[-1].experiment)
      findings = add_line (lines, _ (trial->experiment->title));
    if (!trial->has_bias)
      g_ptr_array_add (findings, trial->evaluation->findings->pdata[0]);
  }
  return render (lines, TB_DEFAULT_PROBABILITY, format, error);
}

GBytes *
tb_evaluation_render_chart (const TbEvaluation *evaluation, double probability,
                            TbPictureFormat format, GError **error)
{
  g_autoptr (GArray) lines = lines_new ();

  for (guint i = 0; i < evaluation->findings->len; i++) {
    TbFinding *finding = evaluation->findings->pdata[i];
    g_autofree char *label = g_strconcat (finding->node_id, ".", finding->channel, NULL);

    g_ptr_array_add (add_line (lines, label), finding);
  }
  return render (lines, probability, format, error);
}
