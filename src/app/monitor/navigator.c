#include "app/monitor/navigator.h"

#include <math.h>

#include "plot/viewport.h"

#define ZOOM_PER_NOTCH 1.3
#define PIXELS_PER_NOTCH 25 /* of a touchpad */
#define PAN_PER_NOTCH 0.1
#define CURSOR_STEP_PX 8

struct TbNavigator {
  GtkWidget *widget;
  TbDocument *document;
  void (*changed) (GtkWidget *widget);

  TbViewport viewport;
  gint64 playhead_ns;
  double cursor_x; /* a place and not a time, so that it stays under the pointer; NaN for none */
  double pointer_x;
  double dragged_px;
};

static const TbExtent *
get_extent (const TbNavigator *navigator)
{
  return &tb_document_get_replay (navigator->document)->extent;
}

TbScene
tb_navigator_get_scene (const TbNavigator *navigator)
{
  const TbReplay *replay = tb_document_get_replay (navigator->document);
  TbScene scene = {
    .playhead_ns = replay->playhead_ns,
    .now_ns = tb_replay_get_now_ns (replay),
    .cursor_ns = TB_NO_TIME,
    .shows_playhead = !replay->is_at_end,
  };
  gint64 start_ns, last_ns;

  tb_viewport_get_span (&navigator->viewport, &replay->extent, &start_ns, &last_ns);
  scene.axis = tb_time_axis_make (start_ns, last_ns, gtk_widget_get_width (navigator->widget),
                                  replay->extent.has_date);
  /* Past the playhead there is nothing to read. */
  if (!isnan (navigator->cursor_x) && replay->playhead_ns != TB_TIME_MIN)
    scene.cursor_ns =
        MIN (tb_time_axis_to_time (&scene.axis, navigator->cursor_x), replay->playhead_ns);
  return scene;
}

static int
count_columns (const TbNavigator *navigator)
{
  return tb_navigator_get_scene (navigator).axis.n_columns;
}

void
tb_navigator_follow_playhead (TbNavigator *navigator)
{
  const gint64 playhead_ns = tb_document_get_replay (navigator->document)->playhead_ns;

  tb_viewport_follow (&navigator->viewport, navigator->playhead_ns, playhead_ns);
  navigator->playhead_ns = playhead_ns;
}

void
tb_navigator_reveal_playhead (TbNavigator *navigator)
{
  tb_viewport_reveal (&navigator->viewport, navigator->playhead_ns);
  navigator->changed (navigator->widget);
}

/* A live stream that is followed stays in view. */
static void
zoom (TbNavigator *navigator, double factor)
{
  const TbScene scene = tb_navigator_get_scene (navigator);
  const double playhead_x = tb_time_axis_to_x (&scene.axis, scene.playhead_ns);
  const gboolean shows_end = playhead_x <= TB_LEFT_MARGIN_PX + scene.axis.n_columns;
  double anchor = (navigator->cursor_x - TB_LEFT_MARGIN_PX) / scene.axis.n_columns;

  if (isnan (anchor))
    anchor = 0.5;
  tb_viewport_zoom (&navigator->viewport, get_extent (navigator), factor, anchor);
  if (shows_end && tb_replay_is_following (tb_document_get_replay (navigator->document)))
    tb_viewport_reveal (&navigator->viewport, scene.playhead_ns);
}

static void
pan (TbNavigator *navigator, double fraction)
{
  tb_viewport_pan (&navigator->viewport, get_extent (navigator), fraction);
}

/* GTK repeats the last motion after each frame, which must not take the cursor from the keys. */
static void
on_motion (TbNavigator *navigator, double x, double y)
{
  if (x == navigator->pointer_x)
    return;
  navigator->pointer_x = x;
  navigator->cursor_x = x >= TB_LEFT_MARGIN_PX ? x : NAN;
  navigator->changed (navigator->widget);
}

static void
on_leave (TbNavigator *navigator)
{
  on_motion (navigator, -1, -1);
}

/* Over the labels at the left, the wheel is left to scroll the plots. */
static gboolean
on_scroll (GtkEventControllerScroll *controller, double dx, double dy, TbNavigator *navigator)
{
  const double notch = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL
                           ? 1
                           : PIXELS_PER_NOTCH;

  if (isnan (navigator->cursor_x))
    return GDK_EVENT_PROPAGATE;
  if (fabs (dx) > fabs (dy))
    pan (navigator, PAN_PER_NOTCH * dx / notch);
  else
    zoom (navigator, pow (ZOOM_PER_NOTCH, dy / notch));
  navigator->changed (navigator->widget);
  return GDK_EVENT_STOP;
}

static void
on_drag_begin (TbNavigator *navigator, double x, double y)
{
  /* The right margin holds the scroll bar. */
  navigator->dragged_px =
      x < gtk_widget_get_width (navigator->widget) - TB_RIGHT_MARGIN_PX ? 0 : NAN;
}

static void
on_drag_update (TbNavigator *navigator, double offset_x, double offset_y)
{
  if (isnan (navigator->dragged_px))
    return;
  pan (navigator, (navigator->dragged_px - offset_x) / count_columns (navigator));
  navigator->dragged_px = offset_x;
  navigator->changed (navigator->widget);
}

static void
on_pressed (TbNavigator *navigator, int n_presses)
{
  if (n_presses != 2)
    return;
  navigator->viewport.is_zoomed = FALSE;
  navigator->changed (navigator->widget);
}

static void
step_sideways (TbNavigator *navigator, int direction, GdkModifierType modifiers)
{
  const TbScene scene = tb_navigator_get_scene (navigator);
  const double last_x = MIN (TB_LEFT_MARGIN_PX + scene.axis.n_columns - 1,
                             tb_time_axis_to_x (&scene.axis, scene.playhead_ns));
  double x = isnan (navigator->cursor_x) ? last_x : navigator->cursor_x;

  if (modifiers & GDK_SHIFT_MASK) {
    pan (navigator, direction * PAN_PER_NOTCH);
    return;
  }
  x += direction * (modifiers & GDK_CONTROL_MASK ? 1 : CURSOR_STEP_PX);
  navigator->cursor_x = MAX (MIN (x, last_x), TB_LEFT_MARGIN_PX);
}

static gboolean
on_key (TbNavigator *navigator, guint key, guint code, GdkModifierType modifiers)
{
  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    step_sideways (navigator, key == GDK_KEY_Left ? -1 : 1, modifiers);
  else if (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_KP_Add)
    zoom (navigator, 0.5);
  else if (key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract)
    zoom (navigator, 2);
  else if (key == GDK_KEY_0 || key == GDK_KEY_KP_0)
    navigator->viewport.is_zoomed = FALSE;
  else if (key == GDK_KEY_Escape)
    navigator->cursor_x = NAN;
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    /* The scrolled window inside would take these for itself. */
    gtk_widget_activate_action (navigator->widget,
                                key == GDK_KEY_Home ? "replay.start" : "replay.end", NULL);
  else
    return GDK_EVENT_PROPAGATE;
  navigator->changed (navigator->widget);
  return GDK_EVENT_STOP;
}

/* In the capture phase, ahead of the scrolled window. */
static gpointer
add_controller (GtkWidget *widget, gpointer controller)
{
  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (widget, controller);
  return controller;
}

TbNavigator *
tb_navigator_new (GtkWidget *widget, TbDocument *document, void (*changed) (GtkWidget *widget))
{
  TbNavigator *navigator = g_new (TbNavigator, 1);
  gpointer motion = add_controller (widget, gtk_event_controller_motion_new ());
  gpointer drag = add_controller (widget, gtk_gesture_drag_new ());

  *navigator = (TbNavigator){ widget,          document,       changed, .playhead_ns = TB_TIME_MIN,
                              .cursor_x = NAN, .pointer_x = -1 };
  g_object_set_data_full (G_OBJECT (widget), "tb-navigator", navigator, g_free);

  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), navigator);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), navigator);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), navigator);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begin), navigator);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), navigator);
  g_signal_connect_swapped (add_controller (widget, gtk_gesture_click_new ()), "pressed",
                            G_CALLBACK (on_pressed), navigator);
  g_signal_connect_swapped (add_controller (widget, gtk_event_controller_key_new ()), "key-pressed",
                            G_CALLBACK (on_key), navigator);
  g_signal_connect (add_controller (widget, gtk_event_controller_scroll_new (
                                                GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES)),
                    "scroll", G_CALLBACK (on_scroll), navigator);
  return navigator;
}
