/* alarm: compares a channel with limits, and says how sure the band lets it be. */
#include <glib/gi18n.h>
#include <math.h>

#include "ops/ops.h"

typedef enum {
  STATE_CLEAR,
  STATE_POSSIBLY,
  STATE_SURELY,
  STATE_UNKNOWN,
  N_STATES,
} State;

static const char *const state_names[N_STATES] = { "clear", "possibly", "surely", "unknown" };

typedef struct {
  double above, below; /* NaN where not set, which no comparison meets */
  guint channel;
  guint state_column;
  State state;
  char *names[N_STATES];
} Alarm;

static gboolean
check (const TbSettings *settings, GError **error)
{
  if (!tb_settings_has (settings, "above") && !tb_settings_has (settings, "below"))
    return tb_fail (error, TB_ERROR_GRAPH, _ ("“above” or “below” is required"));
  if (tb_settings_get_number (settings, "below") > tb_settings_get_number (settings, "above"))
    return tb_fail (error, TB_ERROR_GRAPH,
                    _ ("“below” is higher than “above”, so every value would raise the alarm"));
  return TRUE;
}

static gboolean
start (TbNode *node, GError **error)
{
  Alarm *alarm = tb_node_get_state (node);

  alarm->above = tb_settings_get_number (tb_node_get_settings (node), "above");
  alarm->below = tb_settings_get_number (tb_node_get_settings (node), "below");
  alarm->state = STATE_UNKNOWN;
  for (guint i = 0; i < N_STATES; i++)
    alarm->names[i] = g_ref_string_new_intern (state_names[i]);
  return TRUE;
}

static TbSchema *
configure (TbNode *node, const TbSchema *const *inputs, GError **error)
{
  Alarm *alarm = tb_node_get_state (node);
  const int channel = tb_node_find_channel (node, inputs[0], "channel", error);
  g_autofree char *name = g_strconcat (tb_node_get_id (node), ".state", NULL);
  TbSchema *schema;

  if (channel < 0)
    return NULL;
  if (tb_schema_find_text (inputs[0], name) >= 0) {
    tb_fail (error, TB_ERROR_GRAPH,
             _ ("the input already has a column “%s”. Give this node another id"), name);
    return NULL;
  }

  alarm->channel = channel;
  if (!tb_node_get_schema (node))
    alarm->state_column = inputs[0]->texts->len;
  schema = tb_schema_dup (inputs[0]);
  g_ptr_array_insert (schema->texts, (int) alarm->state_column, g_steal_pointer (&name));
  return schema;
}

static State
judge (const Alarm *alarm, const TbChannel *channel, guint row)
{
  const double value = tb_channel_number (channel, TB_LANE_VALUE, row);
  const double band = tb_channel_number (channel, TB_LANE_ACCURACY, row) +
                      tb_channel_number (channel, TB_LANE_CONFIDENCE, row);

  if (isnan (value) || !isfinite (band))
    return STATE_UNKNOWN;
  if (value - band > alarm->above || value + band < alarm->below)
    return STATE_SURELY;
  if (value + band > alarm->above || value - band < alarm->below)
    return STATE_POSSIBLY;
  return STATE_CLEAR;
}

static gboolean
push (TbNode *node, guint port, const TbBatch *batch, GError **error)
{
  Alarm *alarm = tb_node_get_state (node);
  const TbChannel *channel = &batch->channels[alarm->channel];
  const guint n_rows = tb_batch_count_rows (batch);
  TbBatch *output = tb_batch_new_with_rows_of (tb_node_get_schema (node), batch);

  for (guint i = 0; i < tb_batch_count_channels (batch); i++)
    tb_channel_append (&output->channels[i], &batch->channels[i], 0, n_rows);
  for (guint i = 0; i < batch->schema->texts->len; i++)
    tb_column_share (&output->texts[i + (i >= alarm->state_column)], &batch->texts[i]);

  /* Between the readings of a slower channel, its last one still stands. */
  for (guint row = 0; row < n_rows; row++) {
    if (tb_channel_cell (channel, row) != TB_CELL_NOT_DUE)
      alarm->state = judge (alarm, channel, row);
    tb_column_push (&output->texts[alarm->state_column], TB_TEXT (alarm->names[alarm->state]));
  }
  tb_node_emit (node, output);
  return TRUE;
}

static void
clear (TbNode *node)
{
  Alarm *alarm = tb_node_get_state (node);

  for (guint i = 0; i < N_STATES; i++)
    g_clear_pointer (&alarm->names[i], g_ref_string_release);
}

static const TbParameter parameters[] = {
  { "channel", TB_PARAMETER_CHANNEL, N_ ("Channel"), N_ ("The channel to watch."),
    .flags = TB_PARAMETER_REQUIRED },
  { "above", TB_PARAMETER_NUMBER, N_ ("Above"), N_ ("The alarm is raised above this value.") },
  { "below", TB_PARAMETER_NUMBER, N_ ("Below"), N_ ("The alarm is raised below this value.") },
  { 0 },
};

const TbOperator tb_alarm_operator = {
  .id = "alarm",
  .title = N_ ("Alarm"),
  .help = N_ (
      "Adds the text column ID.state: “surely” when the whole band is past a limit, “possibly” "
      "when part of it is, “clear” when none is, and “unknown” without a value or a bounded band."),
  .operator_class = TB_CLASS_MODIFYING,
  .min_inputs = 1,
  .max_inputs = 1,
  .parameters = parameters,
  .reads_quality = TRUE,
  .state_size = sizeof (Alarm),
  .check = check,
  .start = start,
  .configure = configure,
  .push = push,
  .clear = clear,
};
