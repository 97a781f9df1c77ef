/* Each plot is a drawing area that knows only its channel's id, and looks the rest up when it is
 * drawn. That is how the results of one run replace those of another without flicker. */
#include "app/monitor/plot-stack.h"

#include "config.h"

#include <glib/gi18n.h>

#include "app/monitor/navigator.h"

#define ID_KEY "tb-channel-id"

struct _TbPlotStack {
  TbPanel parent_instance;

  GtkStack *pages;
  AdwStatusPage *notice;
  GtkWidget *plots_page;
  GtkScrolledWindow *scroller;
  GtkBox *areas;
  GtkDrawingArea *footer;
  GtkWidget *outdated;

  TbNavigator *navigator;
  gboolean scrolls_to_end; /* once the plot that was just added has its place */
};

G_DEFINE_FINAL_TYPE (TbPlotStack, tb_plot_stack, TB_TYPE_PANEL)

static TbChannelId
get_id (gpointer area)
{
  return *(const TbChannelId *) g_object_get_data (area, ID_KEY);
}

static TbPlot *
new_plot (TbPlotStack *self, gpointer area)
{
  return tb_results_new_plot (tb_document_get_results (tb_panel_get_document (self)),
                              get_id (area));
}

static void
init_painter (TbPainter *painter, gpointer widget, cairo_t *cr)
{
  const PangoFontDescription *font =
      pango_context_get_font_description (gtk_widget_get_pango_context (widget));

  tb_painter_init (painter, cr, adw_style_manager_get_dark (adw_style_manager_get_default ()),
                   pango_font_description_get_family (font));
}

static void
draw_area (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer user_data)
{
  TbPlotStack *self = user_data;
  const TbScene scene = tb_navigator_get_scene (self->navigator);
  g_autoptr (TbPlot) plot = area == self->footer ? NULL : new_plot (self, area);
  g_auto (TbPainter) painter = { 0 };

  init_painter (&painter, area, cr);
  if (plot)
    tb_plot_draw (plot, &painter, &scene, height);
  else if (area == self->footer)
    tb_draw_footer (&painter, &scene);
}

/* Only for the plot that has the focus, since a screen reader would never be done otherwise. */
static void
describe (TbPlotStack *self, GtkWidget *area)
{
  const TbScene scene = tb_navigator_get_scene (self->navigator);
  g_autoptr (TbPlot) plot = new_plot (self, area);
  g_autofree char *text =
      plot ? tb_plot_dup_description (plot, tb_scene_get_reading_time (&scene), ", ") : NULL;

  gtk_accessible_update_property (GTK_ACCESSIBLE (area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  text ? text : "", -1);
}

static void
redraw (TbPlotStack *self)
{
  for (GtkWidget *area = gtk_widget_get_first_child (GTK_WIDGET (self->areas)); area;
       area = gtk_widget_get_next_sibling (area))
    gtk_widget_queue_draw (area);
  gtk_widget_queue_draw (GTK_WIDGET (self->footer));
}

static void
on_navigated (GtkWidget *widget)
{
  TbPlotStack *self = TB_PLOT_STACK (widget);
  GtkWidget *focus = self->areas ? gtk_widget_get_focus_child (GTK_WIDGET (self->areas)) : NULL;

  if (focus)
    describe (self, focus);
  if (self->areas)
    redraw (self);
}

static void
on_area_chosen (GtkEventController *controller)
{
  GtkWidget *area = gtk_event_controller_get_widget (controller);
  TbPlotStack *self = TB_PLOT_STACK (gtk_widget_get_ancestor (area, TB_TYPE_PLOT_STACK));

  if (GTK_IS_GESTURE (controller))
    gtk_widget_grab_focus (area);
  describe (self, area);
  tb_document_select (tb_panel_get_document (self), get_id (area));
}

static GtkWidget *
new_area (TbPlotStack *self, TbChannelId id)
{
  GtkWidget *area = g_object_new (GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG,
                                  "focusable", TRUE, "vexpand", TRUE, NULL);
  GtkEventController *focus = gtk_event_controller_focus_new ();
  GtkGesture *click = gtk_gesture_click_new ();
  g_autofree char *name = g_strdup_printf (_ ("Plot of %s from %s"), id.name, id.node_id);

  g_object_set_data_full (G_OBJECT (area), ID_KEY, g_memdup2 (&id, sizeof id), g_free);
  gtk_widget_add_css_class (area, "plot");
  gtk_accessible_update_property (GTK_ACCESSIBLE (area), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw_area, self, NULL);
  g_signal_connect (focus, "enter", G_CALLBACK (on_area_chosen), NULL);
  g_signal_connect (click, "pressed", G_CALLBACK (on_area_chosen), NULL);
  gtk_widget_add_controller (area, focus);
  gtk_widget_add_controller (area, GTK_EVENT_CONTROLLER (click));
  return area;
}

/* Areas that stay are kept, and with them the focus. */
static void
arrange_areas (TbPlotStack *self, const GArray *ids)
{
  GtkWidget *previous = NULL;
  GtkWidget *next = gtk_widget_get_first_child (GTK_WIDGET (self->areas));

  for (guint i = 0; i < ids->len || next;) {
    if (next && tb_channel_ids_find (ids, get_id (next)) < (int) i) {
      GtkWidget *gone = next;
      next = gtk_widget_get_next_sibling (next);
      gtk_box_remove (self->areas, gone);
    } else if (next && tb_channel_id_equal (get_id (next), g_array_index (ids, TbChannelId, i))) {
      previous = next;
      next = gtk_widget_get_next_sibling (next);
      i++;
    } else {
      GtkWidget *area = new_area (self, g_array_index (ids, TbChannelId, i++));
      gtk_box_insert_child_after (self->areas, area, previous);
      self->scrolls_to_end = !next && gtk_widget_get_mapped (GTK_WIDGET (self->areas));
      previous = area;
    }
  }
}

static gboolean
scroll_to_end (GtkWidget *scroller, GdkFrameClock *clock, gpointer user_data)
{
  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (scroller));

  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_upper (adjustment));
  return G_SOURCE_REMOVE;
}

/* This is called during the layout, which is too late to scroll in the same frame. */
static void
on_height_changed (TbPlotStack *self)
{
  if (self->scrolls_to_end)
    gtk_widget_add_tick_callback (GTK_WIDGET (self->scroller), scroll_to_end, NULL, NULL);
  self->scrolls_to_end = FALSE;
}

static void
show_notice (TbPlotStack *self, const char *icon_name, const char *title, const char *text)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);

  adw_status_page_set_icon_name (self->notice, icon_name);
  adw_status_page_set_title (self->notice, title);
  adw_status_page_set_description (self->notice, markup);
  gtk_stack_set_visible_child (self->pages, GTK_WIDGET (self->notice));
}

static void
explain_emptiness (TbPlotStack *self, TbDocument *document)
{
  g_autoptr (GArray) messages = tb_results_dup_messages (tb_document_get_results (document));
  const TbRunStatus *status = tb_document_get_status (document);
  const TbExtent *extent = &tb_document_get_replay (document)->extent;
  const TbMessage *last = NULL;

  for (guint i = 0; i < messages->len && !(last && last->is_error); i++)
    last = &g_array_index (messages, TbMessage, i);

  if (extent->start_ns <= extent->last_ns && tb_document_get_channels (document)->len > 0)
    show_notice (self, "view-list-symbolic", _ ("No Plots"), _ ("Tick a channel to plot it"));
  else if (last && last->is_error)
    show_notice (self, "dialog-error-symbolic", _ ("Nothing Could Be Read"), last->text);
  else if (status->has_finished)
    show_notice (self, "dialog-warning-symbolic", _ ("No Values"),
                 last ? last->text : _ ("The input holds no numbers to plot"));
  else
    show_notice (self, "content-loading-symbolic",
                 status->is_live ? _ ("Waiting for Data") : _ ("Reading"), last ? last->text : "");
}

static void
update_plots (TbPanel *panel)
{
  TbPlotStack *self = TB_PLOT_STACK (panel);
  TbDocument *document = tb_panel_get_document (self);
  const GArray *ids = tb_document_get_plots (document);
  const TbExtent *extent = &tb_document_get_replay (document)->extent;
  const gboolean is_outdated = tb_document_get_status (document)->is_outdated;

  arrange_areas (self, ids);
  for (GtkWidget *area = gtk_widget_get_first_child (GTK_WIDGET (self->areas)); area;
       area = gtk_widget_get_next_sibling (area)) {
    g_autoptr (TbPlot) plot = new_plot (self, area);
    gtk_drawing_area_set_content_height (GTK_DRAWING_AREA (area),
                                         plot ? tb_plot_get_min_height (plot) : 0);
    tb_set_css_class (area, "selected",
                      ids->len > 1 &&
                          tb_channel_id_equal (get_id (area), tb_document_get_selected (document)));
  }
  tb_set_css_class (self->areas, "outdated", is_outdated);
  gtk_widget_set_visible (self->outdated, is_outdated);
  if (ids->len > 0 && extent->start_ns <= extent->last_ns)
    gtk_stack_set_visible_child (self->pages, self->plots_page);
  else
    explain_emptiness (self, document);
  redraw (self);
}

static void
update_playhead (TbPanel *panel)
{
  tb_navigator_follow_playhead (TB_PLOT_STACK (panel)->navigator);
  redraw (TB_PLOT_STACK (panel));
}

void
tb_plot_stack_reveal_playhead (TbPlotStack *self)
{
  tb_navigator_reveal_playhead (self->navigator);
}

static void
tb_plot_stack_attach (TbPanel *panel, TbDocument *document)
{
  TbPlotStack *self = TB_PLOT_STACK (panel);

  self->navigator = tb_navigator_new (GTK_WIDGET (self), document, on_navigated);
  gtk_drawing_area_set_content_height (self->footer, TB_FOOTER_HEIGHT_PX);
  gtk_drawing_area_set_draw_func (self->footer, draw_area, self, NULL);
  g_signal_connect_object (gtk_scrolled_window_get_vadjustment (self->scroller), "changed",
                           G_CALLBACK (on_height_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (redraw),
                           self, G_CONNECT_SWAPPED);
  tb_panel_follow (panel, update_plots, TB_SIGNALS ("plots-changed", "results-changed"));
  tb_panel_follow (panel, update_playhead, TB_SIGNALS ("replay-changed"));
}

/* The pointer leaves a widget as it is taken apart, and then there is nothing left to redraw. */
static void
tb_plot_stack_dispose (GObject *object)
{
  TB_PLOT_STACK (object)->areas = NULL;
  G_OBJECT_CLASS (tb_plot_stack_parent_class)->dispose (object);
}

static void
tb_plot_stack_class_init (TbPlotStackClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tb_plot_stack_dispose;
  TB_PANEL_CLASS (klass)->attach = tb_plot_stack_attach;
  gtk_widget_class_set_template_from_resource (widget_class, TB_RESOURCE_PATH "/plot-stack.ui");
  gtk_widget_class_bind_template_child (widget_class, TbPlotStack, pages);
  gtk_widget_class_bind_template_child (widget_class, TbPlotStack, notice);
  gtk_widget_class_bind_template_child (widget_class, TbPlotStack, plots_page);
  gtk_widget_class_bind_template_child (widget_class, TbPlotStack, scroller);
  gtk_widget_class_bind_template_child (widget_class, TbPlotStack, areas);
  gtk_widget_class_bind_template_child (widget_class, TbPlotStack, footer);
  gtk_widget_class_bind_template_child (widget_class, TbPlotStack, outdated);
}

static void
tb_plot_stack_init (TbPlotStack *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
