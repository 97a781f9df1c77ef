#include "ops/time-series.h"

#include <glib/gi18n.h>

#define MAX_UPSAMPLING 1000000

gboolean
tb_require_time_series (const TbSchema *input, GError **error)
{
  if (input->is_keyed)
    return tb_fail (error, TB_ERROR_GRAPH,
                    _ ("its input has a row for each “%s”, and it would mix them. Put it before "
                       "the “group_by”"),
                    (const char *) input->texts->pdata[0]);
  if (input->shares_times)
    return tb_fail (error, TB_ERROR_GRAPH,
                    _ ("its input’s rows share their times, as after a landmark or a full "
                       "spectrum, so they are no signal over time"));
  return TRUE;
}

gboolean
tb_grid_check_schema (TbGridCheck *check, TbNode *node, const TbSchema *input, gint64 interval_ns,
                      GError **error)
{
  if (!tb_require_time_series (input, error))
    return FALSE;

  for (guint i = 0; i < input->channels->len; i++) {
    const TbChannelInfo *info = tb_schema_get_channel (input, i);

    if (interval_ns > 0 && info->interval_ns / MAX_UPSAMPLING > interval_ns)
      return tb_fail (error, TB_ERROR_LIMIT,
                      _ ("interval: it may be at most %d times finer than that of “%s”"),
                      MAX_UPSAMPLING, info->name);
    if (i >= check->n_channels_seen && info->kind == TB_CHANNEL_TOTAL &&
        info->interval_ns != interval_ns)
      tb_node_warn (node,
                    _ ("“%s” is an amount per row, which resampling does not conserve, so its "
                       "confidence is unknown. Use an aggregate with “sum” for it"),
                    info->name);
  }
  check->n_channels_seen = input->channels->len;
  return TRUE;
}

void
tb_grid_check_rows (TbGridCheck *check, TbNode *node, const TbBatch *batch)
{
  for (guint row = 0; !check->has_told_repeats && row < tb_batch_count_rows (batch); row++) {
    check->has_told_repeats = check->has_row && tb_batch_time (batch, row) == check->last_ns;
    if (check->has_told_repeats)
      tb_node_warn (node, _ ("some rows have the same time, and a grid point takes only the "
                             "nearest readings. An aggregate with “mean” would use them all"));
    check->has_row = TRUE;
    check->last_ns = tb_batch_time (batch, row);
  }
}
