#include "document/view-key.h"

GArray *
tb_view_dup_plots (GVariant *view)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (TbChannelId));
  g_autoptr (GVariant) plots =
      view ? g_variant_lookup_value (view, "plots", G_VARIANT_TYPE ("av")) : NULL;

  for (gsize i = 0; plots && i < g_variant_n_children (plots); i++) {
    g_autoptr (GVariant) plot = NULL;
    const char *node_id, *name;

    g_variant_get_child (plots, i, "v", &plot);
    if (g_variant_is_of_type (plot, G_VARIANT_TYPE_VARDICT) &&
        g_variant_lookup (plot, "node", "&s", &node_id) &&
        g_variant_lookup (plot, "channel", "&s", &name)) {
      const TbChannelId id = tb_channel_id_make (node_id, name);
      if (tb_channel_ids_find (ids, id) < 0)
        g_array_append_val (ids, id);
    }
  }
  return ids;
}

double
tb_view_get_speed (GVariant *view)
{
  double speed;

  return view && g_variant_lookup (view, "speed", "d", &speed) && speed > 0 ? speed : 0;
}

GVariant *
tb_view_dup_with (GVariant *view, const GArray *plots, double speed)
{
  g_autoptr (GVariant) with_speed =
      tb_values_dup_with (view, "speed", g_variant_new_double (speed));
  GVariantBuilder list;

  g_variant_builder_init (&list, G_VARIANT_TYPE ("av"));
  for (guint i = 0; i < plots->len; i++) {
    const TbChannelId id = g_array_index (plots, TbChannelId, i);
    g_variant_builder_add (
        &list, "v", g_variant_new_parsed ("{'node': <%s>, 'channel': <%s>}", id.node_id, id.name));
  }
  return tb_values_dup_with (with_speed, "plots", g_variant_builder_end (&list));
}
