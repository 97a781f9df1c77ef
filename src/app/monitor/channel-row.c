#include "app/monitor/channel-row.h"

#include "config.h"

#include <glib/gi18n.h>

#include "plot/wording.h"

struct _TbChannelRow {
  TbPanel parent_instance;

  GtkCheckButton *check;
  GtkLabel *name;
  GtkLabel *origin;
  GtkLabel *value;

  TbChannelId id;
};

G_DEFINE_FINAL_TYPE (TbChannelRow, tb_channel_row, TB_TYPE_PANEL)

static void
update_value (TbPanel *panel)
{
  TbChannelRow *self = TB_CHANNEL_ROW (panel);
  TbDocument *document = tb_panel_get_document (self);
  const TbReplay *replay = tb_document_get_replay (document);
  TbSeries *series = tb_results_find_series (tb_document_get_results (document), self->id);
  g_autoptr (TbChannelInfo) info = series ? tb_series_dup_info (series) : NULL;
  g_autofree char *text = NULL;
  gboolean is_stale = FALSE;
  TbReading reading;

  if (series && tb_series_read (series, replay->playhead_ns, &reading)) {
    is_stale = tb_series_get_silence_ns (series, &reading, tb_replay_get_now_ns (replay)) > 0;
    text = is_stale ? g_strdup (_ ("stale")) : tb_reading_dup_value_text (&reading, info, FALSE);
  }
  gtk_label_set_text (self->value, text ? text : "–");
  tb_set_css_class (self->value, "error", is_stale);
}

static void
update_check (TbPanel *panel)
{
  TbChannelRow *self = TB_CHANNEL_ROW (panel);
  const GArray *plots = tb_document_get_plots (tb_panel_get_document (self));

  gtk_check_button_set_active (self->check, tb_channel_ids_find (plots, self->id) >= 0);
}

static void
on_toggled (TbChannelRow *self)
{
  if (self->id.name)
    tb_document_set_plotted (tb_panel_get_document (self), self->id,
                             gtk_check_button_get_active (self->check));
}

void
tb_channel_row_set_channel (TbChannelRow *self, TbChannelId id)
{
  g_autofree char *action = g_strdup_printf (_ ("Plot %s from %s"), id.name, id.node_id);

  self->id = id;
  gtk_label_set_text (self->name, id.name);
  gtk_label_set_text (self->origin, id.node_id);
  tb_name_widget (self->check, action);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->name), id.name);
  update_check (TB_PANEL (self));
  update_value (TB_PANEL (self));
}

static void
tb_channel_row_attach (TbPanel *panel, TbDocument *document)
{
  g_signal_connect_swapped (TB_CHANNEL_ROW (panel)->check, "toggled", G_CALLBACK (on_toggled),
                            panel);
  tb_panel_follow (panel, update_check, TB_SIGNALS ("plots-changed"));
  tb_panel_follow (panel, update_value, TB_SIGNALS ("replay-changed"));
}

static void
tb_channel_row_class_init (TbChannelRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TB_PANEL_CLASS (klass)->attach = tb_channel_row_attach;
  gtk_widget_class_set_template_from_resource (widget_class, TB_RESOURCE_PATH "/channel-row.ui");
  gtk_widget_class_bind_template_child (widget_class, TbChannelRow, check);
  gtk_widget_class_bind_template_child (widget_class, TbChannelRow, name);
  gtk_widget_class_bind_template_child (widget_class, TbChannelRow, origin);
  gtk_widget_class_bind_template_child (widget_class, TbChannelRow, value);
}

static void
tb_channel_row_init (TbChannelRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
