/* Carries the wishes of window-size controllers back to the sources. */
#include "core/stage.h"

gboolean
tb_feedback_connect (TbStage *controller, TbStage *input, TbPropagation propagation)
{
  const TbOperator *op = controller->spec->op;
  const TbSettings settings = tb_graph_node_get_settings (controller->spec);
  /* Under `paper` a row has its band only once its window, and so its size, is past changing. */
  const gboolean must_wait =
      propagation == TB_PROPAGATION_PAPER && op->judges_bands && op->judges_bands (&settings);

  controller->adjacent_source = input->feed ? input : input->adjacent_source;
  controller->governed_source = must_wait ? NULL : controller->adjacent_source;
  return controller->governed_source == NULL;
}

void
tb_feedback_observe (TbStage *controller, const TbBatch *batch)
{
  g_auto (TbColumn) sizes = { 0 };

  tb_node_judge (controller->node, batch, &sizes);
  for (guint row = 0; row < sizes.length; row++) {
    controller->latest_size = tb_column_whole (&sizes, row);
    if (controller->smallest_size == 0 || controller->latest_size < controller->smallest_size)
      controller->smallest_size = controller->latest_size;
  }
}

void
tb_feedback_decide (GPtrArray *controllers)
{
  for (guint i = 0; i < controllers->len; i++) {
    TbStage *controller = controllers->pdata[i];

    /* The smallest, so that a burst that is over by the end of the slice still has its effect. */
    controller->decided_size =
        controller->smallest_size > 0 ? controller->smallest_size : controller->latest_size;
    controller->smallest_size = 0;
  }
}

static void
apply_sizes (TbColumn *lane, const TbColumn *sizes, gboolean is_first)
{
  if (is_first) {
    tb_column_share (lane, sizes);
    return;
  }
  for (guint row = 0; row < lane->length; row++)
    if (tb_column_whole (sizes, row) < tb_column_whole (lane, row))
      tb_column_put (lane, row, tb_column_get (sizes, row));
}

void
tb_feedback_apply (GPtrArray *controllers, const TbStage *source, TbBatch *batch)
{
  g_autofree gboolean *is_governed = NULL;
  g_autoptr (TbBatch) ungoverned = NULL;

  if (controllers->len == 0)
    return;
  is_governed = g_new0 (gboolean, tb_batch_count_channels (batch) + 1);
  ungoverned = tb_batch_dup (batch);

  for (guint i = 0; i < controllers->len; i++) {
    const TbStage *controller = controllers->pdata[i];
    g_auto (TbColumn) sizes = { 0 };

    if (controller->governed_source == source)
      tb_node_judge (controller->node, ungoverned, &sizes);
    else if (controller->decided_size > 0)
      tb_column_set_constant (&sizes, TB_WHOLE (controller->decided_size),
                              tb_batch_count_rows (batch));

    for (guint index = 0; sizes.length > 0 && index < tb_batch_count_channels (batch); index++) {
      TbChannel *channel = &batch->channels[index];
      if (tb_channel_info_shares_sensor (channel->info, tb_node_get_watched (controller->node))) {
        apply_sizes (&channel->lanes[TB_LANE_WINDOW_SIZE], &sizes, !is_governed[index]);
        is_governed[index] = TRUE;
      }
    }
  }
}
