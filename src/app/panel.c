#include "app/panel.h"

typedef struct {
  TbDocument *document;
} TbPanelPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (TbPanel, tb_panel, ADW_TYPE_BIN)

static void
tb_panel_dispose (GObject *object)
{
  TbDocument *document = tb_panel_get_document (object);

  if (document)
    g_signal_handlers_disconnect_by_data (document, object);
  G_OBJECT_CLASS (tb_panel_parent_class)->dispose (object);
}

static void
tb_panel_finalize (GObject *object)
{
  TbPanelPrivate *priv = tb_panel_get_instance_private (TB_PANEL (object));

  g_clear_object (&priv->document);
  G_OBJECT_CLASS (tb_panel_parent_class)->finalize (object);
}

static void
tb_panel_class_init (TbPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tb_panel_dispose;
  G_OBJECT_CLASS (klass)->finalize = tb_panel_finalize;
}

static void
tb_panel_init (TbPanel *self)
{
}

GtkWidget *
tb_panel_new (GType type, TbDocument *document)
{
  TbPanel *self = g_object_new (type, NULL);
  TbPanelPrivate *priv = tb_panel_get_instance_private (self);

  priv->document = g_object_ref (document);
  TB_PANEL_GET_CLASS (self)->attach (self, document);
  return GTK_WIDGET (self);
}

TbDocument *
tb_panel_get_document (gpointer panel)
{
  const TbPanelPrivate *priv = tb_panel_get_instance_private (TB_PANEL (panel));

  return priv->document;
}

void
tb_panel_follow (TbPanel *panel, TbPanelFunc update, const char *const *signals)
{
  for (guint i = 0; signals[i]; i++)
    g_signal_connect_swapped (tb_panel_get_document (panel), signals[i], G_CALLBACK (update),
                              panel);
  update (panel);
}

void
tb_name_widget (gpointer widget, const char *name)
{
  if (g_strcmp0 (gtk_widget_get_tooltip_text (widget), name) == 0)
    return;
  gtk_widget_set_tooltip_text (widget, name);
  gtk_accessible_update_property (widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void
tb_set_css_class (gpointer widget, const char *name, gboolean is_set)
{
  if (is_set)
    gtk_widget_add_css_class (widget, name);
  else
    gtk_widget_remove_css_class (widget, name);
}
