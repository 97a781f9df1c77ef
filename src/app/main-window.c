#include "app/main-window.h"

#include "config.h"

#include <glib/gi18n.h>
#include <string.h>

#include "app/dialogs.h"
#include "app/message-button.h"
#include "app/monitor/monitor.h"
#include "document/open.h"

#define GRAPH_SUFFIX ".trueband"

/* What waits for the question about unsaved changes. */
typedef enum {
  THEN_STAY,
  THEN_OPEN,
  THEN_OPEN_EXAMPLE,
  THEN_CLOSE
} Then;

struct _TbMainWindow {
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *title;
  AdwToastOverlay *toasts;
  GtkStack *pages;
  AdwBin *monitor_slot;
  AdwBin *messages_slot;
  GtkWidget *edit_buttons;

  TbClock *clock;
  TbDocument *document;
  char *name;
  char *graph_path; /* NULL until the graph has a file of its own */
  AdwToast *toast;  /* weak */
  Then then;
  char *next_location;
};

G_DEFINE_FINAL_TYPE (TbMainWindow, tb_main_window, ADW_TYPE_APPLICATION_WINDOW)

static void
on_toast_dismissed (TbMainWindow *self, AdwToast *toast)
{
  if (toast == self->toast)
    g_clear_weak_pointer (&self->toast);
}

/* One toast at a time: a queue of them would outlast its cause. The message button keeps all. */
static void
show_message (TbMainWindow *self, const char *text, gboolean is_error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  if (self->toast && !is_error)
    return;
  if (self->toast)
    adw_toast_dismiss (self->toast);
  g_set_weak_pointer (&self->toast, adw_toast_new (""));
  /* A label of our own wraps, and does not read the text as markup. */
  adw_toast_set_custom_title (
      self->toast, g_object_new (GTK_TYPE_LABEL, "label", valid, "wrap", TRUE, "wrap-mode",
                                 PANGO_WRAP_WORD_CHAR, "max-width-chars", 64, "lines", 3,
                                 "ellipsize", PANGO_ELLIPSIZE_END, "xalign", 0.0, NULL));
  adw_toast_set_timeout (self->toast, is_error ? 10 : 5);
  g_signal_connect_object (self->toast, "dismissed", G_CALLBACK (on_toast_dismissed), self,
                           G_CONNECT_SWAPPED);
  adw_toast_overlay_add_toast (self->toasts, self->toast);
}

/* Where a run has ended without a row, the page itself gives the reason. */
static void
on_message (TbMainWindow *self, const char *text, gboolean is_error)
{
  const TbRunStatus *status = tb_document_get_status (self->document);

  if (!status->has_finished || status->counters[TB_COUNTER_ROWS] > 0)
    show_message (self, text, is_error);
}

static void
update_chrome (TbMainWindow *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  TbDocument *document = self->document;
  g_autofree char *title = g_strconcat (document && tb_document_is_modified (document) ? "• " : "",
                                        document ? self->name : "Trueband", NULL);

  gtk_window_set_title (GTK_WINDOW (self), title);
  gtk_widget_set_visible (self->edit_buttons, document != NULL);
  gtk_widget_action_set_enabled (widget, "win.save", document != NULL);
  gtk_widget_action_set_enabled (widget, "win.save-as", document != NULL);
  gtk_widget_action_set_enabled (widget, "win.undo", document && tb_document_can_undo (document));
  gtk_widget_action_set_enabled (widget, "win.redo", document && tb_document_can_redo (document));
}

/* A URL is shown without its password or its query, which may hold a key. */
static void
set_location (TbMainWindow *self, const char *location)
{
  g_autoptr (GUri) uri = strstr (location, "://") ? g_uri_parse (location, 0, NULL) : NULL;
  g_autofree char *path = g_canonicalize_filename (location, NULL);
  g_autofree char *subtitle = NULL;

  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->graph_path, g_free);
  if (uri && g_uri_get_host (uri)) {
    self->name = g_strdup (g_uri_get_host (uri));
    subtitle = g_uri_to_string_partial (uri, G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY);
  } else {
    g_autofree char *folder = g_path_get_dirname (path);
    self->name = g_filename_display_basename (path);
    subtitle = g_filename_display_name (folder);
    if (g_str_has_suffix (path, GRAPH_SUFFIX))
      self->graph_path = g_steal_pointer (&path);
  }
  adw_window_title_set_subtitle (self->title, subtitle);
  update_chrome (self);
}

static void
drop_document (TbMainWindow *self)
{
  if (self->document)
    g_signal_handlers_disconnect_by_data (self->document, self);
  g_clear_object (&self->document);
}

/* Consumes @graph and @error, one of which is NULL. */
static gboolean
show_graph (TbMainWindow *self, TbGraph *graph, GError *error)
{
  TbDocument *document = graph ? tb_document_new (graph, self->clock, &error) : NULL;
  GtkWidget *monitor;

  g_clear_pointer (&graph, tb_graph_free);
  if (!document) {
    tb_tell_failure (GTK_WINDOW (self), _ ("Could Not Open"), error->message);
    g_error_free (error);
    return FALSE;
  }
  drop_document (self);
  self->document = document;
  g_signal_connect_swapped (document, "graph-changed", G_CALLBACK (update_chrome), self);
  g_signal_connect_swapped (document, "message", G_CALLBACK (on_message), self);
  if (self->toast)
    adw_toast_dismiss (self->toast);

  monitor = tb_panel_new (TB_TYPE_MONITOR, document);
  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  adw_bin_set_child (self->monitor_slot, monitor);
  adw_bin_set_child (self->messages_slot, tb_panel_new (TB_TYPE_MESSAGE_BUTTON, document));
  gtk_stack_set_visible_child (self->pages, GTK_WIDGET (self->monitor_slot));
  gtk_widget_grab_focus (monitor);
  return TRUE;
}

static void
open_next_location (TbMainWindow *self)
{
  GError *error = NULL;
  TbGraph *graph = tb_open_graph (self->next_location, &error);

  if (show_graph (self, graph, error))
    set_location (self, self->next_location);
}

static void
open_example (TbMainWindow *self)
{
  GError *error = NULL;
  TbGraph *graph = tb_open_example (&error);

  if (!show_graph (self, graph, error))
    return;
  g_clear_pointer (&self->graph_path, g_free);
  g_free (self->name);
  self->name = g_strdup (_ ("Hydraulic Example"));
  adw_window_title_set_subtitle (self->title, _ ("A simulated leak between two pressure sensors"));
  update_chrome (self);
  tb_document_set_playing (self->document, TRUE);
}

/* Not at once: the dialog that is answering must not outlive its parent. */
static gboolean
destroy_window (gpointer window)
{
  gtk_window_destroy (window);
  return G_SOURCE_REMOVE;
}

static void
go_on (TbMainWindow *self)
{
  const Then then = self->then;

  self->then = THEN_STAY;
  if (then == THEN_OPEN)
    open_next_location (self);
  else if (then == THEN_OPEN_EXAMPLE)
    open_example (self);
  else if (then == THEN_CLOSE)
    g_idle_add_full (G_PRIORITY_DEFAULT, destroy_window, g_object_ref (self), g_object_unref);
}

/* The ending is added where it lacks, which also keeps a recording from being overwritten. */
static void
save_to (GtkWindow *window, const char *chosen)
{
  TbMainWindow *self = TB_MAIN_WINDOW (window);
  const gboolean has_suffix = g_str_has_suffix (chosen, GRAPH_SUFFIX);
  g_autofree char *path = g_strconcat (chosen, has_suffix ? "" : GRAPH_SUFFIX, NULL);
  g_autoptr (GError) error = NULL;

  if (!has_suffix && g_file_test (path, G_FILE_TEST_EXISTS))
    tb_fail (&error, TB_ERROR_INPUT, _ ("“%s” exists. Choose it by its full name to replace it."),
             path);
  if (error || !tb_document_save (self->document, path, &error)) {
    tb_tell_failure (window, _ ("Could Not Save"), error->message);
    return;
  }
  set_location (self, path);
  go_on (self);
}

static void
save (TbMainWindow *self, gboolean asks_for_name)
{
  const char *dot = strrchr (self->name, '.');
  g_autofree char *name =
      g_strdup_printf ("%.*s" GRAPH_SUFFIX,
                       (int) (dot ? (gsize) (dot - self->name) : strlen (self->name)), self->name);

  if (self->graph_path && !asks_for_name)
    save_to (GTK_WINDOW (self), self->graph_path);
  else
    tb_ask_file_to_save (GTK_WINDOW (self), name, save_to);
}

static void
on_changes_answered (GtkWindow *window, const char *answer)
{
  if (g_str_equal (answer, "save"))
    save (TB_MAIN_WINDOW (window), FALSE);
  else
    go_on (TB_MAIN_WINDOW (window));
}

static void
leave_document (TbMainWindow *self, Then then)
{
  self->then = then;
  if (self->document && tb_document_is_modified (self->document))
    tb_ask_about_changes (GTK_WINDOW (self), self->name, on_changes_answered);
  else
    go_on (self);
}

void
tb_main_window_open (TbMainWindow *self, const char *location)
{
  g_free (self->next_location);
  self->next_location =
      g_str_has_prefix (location, "file://") ? g_filename_from_uri (location, NULL, NULL) : NULL;
  if (!self->next_location)
    self->next_location = g_strdup (location);
  leave_document (self, THEN_OPEN);
}

void
tb_main_window_open_example (TbMainWindow *self)
{
  leave_document (self, THEN_OPEN_EXAMPLE);
}

static void
on_location_answered (GtkWindow *window, const char *location)
{
  tb_main_window_open (TB_MAIN_WINDOW (window), location);
}

static void
on_open_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  if (g_str_equal (name, "win.open"))
    tb_ask_file_to_open (GTK_WINDOW (widget), on_location_answered);
  else if (g_str_equal (name, "win.connect"))
    tb_ask_url (GTK_WINDOW (widget), on_location_answered);
  else
    tb_main_window_open_example (TB_MAIN_WINDOW (widget));
}

static void
on_save_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  TbMainWindow *self = TB_MAIN_WINDOW (widget);

  self->then = THEN_STAY;
  save (self, g_str_equal (name, "win.save-as"));
}

static void
on_undo_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  if (g_str_equal (name, "win.undo"))
    tb_document_undo (TB_MAIN_WINDOW (widget)->document);
  else
    tb_document_redo (TB_MAIN_WINDOW (widget)->document);
}

static void
on_show_error (GtkWidget *widget, const char *name, GVariant *text)
{
  show_message (TB_MAIN_WINDOW (widget), g_variant_get_string (text, NULL), TRUE);
}

/* The first file replaces this window's document, and each further one gets a window. */
static gboolean
on_drop (TbMainWindow *self, const GValue *value)
{
  const GSList *files = g_value_get_boxed (value);

  for (const GSList *link = files; link; link = link->next) {
    g_autofree char *uri = g_file_get_uri (link->data);
    const char *path = g_file_peek_path (link->data);
    TbMainWindow *window =
        link == files
            ? self
            : tb_main_window_new (gtk_window_get_application (GTK_WINDOW (self)), self->clock);

    gtk_window_present (GTK_WINDOW (window));
    tb_main_window_open (window, path && !g_str_has_prefix (uri, "http") ? path : uri);
  }
  return files != NULL;
}

static gboolean
tb_main_window_close_request (GtkWindow *window)
{
  TbMainWindow *self = TB_MAIN_WINDOW (window);

  if (!self->document || !tb_document_is_modified (self->document))
    return GTK_WINDOW_CLASS (tb_main_window_parent_class)->close_request (window);
  leave_document (self, THEN_CLOSE);
  return GDK_EVENT_STOP;
}

static void
tb_main_window_dispose (GObject *object)
{
  TbMainWindow *self = TB_MAIN_WINDOW (object);

  drop_document (self);
  g_clear_weak_pointer (&self->toast);
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->graph_path, g_free);
  g_clear_pointer (&self->next_location, g_free);
  G_OBJECT_CLASS (tb_main_window_parent_class)->dispose (object);
}

static void
tb_main_window_class_init (TbMainWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tb_main_window_dispose;
  GTK_WINDOW_CLASS (klass)->close_request = tb_main_window_close_request;

  gtk_widget_class_set_template_from_resource (widget_class, TB_RESOURCE_PATH "/main-window.ui");
  gtk_widget_class_bind_template_child (widget_class, TbMainWindow, title);
  gtk_widget_class_bind_template_child (widget_class, TbMainWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, TbMainWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, TbMainWindow, monitor_slot);
  gtk_widget_class_bind_template_child (widget_class, TbMainWindow, messages_slot);
  gtk_widget_class_bind_template_child (widget_class, TbMainWindow, edit_buttons);

  gtk_widget_class_install_action (widget_class, "win.open", NULL, on_open_action);
  gtk_widget_class_install_action (widget_class, "win.connect", NULL, on_open_action);
  gtk_widget_class_install_action (widget_class, "win.example", NULL, on_open_action);
  gtk_widget_class_install_action (widget_class, "win.save", NULL, on_save_action);
  gtk_widget_class_install_action (widget_class, "win.save-as", NULL, on_save_action);
  gtk_widget_class_install_action (widget_class, "win.undo", NULL, on_undo_action);
  gtk_widget_class_install_action (widget_class, "win.redo", NULL, on_undo_action);
  gtk_widget_class_install_action (widget_class, "win.show-error", "s", on_show_error);
}

static void
tb_main_window_init (TbMainWindow *self)
{
  GtkDropTarget *drop = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_swapped (drop, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drop));
  update_chrome (self);
}

TbMainWindow *
tb_main_window_new (GtkApplication *application, TbClock *clock)
{
  TbMainWindow *self = g_object_new (TB_TYPE_MAIN_WINDOW, "application", application, NULL);

  self->clock = clock;
  return self;
}

TbDocument *
tb_main_window_get_document (TbMainWindow *self)
{
  return self->document;
}
