/* project: keeps some of the channels. */
#include <glib/gi18n.h>

#include "ops/ops.h"

static GArray **
get_channels (TbNode *node)
{
  return tb_node_get_state (node);
}

static void
clear (TbNode *node)
{
  g_clear_pointer (get_channels (node), g_array_unref);
}

static TbSchema *
configure (TbNode *node, const TbSchema *const *inputs, GError **error)
{
  const GArray *channels;
  TbSchema *schema;

  clear (node);
  channels = *get_channels (node) = tb_node_find_channels (node, inputs[0], "channels", error);
  if (!channels)
    return NULL;

  schema = tb_schema_dup (inputs[0]);
  g_ptr_array_set_size (schema->channels, 0);
  for (guint i = 0; i < channels->len; i++)
    tb_schema_take_channel (schema, tb_channel_info_ref (tb_schema_get_channel (
                                        inputs[0], g_array_index (channels, guint, i))));
  return schema;
}

static gboolean
push (TbNode *node, guint port, const TbBatch *batch, GError **error)
{
  const GArray *channels = *get_channels (node);
  TbBatch *output = tb_batch_new_with_rows_of (tb_node_get_schema (node), batch);

  for (guint i = 0; i < channels->len; i++)
    tb_channel_append (&output->channels[i], &batch->channels[g_array_index (channels, guint, i)],
                       0, tb_batch_count_rows (batch));
  for (guint i = 0; i < batch->schema->texts->len; i++)
    tb_column_share (&output->texts[i], &batch->texts[i]);
  tb_node_emit (node, output);
  return TRUE;
}

static const TbParameter parameters[] = {
  { "channels", TB_PARAMETER_CHANNELS, N_ ("Channels"),
    N_ ("The channels to keep, in this order. Without it, all.") },
  { 0 },
};

const TbOperator tb_project_operator = {
  .id = "project",
  .title = N_ ("Keep channels"),
  .help = N_ ("Keeps the listed channels with their quality, and the text columns."),
  .operator_class = TB_CLASS_REDUCING,
  .min_inputs = 1,
  .max_inputs = 1,
  .parameters = parameters,
  .state_size = sizeof (GArray *),
  .configure = configure,
  .push = push,
  .clear = clear,
};
