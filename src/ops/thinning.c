#include "ops/thinning.h"

#include <math.h>

#include "core/waiting-room.h"

/* Two windows always correlate perfectly. */
#define MIN_WINDOWS_TO_CORRELATE 8

/* Pearson's, over the windows so far. */
typedef struct {
  double n, mean_x, mean_y, xx, yy, xy;
} Correlation;

struct TbThinning {
  TbNode *node;
  int attribute;
  TbWaitingRoom *before, *after; /* the same rows, so they release them together */
  guint64 n_windows_seen;
  Correlation with_accuracy, with_completeness;
};

TbThinning *
tb_thinning_new (TbNode *node, int attribute)
{
  TbThinning *thinning = g_new0 (TbThinning, 1);

  thinning->node = node;
  thinning->attribute = attribute;
  if (tb_node_get_quality (node)->propagation == TB_PROPAGATION_PAPER) {
    thinning->before = tb_waiting_room_new (TB_PROPAGATION_PAPER);
    thinning->after = tb_waiting_room_new (TB_PROPAGATION_PAPER);
  }
  return thinning;
}

void
tb_thinning_free (TbThinning *thinning)
{
  if (!thinning)
    return;
  tb_waiting_room_free (thinning->before);
  tb_waiting_room_free (thinning->after);
  g_free (thinning);
}

TbSchema *
tb_thinning_describe (const TbSchema *input)
{
  TbSchema *schema = tb_schema_dup (input);

  for (guint i = 0; i < schema->channels->len; i++)
    tb_schema_edit_channel (schema, i);
  return schema;
}

static void
correlate (Correlation *correlation, double x, double y)
{
  const double dx = x - correlation->mean_x, dy = y - correlation->mean_y;

  if (!isfinite (x) || !isfinite (y))
    return;
  correlation->n++;
  correlation->mean_x += dx / correlation->n;
  correlation->mean_y += dy / correlation->n;
  correlation->xx += dx * (x - correlation->mean_x);
  correlation->yy += dy * (y - correlation->mean_y);
  correlation->xy += dx * (y - correlation->mean_y);
}

static double
get_coefficient (const Correlation *correlation)
{
  const double scale = sqrt (correlation->xx * correlation->yy);

  return correlation->n >= MIN_WINDOWS_TO_CORRELATE && scale > 0 ? correlation->xy / scale : 0;
}

double
tb_shift_quality (double quality, double correlation, double mean_before, double mean_after)
{
  const double shift = (mean_after - mean_before) / MAX (fabs (mean_before), fabs (mean_after));

  return isfinite (shift) ? quality * MAX (0, 1 + correlation * shift) : quality;
}

static void
shift_quality (TbThinning *thinning, TbChannel *channel, guint row, const TbWindow *before,
               const TbWindow *after)
{
  double completeness;

  if (before->number >= thinning->n_windows_seen) {
    thinning->n_windows_seen = before->number + 1;
    correlate (&thinning->with_accuracy, before->mean, before->accuracy);
    correlate (&thinning->with_completeness, before->mean, before->completeness);
  }

  if (tb_channel_has_value (channel, row))
    tb_channel_set_accuracy (channel, row,
                             tb_shift_quality (tb_channel_number (channel, TB_LANE_ACCURACY, row),
                                               get_coefficient (&thinning->with_accuracy),
                                               before->mean, after->mean));
  completeness =
      tb_shift_quality (before->completeness, get_coefficient (&thinning->with_completeness),
                        before->mean, after->mean);
  if (completeness != before->completeness)
    tb_channel_put_number (channel, TB_LANE_COMPLETENESS, row, MIN (1, completeness));
}

static void
widen_confidence (TbChannel *channel, guint row, const TbWindow *before, const TbWindow *after,
                  double z)
{
  const double rate = (double) after->n_values / before->n_values;

  if (rate < 1)
    tb_channel_put_number (channel, TB_LANE_CONFIDENCE, row,
                           hypot (tb_channel_number (channel, TB_LANE_CONFIDENCE, row),
                                  z * before->deviation * sqrt ((1 - rate) / after->n_values)));
}

/* NULL batches end the stream. */
static void
apply_theorems (TbThinning *thinning, const TbBatch *unthinned, const TbBatch *thinned)
{
  TbBatch *rows = tb_waiting_room_pass (thinning->after, thinned);

  tb_batch_free (tb_waiting_room_pass (thinning->before, unthinned));
  if (!rows)
    return;

  for (guint i = 0; i < tb_batch_count_channels (rows); i++) {
    TbChannel *channel = &rows->channels[i];

    for (guint row = 0; row < tb_batch_count_rows (rows); row++) {
      const TbWindow *before, *after;

      if (tb_channel_cell (channel, row) == TB_CELL_NOT_DUE)
        continue;
      before = tb_waiting_room_get_window (thinning->before, i, row);
      after = tb_waiting_room_get_window (thinning->after, i, row);
      if ((int) i == thinning->attribute)
        shift_quality (thinning, channel, row, before, after);
      if (tb_channel_has_value (channel, row) && !tb_batch_is_left_out (rows, row))
        widen_confidence (channel, row, before, after, tb_node_get_quality (thinning->node)->z);
    }
  }
  tb_node_emit (thinning->node, rows);
}

void
tb_thinning_push (TbThinning *thinning, const TbBatch *batch, const TbColumn *selection)
{
  g_autoptr (TbBatch) thinned = tb_batch_dup (batch);

  tb_batch_widen (thinned, tb_node_get_schema (thinning->node));
  tb_column_share (&thinned->selection, selection);
  if (thinning->before)
    apply_theorems (thinning, batch, thinned);
  else
    tb_node_emit (thinning->node, g_steal_pointer (&thinned));
}

void
tb_thinning_finish (TbThinning *thinning)
{
  if (thinning->before)
    apply_theorems (thinning, NULL, NULL);
}
