/* A list view, so that only the rows near the screen are widgets. */
#include "app/monitor/channel-list.h"

#include "app/monitor/channel-row.h"

#define ID_KEY "tb-channel-id"

struct _TbChannelList {
  TbPanel parent_instance;

  GtkListView *view;
  GtkSingleSelection *selection;
  GListStore *store;
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (TbChannelList, tb_channel_list, TB_TYPE_PANEL)

static TbChannelId
get_id (gpointer item)
{
  return *(const TbChannelId *) g_object_get_data (item, ID_KEY);
}

static void
on_setup (TbChannelList *self, GtkListItem *item)
{
  gtk_list_item_set_child (item, tb_panel_new (TB_TYPE_CHANNEL_ROW, tb_panel_get_document (self)));
}

static void
on_bind (TbChannelList *self, GtkListItem *item)
{
  tb_channel_row_set_channel (TB_CHANNEL_ROW (gtk_list_item_get_child (item)),
                              get_id (gtk_list_item_get_item (item)));
}

static void
on_selected (TbChannelList *self)
{
  gpointer item = gtk_single_selection_get_selected_item (self->selection);

  if (item && !self->is_updating)
    tb_document_select (tb_panel_get_document (self), get_id (item));
}

static void
on_activate (TbChannelList *self, guint position)
{
  TbDocument *document = tb_panel_get_document (self);
  const TbChannelId id = g_array_index (tb_document_get_channels (document), TbChannelId, position);

  tb_document_set_plotted (document, id,
                           tb_channel_ids_find (tb_document_get_plots (document), id) < 0);
}

static void
update_selection (TbPanel *panel)
{
  TbDocument *document = tb_panel_get_document (panel);
  const int index = tb_channel_ids_find (tb_document_get_channels (document),
                                         tb_document_get_selected (document));

  gtk_single_selection_set_selected (TB_CHANNEL_LIST (panel)->selection,
                                     index >= 0 ? (guint) index : GTK_INVALID_LIST_POSITION);
}

static void
update_channels (TbPanel *panel)
{
  TbChannelList *self = TB_CHANNEL_LIST (panel);
  const GArray *ids = tb_document_get_channels (tb_panel_get_document (self));
  const guint n_items = g_list_model_get_n_items (G_LIST_MODEL (self->store));
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);
  guint n_kept = 0;

  for (; n_kept < MIN (n_items, ids->len); n_kept++) {
    g_autoptr (GObject) item = g_list_model_get_item (G_LIST_MODEL (self->store), n_kept);
    if (!tb_channel_id_equal (get_id (item), g_array_index (ids, TbChannelId, n_kept)))
      break;
  }
  for (guint i = n_kept; i < ids->len; i++) {
    GObject *item = g_object_new (G_TYPE_OBJECT, NULL);
    g_object_set_data_full (item, ID_KEY,
                            g_memdup2 (&g_array_index (ids, TbChannelId, i), sizeof (TbChannelId)),
                            g_free);
    g_ptr_array_add (items, item);
  }
  self->is_updating = TRUE;
  g_list_store_splice (self->store, n_kept, n_items - n_kept, items->pdata, items->len);
  update_selection (panel);
  self->is_updating = FALSE;
}

static void
tb_channel_list_attach (TbPanel *panel, TbDocument *document)
{
  TbChannelList *self = TB_CHANNEL_LIST (panel);
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();

  self->store = g_list_store_new (G_TYPE_OBJECT);
  gtk_single_selection_set_model (self->selection, G_LIST_MODEL (self->store));
  g_object_unref (self->store);
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (on_setup), self);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (on_bind), self);
  gtk_list_view_set_factory (self->view, factory);
  g_signal_connect_object (self->selection, "notify::selected", G_CALLBACK (on_selected), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->view, "activate", G_CALLBACK (on_activate), self);
  tb_panel_follow (panel, update_channels, TB_SIGNALS ("channels-changed"));
  tb_panel_follow (panel, update_selection, TB_SIGNALS ("plots-changed"));
}

static void
tb_channel_list_class_init (TbChannelListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TB_PANEL_CLASS (klass)->attach = tb_channel_list_attach;
  gtk_widget_class_set_template_from_resource (widget_class, TB_RESOURCE_PATH "/channel-list.ui");
  gtk_widget_class_bind_template_child (widget_class, TbChannelList, view);
  gtk_widget_class_bind_template_child (widget_class, TbChannelList, selection);
}

static void
tb_channel_list_init (TbChannelList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
