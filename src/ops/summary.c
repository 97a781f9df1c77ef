#include "ops/summary.h"

#include <math.h>

#include "core/unit.h"

/* A run of lost readings that chance would give less often than this is taken for an outage. */
#define OUTAGE_CHANCE 0.01

const char *const tb_summary_function_names[] = { "mean", "sum", "slope", NULL };

gboolean
tb_summary_needs_rows (const TbSummary *summary)
{
  return summary->overlap > 1 || summary->function == TB_FUNCTION_SLOPE;
}

static void
divide_unit_by_time (TbChannelInfo *info, gint64 per_ns)
{
  g_autofree char *per = tb_dup_duration_text (per_ns);
  const gboolean is_one = per[0] == '1' && g_ascii_isalpha (per[1]);
  g_autofree char *unit = tb_unit_dup_product (info->unit, per + is_one, -1);

  tb_channel_info_set_unit (info, unit);
}

TbChannelInfo *
tb_summary_describe (const TbSummary *summary, const TbChannelInfo *input)
{
  TbChannelInfo *info = tb_channel_info_dup (input);

  info->is_slope = summary->function == TB_FUNCTION_SLOPE;
  info->may_correlate |=
      summary->overlap > 1 && summary->quality->propagation == TB_PROPAGATION_CALIBRATED;
  if (summary->function != TB_FUNCTION_MEAN) {
    info->lower_bound = info->lower_bound >= 0 && !info->is_slope ? 0 : -INFINITY;
    info->upper_bound = INFINITY;
    info->period = 0;
  }
  if (info->kind != TB_CHANNEL_TOTAL || info->is_slope)
    info->kind = TB_CHANNEL_MEASUREMENT;
  if (info->is_slope && *info->unit)
    divide_unit_by_time (info, summary->per_ns);
  return info;
}

/* What an outage adds to the squared band of a mean. Its readings are not a random draw but one
 * stretch of the signal, and it pulls the mean along the trend. */
static double
square_outage_band (const TbStatistics *statistics, const TbGroup *group, double n_lost,
                    double student, double z)
{
  const TbSums *sums = statistics->sums;
  const double n = sums->n_values;
  const double first = sums->leading_run - (double) sums->first_absent + group->n_before;
  const double last = sums->trailing_run + group->n_after;
  const double longest = MAX (sums->longest_run, MAX (first, last));
  const double run_length = (sums->squared_runs + first * first + last * last) / n_lost;
  const double signal_variance =
      MAX (0, statistics->variance - sums->confidence_squares / n / (z * z));
  const double middle_ns = (double) (sums->first_ns - statistics->mean_time_ns) +
                           (double) (sums->last_ns - sums->first_ns) / 2 +
                           (group->n_after - group->n_before) * (double) group->interval_ns / 2;
  const double pull = isnan (statistics->slope) ? 0 : statistics->slope * middle_ns / TB_SECOND_NS;

  if ((n + 1) * pow (n_lost / (n + n_lost), longest) >= OUTAGE_CHANCE)
    return 0;
  return student * student * (run_length - 1) * n_lost / (n + n_lost) * signal_variance / n +
         pull * pull;
}

/* The mean of the readings present only estimates the mean of all that were due. */
static double
widen_for_lost (const TbStatistics *statistics, const TbGroup *group, double n_lost,
                double confidence, const TbQuality *quality)
{
  const double n = statistics->sums->n_values;
  const double present = n / (n + n_lost);
  const double student = tb_quality_student (quality, (gint64) n - 1);

  if (isinf (confidence))
    return confidence;
  return sqrt (student * student * (1 - present) * statistics->variance / n +
               present * confidence * confidence +
               square_outage_band (statistics, group, n_lost, student, quality->z));
}

static double
compute (const TbSummary *summary, const TbStatistics *statistics, TbWeights *weights)
{
  const double per_seconds = (double) summary->per_ns / TB_SECOND_NS;

  switch (summary->function) {
  case TB_FUNCTION_MEAN:
    *weights = (TbWeights){ FALSE, statistics->sums->n_values, summary->overlap };
    return statistics->mean;
  case TB_FUNCTION_SUM:
    *weights = (TbWeights){ FALSE, 1, summary->overlap };
    return statistics->sum;
  default:
    *weights = (TbWeights){ TRUE, statistics->time_spread / per_seconds, summary->overlap };
    return statistics->slope * per_seconds;
  }
}

void
tb_summary_emit (const TbSummary *summary, TbAccumulator *accumulator, const TbGroup *group,
                 TbChannel *result)
{
  const TbStatistics statistics = tb_accumulator_get_statistics (accumulator);
  const TbSums *sums = statistics.sums;
  const guint row = tb_channel_count_rows (result);
  const double n_expected =
      sums->n_due + sums->n_absent - (double) sums->first_absent + group->n_before + group->n_after;
  const double completeness =
      sums->n_due > 0 ? sums->completeness / n_expected * group->share_of_length : 0;
  TbWeights weights;
  const double value = compute (summary, &statistics, &weights);

  if (!isfinite (value) || completeness < summary->min_completeness - 1e-12) {
    tb_channel_append_blank (
        result, sums->n_due > 0 || group->is_expected ? TB_CELL_MISSING : TB_CELL_NOT_DUE, 1);
  } else {
    tb_accumulator_emit (accumulator, weights, value, group->start_ns, result);
    if (completeness == 0)
      tb_channel_put_whole (result, TB_LANE_STATE, row,
                            tb_channel_whole (result, TB_LANE_STATE, row) | TB_CELL_FILLED);
    if (summary->function == TB_FUNCTION_MEAN && n_expected > sums->n_values &&
        summary->quality->propagation == TB_PROPAGATION_CALIBRATED)
      tb_channel_put_number (result, TB_LANE_CONFIDENCE, row,
                             widen_for_lost (&statistics, group, n_expected - sums->n_values,
                                             tb_channel_number (result, TB_LANE_CONFIDENCE, row),
                                             summary->quality));
  }
  tb_channel_put_number (result, TB_LANE_COMPLETENESS, row, completeness);
}
