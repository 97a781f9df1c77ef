/* The real window on a display: its controls are worked, and its pixels are read back. */
#include <math.h>

#include "app/application.h"
#include "app/main-window.h"
#include "support/documents.h"
#include "support/stream-server.h"

#define STREAM_START_NS (1714557600 * TB_SECOND_NS) /* 2024-05-01T10:00Z */

static GtkApplication *application;

typedef struct {
  char *folder;
  TbClock *clock;
  TbMainWindow *window; /* weak */
  TbDocument *document;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer data)
{
  fixture->folder = tb_folder_new ();
  fixture->clock = tb_clock_new_manual (STREAM_START_NS + TB_HOUR_NS);
  g_set_weak_pointer (&fixture->window, tb_main_window_new (application, fixture->clock));
  /* The display's pointer rests over the plots, and would put a cursor into the pixels. */
  gtk_widget_set_can_target (gtk_window_get_child (GTK_WINDOW (fixture->window)), FALSE);
  gtk_window_present (GTK_WINDOW (fixture->window));
}

/* The document must go with its window, or its engine would run on. */
static void
tear_down (Fixture *fixture, gconstpointer data)
{
  if (fixture->document)
    g_object_add_weak_pointer (G_OBJECT (fixture->document), (gpointer *) &fixture->document);
  if (fixture->window)
    gtk_window_destroy (GTK_WINDOW (fixture->window));
  TB_WAIT_UNTIL (!fixture->window && !fixture->document);
  tb_clock_free (fixture->clock);
  tb_folder_free (fixture->folder);
}

static void
open_location (Fixture *fixture, const char *location)
{
  tb_main_window_open (fixture->window, location);
  fixture->document = tb_main_window_get_document (fixture->window);
  g_assert_nonnull (fixture->document);
}

static void
open_ramp (Fixture *fixture)
{
  g_autofree char *path = tb_write_ramp (fixture->folder, "ramp.csv");

  open_location (fixture, path);
  tb_wait_for_results (fixture->document);
}

/* The first widget on screen with this “#id” or “.style-class”, or with @name in its text. */
static gpointer
find (gpointer root, const char *name)
{
  if (!gtk_widget_get_mapped (root))
    return NULL;
  if ((name[0] == '#' && g_strcmp0 (gtk_buildable_get_buildable_id (root), name + 1) == 0) ||
      (name[0] == '.' && gtk_widget_has_css_class (root, name + 1)) ||
      (GTK_IS_LABEL (root) && strstr (gtk_label_get_text (root), name)))
    return root;
  for (GtkWidget *child = gtk_widget_get_first_child (root); child;
       child = gtk_widget_get_next_sibling (child)) {
    gpointer found = find (child, name);
    if (found)
      return found;
  }
  return NULL;
}

static gpointer
await (gpointer root, const char *name)
{
  TB_WAIT_UNTIL (find (root, name));
  return find (root, name);
}

static void
click (gpointer root, const char *label)
{
  g_signal_emit_by_name (gtk_widget_get_ancestor (await (root, label), GTK_TYPE_BUTTON), "clicked");
}

static GtkWidget *
find_dialog (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *link = windows; link; link = link->next)
    if (ADW_IS_MESSAGE_DIALOG (link->data) && gtk_widget_get_visible (link->data))
      return link->data;
  return NULL;
}

static void
count_frame (guint *n_frames)
{
  ++*n_frames;
}

/* What the first plot last put on screen. The widget is not asked to draw again, so this is stale
 * unless the window redrew it by itself. */
static cairo_surface_t *
capture_plot (Fixture *fixture)
{
  GtkWidget *plot = await (fixture->window, ".plot");
  GdkFrameClock *frames = gtk_widget_get_frame_clock (plot);
  g_autoptr (GdkPaintable) paintable = NULL;
  g_autoptr (GskRenderNode) node = NULL;
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  cairo_surface_t *surface;
  guint n_frames = 0;
  cairo_t *cr;

  g_signal_connect_swapped (frames, "after-paint", G_CALLBACK (count_frame), &n_frames);
  while (n_frames < 2 || gtk_widget_get_width (plot) == 0) {
    gdk_frame_clock_request_phase (frames, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
    g_main_context_iteration (NULL, TRUE);
  }
  g_signal_handlers_disconnect_by_data (frames, &n_frames);

  paintable = gtk_widget_paintable_new (plot);
  gdk_paintable_snapshot (paintable, snapshot, gtk_widget_get_width (plot),
                          gtk_widget_get_height (plot));
  node = gtk_snapshot_free_to_node (snapshot);
  g_assert_nonnull (node);
  surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, gtk_widget_get_width (plot),
                                        gtk_widget_get_height (plot));
  cr = cairo_create (surface);
  gsk_render_node_draw (node, cr);
  cairo_destroy (cr);
  cairo_surface_flush (surface);
  return surface;
}

typedef struct {
  int n_ticks;        /* on the ruler of windows */
  int n_colored;      /* pixels of the line and its bands */
  double line_extent; /* the share of the columns that they reach */
} Look;

static Look
look (Fixture *fixture)
{
  enum {
    HEADER_PX = 50,
    LANES_PX = 36,
    RULER_PX = 14
  };
  cairo_surface_t *surface = capture_plot (fixture);
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (surface);
  const int width = cairo_image_surface_get_width (surface);
  const int height = cairo_image_surface_get_height (surface);
  Look seen = { 0 };

  for (int x = TB_LEFT_MARGIN_PX; x < width - TB_RIGHT_MARGIN_PX; x++) {
    const int before = seen.n_colored;

    for (int y = HEADER_PX; y < height - LANES_PX; y++)
      seen.n_colored +=
          (int) (pixels[y * width + x] & 0xff) - (int) ((pixels[y * width + x] >> 16) & 0xff) > 15;
    if (seen.n_colored > before)
      seen.line_extent += 1.0 / (width - TB_LEFT_MARGIN_PX - TB_RIGHT_MARGIN_PX);
    seen.n_ticks += pixels[(height - RULER_PX) * width + x] >> 24 > 100;
  }
  cairo_surface_destroy (surface);
  return seen;
}

static Look
look_at_results (Fixture *fixture)
{
  tb_wait_for_results (fixture->document);
  return look (fixture);
}

static void
test_slider_redraws (Fixture *fixture, gconstpointer data)
{
  open_ramp (fixture);
  g_assert_cmpint (look (fixture).n_ticks, ==, TB_RAMP_ROWS / 20);
  g_assert_nonnull (find (fixture->window, "+20%"));

  /* The slider is logarithmic. */
  gtk_range_set_value (find (await (fixture->window, "#window_size"), "#slider"), log (50));
  g_assert_cmpint (look_at_results (fixture).n_ticks, ==, TB_RAMP_ROWS / 50);
  g_assert_nonnull (find (fixture->window, "+8%"));
  g_assert_nonnull (find (fixture->window, "49 s"));

  g_assert_true (gtk_widget_activate_action (GTK_WIDGET (fixture->window), "win.undo", NULL));
  g_assert_cmpint (look_at_results (fixture).n_ticks, ==, TB_RAMP_ROWS / 20);
  g_assert_cmpfloat (gtk_spin_button_get_value (find (fixture->window, "#field")), ==, 20);
}

/* Past the threshold windows have 2 rows instead of 20, and the ramp has 10 rows to a unit. */
static void
test_threshold_redraws (Fixture *fixture, gconstpointer data)
{
  open_ramp (fixture);
  click (fixture->window, "TSC");
  for (int threshold = 20; threshold <= 40; threshold += 20) {
    const int n_ticks = 10 * threshold / 20 + (TB_RAMP_ROWS - 10 * threshold) / 2;

    gtk_range_set_value (find (await (fixture->window, "#threshold"), "#slider"), threshold);
    g_assert_cmpfloat_with_epsilon (look_at_results (fixture).n_ticks, n_ticks, 3);
  }
  click (fixture->window, "Off");
  g_assert_cmpint (look_at_results (fixture).n_ticks, ==, TB_RAMP_ROWS / 20);
  g_assert_null (find (fixture->window, "#threshold"));
}

/* The paper takes the ramp for noise: 2.576 times the deviation of 20 steps of 0.1 is 1.52,
 * and bands are rounded up. */
static void
test_switch_redraws (Fixture *fixture, gconstpointer data)
{
  int n_colored;

  open_ramp (fixture);
  n_colored = look (fixture).n_colored;
  click (fixture->window, "Paper");
  g_assert_cmpint (look_at_results (fixture).n_colored, >, 4 * n_colored);
  g_assert_nonnull (find (fixture->window, "± 1.6"));
  click (fixture->window, "Calibrated");
  g_assert_cmpint (look_at_results (fixture).n_colored, ==, n_colored);
}

static void
test_replay_reveals (Fixture *fixture, gconstpointer data)
{
  open_ramp (fixture);
  g_assert_cmpfloat (look (fixture).line_extent, >, 0.99);
  gtk_widget_activate_action (await (fixture->window, "#speed"), "bar.speed", "d", 60.0);
  g_signal_emit_by_name (await (fixture->window, "#play"), "clicked");
  tb_clock_advance (fixture->clock, 3 * TB_SECOND_NS);
  await (fixture->window, "2024-05-01 10:03:00 UTC");
  g_assert_cmpfloat_with_epsilon (look (fixture).line_extent, 0.3, 0.01);

  gtk_widget_activate_action (await (fixture->window, "#play"), "replay.end", NULL);
  g_assert_cmpfloat (look (fixture).line_extent, >, 0.99);
}

/* One a second, until @end have been drawn. The source holds the last two back, in case earlier
 * ones follow. */
static void
send_rows (Fixture *fixture, TbStreamServer *server, int first, int end)
{
  for (int row = first > 0 ? first + 2 : 0; row < end + 2; row++) {
    g_autofree char *line =
        g_strdup_printf ("{\"time\": \"2024-05-01T10:%02d:%02dZ\", \"<b>p&\": %d.25}\n", row / 60,
                         row % 60, row * row % 17);
    tb_stream_server_send (server, line);
  }
  TB_WAIT_UNTIL (tb_count_values (fixture->document, "http", "<b>p&") == (guint64) end &&
                 tb_document_get_replay (fixture->document)->playhead_ns ==
                     STREAM_START_NS + (end - 1) * TB_SECOND_NS);
}

static void
test_stream_draws_live (Fixture *fixture, gconstpointer data)
{
  g_autoptr (TbStreamServer) server = tb_stream_server_new ();

  open_location (fixture, tb_stream_server_get_url (server));
  await (fixture->window, "Waiting for Data");
  send_rows (fixture, server, 0, 100);
  g_assert_cmpint (look (fixture).n_ticks, ==, 5);
  g_assert_nonnull (find (fixture->window, "Live"));
  g_assert_nonnull (find (fixture->window, "<b>p&"));

  tb_stream_server_send (server, "not JSON\n");
  send_rows (fixture, server, 100, 200);
  g_assert_cmpint (look (fixture).n_ticks, ==, 10);
  await (fixture->window, "200 rows · 1 skipped");

  /* An edit runs the history again, and the same connection goes on. */
  gtk_spin_button_set_value (find (fixture->window, "#field"), 10);
  TB_WAIT_UNTIL (tb_document_has_current_results (fixture->document));
  send_rows (fixture, server, 200, 250);
  g_assert_cmpint (look (fixture).n_ticks, ==, 25);
  g_assert_cmpfloat (look (fixture).line_extent, >, 0.99);
}

static void
test_example_opens_playing (Fixture *fixture, gconstpointer data)
{
  click (fixture->window, "Play the Example");
  fixture->document = tb_main_window_get_document (fixture->window);
  g_assert_cmpfloat (look_at_results (fixture).line_extent, <, 0.02);
  tb_clock_advance (fixture->clock, 10 * TB_SECOND_NS);
  g_assert_cmpfloat (look (fixture).line_extent, >, 0.7);
}

static void
test_unticking_every_channel (Fixture *fixture, gconstpointer data)
{
  open_ramp (fixture);
  gtk_check_button_set_active (await (fixture->window, "#check"), TRUE);
  g_assert_cmpuint (tb_document_get_plots (fixture->document)->len, ==, 2);
  tb_document_set_plotted (fixture->document, tb_channel_id_make ("file", "p"), FALSE);
  gtk_check_button_set_active (await (fixture->window, "#check"), FALSE);
  await (fixture->window, "No Plots");
  g_assert_null (find (fixture->window, ".plot"));
}

static void
test_dropped_file_is_plotted (Fixture *fixture, gconstpointer data)
{
  g_autofree char *path = tb_write_ramp (fixture->folder, "ramp.csv");
  g_autoptr (GListModel) controllers =
      gtk_widget_observe_controllers (GTK_WIDGET (fixture->window));
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_auto (GValue) value = G_VALUE_INIT;
  gboolean is_taken = FALSE;

  g_value_take_boxed (g_value_init (&value, GDK_TYPE_FILE_LIST),
                      gdk_file_list_new_from_array (&file, 1));
  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++) {
    g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);
    if (GTK_IS_DROP_TARGET (controller))
      g_signal_emit_by_name (controller, "drop", &value, 0.0, 0.0, &is_taken);
  }
  g_assert_true (is_taken);
  fixture->document = tb_main_window_get_document (fixture->window);
  g_assert_cmpfloat (look_at_results (fixture).line_extent, >, 0.99);
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (fixture->window)), ==, "ramp.csv");
}

static void
test_bad_graph_is_explained (Fixture *fixture, gconstpointer data)
{
  g_autofree char *path = tb_write_ramp (fixture->folder, "<b>&.trueband");

  tb_main_window_open (fixture->window, path);
  g_assert_null (tb_main_window_get_document (fixture->window));
  g_assert_nonnull (await (find_dialog (), "<b>&.trueband"));
}

static void
test_missing_file_is_explained (Fixture *fixture, gconstpointer data)
{
  g_autofree char *path = g_build_filename (fixture->folder, "<b>&.csv", NULL);

  open_location (fixture, path);
  tb_wait_for_results (fixture->document);
  g_assert_nonnull (find (await (fixture->window, "#notice"), "<b>&.csv: No such file"));
}

static void
test_closing_asks_and_saves (Fixture *fixture, gconstpointer data)
{
  g_autofree char *path = g_build_filename (fixture->folder, "ramp.trueband", NULL);
  g_autofree char *text = NULL;

  open_ramp (fixture);
  g_assert_true (tb_document_save (fixture->document, path, NULL));
  open_location (fixture, path);
  tb_wait_for_results (fixture->document);
  click (fixture->window, "Paper");
  fixture->document = NULL;

  gtk_window_close (GTK_WINDOW (fixture->window));
  click (find_dialog (), "Cancel");
  g_assert_true (gtk_widget_get_visible (GTK_WIDGET (fixture->window)));
  gtk_window_close (GTK_WINDOW (fixture->window));
  gtk_widget_activate (gtk_window_get_default_widget (GTK_WINDOW (find_dialog ())));
  TB_WAIT_UNTIL (!fixture->window);
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_nonnull (strstr (text, "\"paper\""));
}

int
main (int argc, char **argv)
{
  static const struct {
    const char *path;
    void (*test) (Fixture *, gconstpointer);
  } tests[] = {
    { "/window/slider", test_slider_redraws },
    { "/window/threshold", test_threshold_redraws },
    { "/window/switch", test_switch_redraws },
    { "/window/replay", test_replay_reveals },
    { "/window/live", test_stream_draws_live },
    { "/window/example", test_example_opens_playing },
    { "/window/channels", test_unticking_every_channel },
    { "/window/drop", test_dropped_file_is_plotted },
    { "/window/bad-graph", test_bad_graph_is_explained },
    { "/window/missing-file", test_missing_file_is_explained },
    { "/window/closing", test_closing_asks_and_saves },
  };
  int status;

  g_setenv ("GSK_RENDERER", "cairo", TRUE);
  g_setenv ("GDK_DEBUG", "gl-disable", TRUE);
  g_setenv ("GTK_A11Y", "none", TRUE);
  g_setenv ("ADW_DISABLE_PORTAL", "1", TRUE);
  g_test_init (&argc, &argv, NULL);
  application = GTK_APPLICATION (tb_application_new ());
  g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      ADW_COLOR_SCHEME_FORCE_LIGHT);
  for (guint i = 0; i < G_N_ELEMENTS (tests); i++)
    g_test_add (tests[i].path, Fixture, NULL, set_up, tests[i].test, tear_down);
  status = g_test_run ();
  g_object_unref (application);
  return status;
}
