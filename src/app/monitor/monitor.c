#include "app/monitor/monitor.h"

#include "app/inspector/inspector.h"
#include "app/monitor/channel-list.h"
#include "app/monitor/plot-stack.h"
#include "app/monitor/replay-bar.h"

struct _TbMonitor {
  TbPanel parent_instance;

  GtkWidget *plots;
};

G_DEFINE_FINAL_TYPE (TbMonitor, tb_monitor, TB_TYPE_PANEL)

static void
on_toggle (GtkWidget *widget, const char *name, GVariant *parameter)
{
  TbDocument *document = tb_panel_get_document (widget);

  tb_document_set_playing (document, !tb_document_get_replay (document)->is_playing);
}

static void
on_seek (GtkWidget *widget, const char *name, GVariant *parameter)
{
  TbDocument *document = tb_panel_get_document (widget);

  tb_document_seek (document, g_str_equal (name, "replay.start") ? TB_TIME_MIN : TB_TIME_MAX);
  tb_plot_stack_reveal_playhead (TB_PLOT_STACK (TB_MONITOR (widget)->plots));
}

static void
tb_monitor_attach (TbPanel *panel, TbDocument *document)
{
  TbMonitor *self = TB_MONITOR (panel);
  GtkBox *rows = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkBox *columns = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));

  self->plots = tb_panel_new (TB_TYPE_PLOT_STACK, document);
  gtk_box_append (columns, tb_panel_new (TB_TYPE_CHANNEL_LIST, document));
  gtk_box_append (columns, gtk_separator_new (GTK_ORIENTATION_VERTICAL));
  gtk_box_append (columns, self->plots);
  gtk_box_append (columns, gtk_separator_new (GTK_ORIENTATION_VERTICAL));
  gtk_box_append (columns, tb_panel_new (TB_TYPE_INSPECTOR, document));
  gtk_box_append (rows, GTK_WIDGET (columns));
  gtk_box_append (rows, gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  gtk_box_append (rows, tb_panel_new (TB_TYPE_REPLAY_BAR, document));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (rows));
}

static gboolean
tb_monitor_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (TB_MONITOR (widget)->plots);
}

static void
tb_monitor_class_init (TbMonitorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TB_PANEL_CLASS (klass)->attach = tb_monitor_attach;
  widget_class->grab_focus = tb_monitor_grab_focus;
  gtk_widget_class_install_action (widget_class, "replay.toggle", NULL, on_toggle);
  gtk_widget_class_install_action (widget_class, "replay.start", NULL, on_seek);
  gtk_widget_class_install_action (widget_class, "replay.end", NULL, on_seek);
  /* A control that has the focus and a use for one of these keys gets it first. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_space, 0, "replay.toggle", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Home, 0, "replay.start", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_End, 0, "replay.end", NULL);
}

static void
tb_monitor_init (TbMonitor *self)
{
}
