/* What a plot shows, read from its pixels. */
#include "plot/layers.h"
#include "plot/rows.h"

#define N_COLUMNS 500
#define WIDTH (TB_LEFT_MARGIN_PX + N_COLUMNS + TB_RIGHT_MARGIN_PX)
#define HEIGHT 300
#define AREA_BOTTOM (HEIGHT - 2 * TB_LANE_HEIGHT_PX - 8)

/* Both ways of drawing: stroked, and filled by columns. */
static const guint row_counts[] = { 50, 50000 };

typedef struct {
  cairo_surface_t *surface;
  TbScene scene;
} Picture;

static void
picture_clear (Picture *picture)
{
  g_clear_pointer (&picture->surface, cairo_surface_destroy);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Picture, picture_clear)

static Picture
draw_until (const TbBatch *batch, gint64 playhead_ns, double threshold)
{
  g_autoptr (TbSeries) series = new_series (batch);
  g_autoptr (TbPlot) plot = tb_plot_new (series, 0);
  g_auto (TbPainter) painter = { 0 };
  const gint64 last_ns = tb_batch_time (batch, tb_batch_count_rows (batch) - 1);
  const Picture picture = {
    cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT),
    { tb_time_axis_make (0, last_ns, WIDTH, FALSE), MIN (playhead_ns, last_ns), last_ns,
      TB_NO_TIME },
  };
  cairo_t *cr = cairo_create (picture.surface);

  if (!isnan (threshold))
    tb_plot_add_threshold (plot, threshold, "limit", TRUE);
  tb_painter_init (&painter, cr, FALSE, NULL);
  tb_painter_set_color (&painter, painter.palette->background, 1);
  cairo_paint (cr);
  tb_plot_draw (plot, &painter, &picture.scene, HEIGHT);
  g_assert_cmpint (cairo_status (cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy (cr);
  cairo_surface_flush (picture.surface);
  return picture;
}

static Picture
draw (const TbBatch *batch)
{
  return draw_until (batch, TB_TIME_MAX, NAN);
}

/* How much more blue than red a pixel is: 0 for greys, 188 for the line, below 0 for red. */
static int
get_blueness (const Picture *picture, int x, int y)
{
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (picture->surface);

  return (int) (pixels[y * WIDTH + x] & 0xff) - (int) ((pixels[y * WIDTH + x] >> 16) & 0xff);
}

/* That of the hue over white, by the opacities of the layers. */
#define CONFIDENCE_BLUENESS 38
#define ACCURACY_BLUENESS 77
#define LINE_BLUENESS 130
#define SLACK 12

static int
get_x (const Picture *picture, guint row)
{
  return (int) tb_time_axis_to_x (&picture->scene.axis, row * TB_SECOND_NS);
}

/* The pixels of the plot area over a row that are at least so blue. */
static int
count_pixels (const Picture *picture, guint row, int blueness)
{
  int count = 0;

  for (int y = TB_HEADER_HEIGHT_PX; y < AREA_BOTTOM; y++)
    count += get_blueness (picture, get_x (picture, row), y) >= blueness - SLACK;
  return count;
}

static int
count_lost_pixels (const Picture *picture, guint row)
{
  int count = 0;

  for (int y = AREA_BOTTOM; y < HEIGHT; y++)
    count += get_blueness (picture, get_x (picture, row), y) < -100;
  return count;
}

/* How often the colour comes and goes along a column. */
static int
count_stripes (const Picture *picture, guint row)
{
  const int x = get_x (picture, row);
  int count = 0;

  for (int y = TB_HEADER_HEIGHT_PX + 1; y < AREA_BOTTOM; y++)
    count += get_blueness (picture, x, y) > SLACK && get_blueness (picture, x, y - 1) <= SLACK;
  return count;
}

static void
test_bands_are_to_scale (gconstpointer data)
{
  const guint n_rows = *(const guint *) data;
  g_autoptr (TbBatch) batch = new_rows (n_rows, 10, 1, 2, 10);
  g_auto (Picture) picture = draw (batch);
  const int inner = count_pixels (&picture, n_rows / 2, ACCURACY_BLUENESS);
  const int outer = count_pixels (&picture, n_rows / 2, CONFIDENCE_BLUENESS);

  g_assert_cmpint (outer, >, 150);
  g_assert_cmpfloat_with_epsilon (inner, outer / 3.0, 2.5);
  g_assert_cmpint (count_pixels (&picture, n_rows / 2, LINE_BLUENESS), >=, 1);
  g_assert_cmpint (count_pixels (&picture, n_rows / 2, LINE_BLUENESS), <=, 3);
}

static void
test_bounds_clip_the_band (gconstpointer data)
{
  const guint n_rows = *(const guint *) data;
  g_autoptr (TbBatch) batch = new_rows (n_rows, 0, 1, 2, 10);
  g_auto (Picture) picture = { 0 };
  int y = AREA_BOTTOM - 1;

  batch->channels[0].info->lower_bound = 0;
  picture = draw (batch);
  while (get_blueness (&picture, get_x (&picture, n_rows / 2), y) < SLACK)
    y--;
  g_assert_cmpint (MAX (get_blueness (&picture, get_x (&picture, n_rows / 2), y),
                        get_blueness (&picture, get_x (&picture, n_rows / 2), y - 1)),
                   >, LINE_BLUENESS - SLACK);
}

static void
test_gap_breaks_the_line (gconstpointer data)
{
  const guint n_rows = *(const guint *) data;
  g_autoptr (TbBatch) batch = new_rows (n_rows, 10, 1, 1, 5);
  g_auto (Picture) picture = { 0 };

  set_cells (batch, n_rows / 5, n_rows / 5 + 2, TB_CELL_MISSING);
  set_cells (batch, n_rows / 2, n_rows / 2 + n_rows * 3 / 50, TB_CELL_MISSING);
  picture = draw (batch);
  g_assert_cmpint (count_pixels (&picture, n_rows / 5, LINE_BLUENESS), >, 0);
  g_assert_cmpint (count_pixels (&picture, n_rows * 26 / 50, CONFIDENCE_BLUENESS), ==, 0);
  /* Two of five rows take four of the strip's ten pixels, however far the view is zoomed out. */
  g_assert_cmpint (count_lost_pixels (&picture, n_rows / 5), ==, 4);
  g_assert_cmpint (count_lost_pixels (&picture, n_rows * 4 / 5), ==, 0);
}

static void
test_rows_not_due_are_no_gap (gconstpointer data)
{
  const guint n_rows = *(const guint *) data;
  g_autoptr (TbBatch) batch = new_rows (n_rows, 10, 1, 1, 5);
  g_auto (Picture) picture = { 0 };

  for (guint row = 0; row < n_rows; row += n_rows / 10)
    set_cells (batch, row + 1, row + n_rows / 10, TB_CELL_NOT_DUE);
  picture = draw (batch);
  for (guint row = n_rows / 25; row < n_rows * 9 / 10; row += n_rows / 10) {
    g_assert_cmpint (count_pixels (&picture, row, LINE_BLUENESS), >, 0);
    g_assert_cmpint (count_lost_pixels (&picture, row), ==, 0);
  }
}

static void
test_one_row_spike_survives (void)
{
  g_autoptr (TbBatch) batch = new_rows (500000, 10, 0, 0.01, 20);
  g_auto (Picture) picture = { 0 };

  set_lane (batch, TB_LANE_VALUE, 123457, 123458, 20);
  picture = draw (batch);
  g_assert_cmpint (count_pixels (&picture, 123457, LINE_BLUENESS), >, 150);
  g_assert_cmpint (count_pixels (&picture, 200000, LINE_BLUENESS), <=, 3);
}

static void
test_huge_band_does_not_flatten (gconstpointer data)
{
  const guint n_rows = *(const guint *) data;
  g_autoptr (TbBatch) batch = new_rows (n_rows, 10, 0, 1, 5);
  g_auto (Picture) picture = { 0 };

  set_lane (batch, TB_LANE_CONFIDENCE, 21, 22, 1e9);
  picture = draw (batch);
  g_assert_cmpint (count_pixels (&picture, n_rows * 4 / 5, CONFIDENCE_BLUENESS), >, 50);
  g_assert_cmpint (count_pixels (&picture, 22, CONFIDENCE_BLUENESS), ==,
                   AREA_BOTTOM - TB_HEADER_HEIGHT_PX);
}

static void
test_unknown_and_unbounded_are_hatched (gconstpointer data)
{
  const guint n_rows = *(const guint *) data;
  g_autoptr (TbBatch) batch = new_rows (n_rows, 10, 0, 1, 5);
  g_auto (Picture) picture = { 0 };

  set_lane (batch, TB_LANE_CONFIDENCE, 0, n_rows / 5, NAN);
  set_lane (batch, TB_LANE_CONFIDENCE, n_rows / 5, n_rows * 2 / 5, INFINITY);
  picture = draw (batch);
  g_assert_cmpint (count_stripes (&picture, n_rows * 4 / 5), ==, 1);
  g_assert_cmpint (count_stripes (&picture, n_rows / 10), >=, 2);
  g_assert_cmpint (count_stripes (&picture, n_rows / 10), <=, 5);
  g_assert_cmpint (count_stripes (&picture, n_rows * 3 / 10), >, 25);
}

static void
test_filled_row_gets_a_ring (void)
{
  g_autoptr (TbBatch) batch = new_rows (50, 10, 0, 0, 5);
  g_auto (Picture) picture = { 0 };

  set_cells (batch, 20, 21, TB_CELL_FILLED);
  picture = draw (batch);
  g_assert_cmpint (count_stripes (&picture, 20), ==, 2);
  g_assert_cmpint (count_stripes (&picture, 30), ==, 1);
}

static void
test_nothing_shows_past_the_playhead (gconstpointer data)
{
  const guint n_rows = *(const guint *) data;
  g_autoptr (TbBatch) batch = new_rows (n_rows, 10, 1, 1, 5);
  g_auto (Picture) picture = { 0 };

  set_lane (batch, TB_LANE_VALUE, n_rows * 4 / 5, n_rows, 1000);
  set_cells (batch, n_rows * 3 / 5, n_rows * 4 / 5, TB_CELL_MISSING);
  picture = draw_until (batch, n_rows / 2 * TB_SECOND_NS, NAN);
  g_assert_cmpint (count_pixels (&picture, n_rows / 5, CONFIDENCE_BLUENESS), >, 150);
  g_assert_cmpint (count_pixels (&picture, n_rows * 26 / 50, CONFIDENCE_BLUENESS), ==, 0);
  g_assert_cmpint (count_lost_pixels (&picture, n_rows * 7 / 10), ==, 0);
}

static void
test_threshold_is_dashed_and_in_view (void)
{
  g_autoptr (TbBatch) batch = new_rows (50, 10, 0, 1, 5);
  g_auto (Picture) picture = draw_until (batch, TB_TIME_MAX, 15);
  int most = 0;

  for (int y = TB_HEADER_HEIGHT_PX; y < AREA_BOTTOM / 2; y++) {
    int n_red = 0;
    for (int x = TB_LEFT_MARGIN_PX; x < TB_LEFT_MARGIN_PX + N_COLUMNS; x++)
      n_red += get_blueness (&picture, x, y) < -100;
    most = MAX (most, n_red);
  }
  g_assert_cmpfloat_with_epsilon (most, 0.6 * N_COLUMNS, 10);
}

static void
test_ruler_has_a_tick_for_each_window (void)
{
  g_autoptr (TbBatch) batch = new_rows (1000, 10, 0, 1, 40);
  g_auto (Picture) picture = draw (batch);
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (picture.surface);
  const int y = AREA_BOTTOM + TB_LANE_HEIGHT_PX + 7;
  int n_ticks = 0;

  for (int x = TB_LEFT_MARGIN_PX; x < WIDTH; x++)
    n_ticks += (pixels[y * WIDTH + x] & 0xffffff) != 0xffffff;
  g_assert_cmpint (n_ticks, ==, 25);
}

static void
test_extreme_values_are_drawn (void)
{
  static const double values[] = { G_MAXDOUBLE, -G_MAXDOUBLE, 1e-320, 1e18, 1e-18 };

  for (guint i = 0; i < G_N_ELEMENTS (values); i++) {
    g_autoptr (TbBatch) batch = new_rows (50, 0, 0, 0, 5);
    g_auto (Picture) picture = { 0 };

    set_lane (batch, TB_LANE_VALUE, 0, 10, values[i]);
    set_lane (batch, TB_LANE_VALUE, 10, 20, -values[i]);
    picture = draw (batch);
    g_assert_cmpint (count_pixels (&picture, 40, LINE_BLUENESS), >, 0);
  }
}

int
main (int argc, char **argv)
{
  static const struct {
    const char *name;
    GTestDataFunc test;
  } at_any_density[] = {
    { "bands", test_bands_are_to_scale },
    { "bounds", test_bounds_clip_the_band },
    { "gap", test_gap_breaks_the_line },
    { "not-due", test_rows_not_due_are_no_gap },
    { "huge-band", test_huge_band_does_not_flatten },
    { "hatching", test_unknown_and_unbounded_are_hatched },
    { "playhead", test_nothing_shows_past_the_playhead },
  };

  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < 2 * G_N_ELEMENTS (at_any_density); i++) {
    g_autofree char *path =
        g_strdup_printf ("/drawing/%s/%s", at_any_density[i / 2].name, i % 2 ? "dense" : "sparse");
    g_test_add_data_func (path, &row_counts[i % 2], at_any_density[i / 2].test);
  }
  g_test_add_func ("/drawing/spike", test_one_row_spike_survives);
  g_test_add_func ("/drawing/filled", test_filled_row_gets_a_ring);
  g_test_add_func ("/drawing/threshold", test_threshold_is_dashed_and_in_view);
  g_test_add_func ("/drawing/ruler", test_ruler_has_a_tick_for_each_window);
  g_test_add_func ("/drawing/extremes", test_extreme_values_are_drawn);
  return g_test_run ();
}
