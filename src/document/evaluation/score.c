#include "document/evaluation/score.h"

#include <math.h>

#include "core/window.h"

/* An error within this share of the value comes from the arithmetic, not from the sensor. */
#define ROUNDING 1e-12

typedef struct {
  TbScore score;
  guint n_covered;
  double *errors; /* of the values judged */
  double error_sum, band_sum;
} Tally;

typedef struct {
  const TbChannel *channel;
  const double *errors; /* by row; NaN where there is nothing to judge */
  Tally tally;
  double band_sum, n_bands; /* over the windows, not their rows */
  double size_sum, n_windows;
} Pooling;

/* An alarm's state may differ from the true one, while a group's key may not. */
static gboolean
has_same_keys (const TbBatch *rows, guint row, const TbBatch *truth, guint true_row)
{
  for (guint i = 0; i < MIN (rows->schema->texts->len, truth->schema->texts->len); i++)
    if (g_strcmp0 (tb_column_text (&rows->texts[i], row),
                   tb_column_text (&truth->texts[i], true_row)) != 0 &&
        !g_str_has_suffix (rows->schema->texts->pdata[i], ".state"))
      return FALSE;
  return TRUE;
}

/* The true rows of one time, and the one of them that is next in turn. */
typedef struct {
  guint first, end, turn;
} Cursor;

/* Rows that share their time and their keys, such as a spectrum's, are paired in their order. */
static guint
take_partner (const TbBatch *rows, guint row, const TbBatch *truth, Cursor *cursor)
{
  const gint64 time_ns = tb_batch_time (rows, row);
  const guint n_true = tb_batch_count_rows (truth);

  if (row == 0 || time_ns != tb_batch_time (rows, row - 1)) {
    while (cursor->end < n_true && tb_batch_time (truth, cursor->end) < time_ns)
      cursor->end++;
    *cursor = (Cursor){ cursor->end, cursor->end, 0 };
    while (cursor->end < n_true && tb_batch_time (truth, cursor->end) == time_ns)
      cursor->end++;
  }
  for (guint n_tried = 0; n_tried < cursor->end - cursor->first; n_tried++) {
    const guint partner = cursor->first + cursor->turn++ % (cursor->end - cursor->first);

    if (has_same_keys (rows, row, truth, partner))
      return partner;
  }
  return TB_NO_ROW;
}

static double *
dup_errors (const TbBatch *rows, const TbChannel *channel, const TbBatch *truth,
            guint *n_without_truth)
{
  const int true_channel = tb_schema_find_channel (truth->schema, channel->info->name);
  double *errors = g_new (double, tb_batch_count_rows (rows));
  Cursor cursor = { 0 };

  for (guint row = 0; row < tb_batch_count_rows (rows); row++) {
    const guint partner = take_partner (rows, row, truth, &cursor);
    double difference;

    errors[row] = NAN;
    if (tb_batch_is_left_out (rows, row) || !tb_channel_has_value (channel, row))
      continue;
    if (true_channel < 0 || partner == TB_NO_ROW ||
        !tb_channel_has_value (&truth->channels[true_channel], partner)) {
      ++*n_without_truth;
      continue;
    }
    difference = tb_channel_number (channel, TB_LANE_VALUE, row) -
                 tb_channel_number (&truth->channels[true_channel], TB_LANE_VALUE, partner);
    errors[row] = fabs (channel->info->period > 0 ? remainder (difference, channel->info->period)
                                                  : difference);
  }
  return errors;
}

static void
judge (Tally *tally, double value, double error, double band)
{
  if (isnan (error))
    return;
  if (isnan (band)) {
    tally->score.n_unknown++;
  } else if (isinf (band)) {
    tally->score.n_unbounded++;
  } else {
    tally->errors[tally->score.n_judged++] = error;
    tally->n_covered += error <= band + ROUNDING * fabs (value);
    tally->error_sum += error;
    tally->band_sum += band;
  }
}

/* Hoare's selection: what would stand at @rank if @numbers were sorted. Reorders them. */
static double
select_rank (double *numbers, gssize count, gssize rank)
{
  for (gssize low = 0, high = count - 1; low < high;) {
    const double pivot = numbers[rank];
    gssize left = low, right = high;

    while (left <= right) {
      while (numbers[left] < pivot)
        left++;
      while (numbers[right] > pivot)
        right--;
      if (left <= right) {
        const double moved = numbers[left];
        numbers[left++] = numbers[right];
        numbers[right--] = moved;
      }
    }
    low = right < rank ? left : low;
    high = rank < left ? right : high;
  }
  return numbers[rank];
}

/* @stated_band is the mean band as rel_dev takes it. */
static TbScore
conclude (Tally *tally, double stated_band, double probability)
{
  TbScore score = tally->score;
  const double count = score.n_judged;
  const double ideal_band = count > 0 ? select_rank (tally->errors, score.n_judged,
                                                     (gssize) ceil (probability * count) - 1)
                                      : 0;

  score.coverage = tally->n_covered / count;
  score.width = ideal_band > 0 ? tally->band_sum / count / ideal_band : NAN;
  score.rel_dev = tally->error_sum > 0 ? 1 - stated_band * count / tally->error_sum : NAN;
  return score;
}

static void
on_window (const TbWindow *window, gpointer user_data)
{
  Pooling *pooling = user_data;
  const double band = window->accuracy + window->confidence;
  const guint n_judged_before = pooling->tally.score.n_judged;

  for (guint row = window->first_row; row < window->end_row; row++)
    judge (&pooling->tally, tb_channel_number (pooling->channel, TB_LANE_VALUE, row),
           pooling->errors[row], band);
  if (pooling->tally.score.n_judged > n_judged_before) {
    pooling->band_sum += band;
    pooling->n_bands++;
  }
  pooling->size_sum += (double) window->n_expected;
  pooling->n_windows += window->n_expected > 0;
}

TbScores
tb_score_channel (const TbBatch *rows, guint channel_index, const TbBatch *truth,
                  TbPropagation propagation, double probability)
{
  const TbChannel *channel = &rows->channels[channel_index];
  TbScores scores = { 0 };
  g_autofree double *errors = dup_errors (rows, channel, truth, &scores.n_without_truth);
  g_autofree double *judged_errors = g_new (double, tb_batch_count_rows (rows));
  Tally tally = { .errors = judged_errors };
  Pooling pooling = { channel, errors, tally };
  g_autoptr (TbPool) pool = tb_pool_new (propagation, on_window, &pooling);

  for (guint row = 0; row < tb_batch_count_rows (rows); row++)
    judge (&tally, tb_channel_number (channel, TB_LANE_VALUE, row), errors[row],
           tb_channel_number (channel, TB_LANE_ACCURACY, row) +
               tb_channel_number (channel, TB_LANE_CONFIDENCE, row));
  scores.rows = conclude (&tally, tally.band_sum / tally.score.n_judged, probability);

  tb_pool_push (pool, rows, channel_index);
  tb_pool_flush (pool);
  scores.windows = conclude (&pooling.tally, pooling.band_sum / pooling.n_bands, probability);
  scores.window_size = pooling.size_sum / pooling.n_windows;
  return scores;
}
