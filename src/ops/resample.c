/* resample: puts every channel on one grid of times. */
#include <glib/gi18n.h>

#include "ops/gap.h"
#include "ops/ops.h"
#include "ops/resampler.h"

static TbResampler **
get_resampler (TbNode *node)
{
  return tb_node_get_state (node);
}

static void
emit (TbBatch *batch, gpointer node)
{
  tb_node_emit (node, batch);
}

static gboolean
start (TbNode *node, GError **error)
{
  const TbSettings *settings = tb_node_get_settings (node);

  *get_resampler (node) = tb_resampler_new (tb_settings_get_duration_ns (settings, "interval"),
                                            tb_settings_get_length (settings, "max_gap"),
                                            tb_node_get_quality (node), emit, node);
  return TRUE;
}

static TbSchema *
configure (TbNode *node, const TbSchema *const *inputs, GError **error)
{
  return tb_schema_ref (tb_resampler_configure (*get_resampler (node), inputs[0]));
}

static gboolean
push (TbNode *node, guint port, const TbBatch *batch, GError **error)
{
  tb_resampler_push (*get_resampler (node), batch);
  return TRUE;
}

static void
finish (TbNode *node, guint port)
{
  tb_resampler_finish (*get_resampler (node));
}

static void
clear (TbNode *node)
{
  tb_resampler_free (*get_resampler (node));
}

static const TbParameter parameters[] = {
  { "interval", TB_PARAMETER_DURATION, N_ ("Interval"), N_ ("The time between the new rows."),
    .flags = TB_PARAMETER_REQUIRED },
  TB_MAX_GAP_PARAMETER,
  { 0 },
};

const TbOperator tb_resample_operator = {
  .id = "resample",
  .title = N_ ("Resample"),
  .help = N_ ("Puts every channel on one grid of times, by a straight line between its readings. "
              "Rows that this adds lower the completeness."),
  .operator_class = TB_CLASS_GENERATING,
  .min_inputs = 1,
  .max_inputs = 1,
  .parameters = parameters,
  .state_size = sizeof (TbResampler *),
  .start = start,
  .configure = configure,
  .push = push,
  .finish = finish,
  .clear = clear,
};
