/* resample: puts every channel on one grid of times. */
#include <glib/gi18n.h>

#include "ops/anti-alias.h"
#include "ops/gap.h"
#include "ops/ops.h"
#include "ops/resampler.h"
#include "ops/time-series.h"

typedef struct {
  TbResampler *resampler; /* NULL while a factor has no interval to divide */
  TbGridCheck check;
} Resample;

static Resample *
get_state (TbNode *node)
{
  return tb_node_get_state (node);
}

static void
emit (TbBatch *batch, gpointer node)
{
  tb_node_emit (node, batch);
}

static gboolean
check (const TbSettings *settings, GError **error)
{
  if (tb_settings_has (settings, "interval") == tb_settings_has (settings, "factor"))
    return tb_fail (error, TB_ERROR_GRAPH, _ ("either “interval” or “factor” is required"));
  return TRUE;
}

/* That of the rows, or else of the fastest channel; 0 while none is known. */
static gint64
find_input_interval_ns (const TbSchema *input)
{
  gint64 shortest_ns = 0;

  for (guint i = 0; i < input->channels->len; i++) {
    const gint64 interval_ns = tb_schema_get_channel (input, i)->interval_ns;
    if (interval_ns > 0 && (shortest_ns == 0 || interval_ns < shortest_ns))
      shortest_ns = interval_ns;
  }
  return input->interval_ns > 0 ? input->interval_ns : shortest_ns;
}

static TbSchema *
configure (TbNode *node, const TbSchema *const *inputs, GError **error)
{
  TbResampler **resampler = &get_state (node)->resampler;
  const TbSettings *settings = tb_node_get_settings (node);
  const gint64 factor = MAX (1, tb_settings_get_integer (settings, "factor"));
  const gint64 interval_ns = factor > 1 ? find_input_interval_ns (inputs[0])
                                        : tb_settings_get_duration_ns (settings, "interval");

  if (!tb_grid_check_schema (&get_state (node)->check, node, inputs[0], interval_ns / factor,
                             error))
    return NULL;
  if (!*resampler && interval_ns >= factor)
    *resampler =
        tb_resampler_new (interval_ns, factor, settings, tb_node_get_quality (node), emit, node);
  if (*resampler)
    return tb_schema_ref (tb_resampler_configure (*resampler, inputs[0]));

  /* A live input's interval is known after its first rows. */
  if (!inputs[0]->is_live && !tb_node_get_schema (node))
    tb_node_warn (node, _ ("the input has no interval for “factor” to divide, so its rows pass "
                           "unchanged. Set “interval” instead"));
  return tb_schema_ref (inputs[0]);
}

static gboolean
push (TbNode *node, guint port, const TbBatch *batch, GError **error)
{
  tb_grid_check_rows (&get_state (node)->check, node, batch);
  if (get_state (node)->resampler)
    tb_resampler_push (get_state (node)->resampler, batch);
  else
    tb_node_emit (node, tb_batch_dup (batch));
  return TRUE;
}

static void
finish (TbNode *node, guint port)
{
  if (get_state (node)->resampler)
    tb_resampler_finish (get_state (node)->resampler);
}

static void
clear (TbNode *node)
{
  tb_resampler_free (get_state (node)->resampler);
}

static const TbParameter parameters[] = {
  { "interval", TB_PARAMETER_DURATION, N_ ("Interval"), N_ ("The time between the new rows.") },
  { "factor", TB_PARAMETER_INTEGER, N_ ("Factor"),
    N_ ("Instead of an interval: how many rows each interval of the input gets."), .min = 2,
    .max = 10000, .slider_min = 2, .slider_max = 20 },
  TB_MAX_GAP_PARAMETER,
  TB_ANTI_ALIAS_PARAMETER,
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
  .state_size = sizeof (Resample),
  .check = check,
  .configure = configure,
  .push = push,
  .finish = finish,
  .clear = clear,
};
