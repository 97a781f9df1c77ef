/* The kernel carrier gives the tapered mean of the group. Every bin's cells start as copies of it,
 * and their bands are scaled from its band. */
#include "ops/spectrum-rows.h"

#include <math.h>

#include "core/kernel.h"
#include "ops/fourier.h"

/* Noise raises every small amplitude, so a later mean must not average the band down. */
#define AMPLITUDE_CORRELATION 1e6

enum {
  FREQUENCY,
  AMPLITUDE,
  PHASE
};

struct TbSpectrumRows {
  const TbSpectrumDesign *design;
  TbFourier *fourier;
  guint n_bins;
  double *numbers;
  TbWave *waves, *term_waves;
  double *accuracies; /* by bin */
};

typedef struct {
  double value, accuracy, confidence;
} Estimate;

TbSpectrumRows *
tb_spectrum_rows_new (const TbSpectrumDesign *design)
{
  TbSpectrumRows *rows = g_new (TbSpectrumRows, 1);

  rows->design = design;
  rows->fourier = tb_fourier_new (design->length, design->is_tapered);
  rows->n_bins = design->length / 2 + 1;
  rows->numbers = g_new (double, design->length);
  rows->waves = g_new (TbWave, rows->n_bins);
  rows->term_waves = g_new (TbWave, rows->n_bins);
  rows->accuracies = g_new0 (double, rows->n_bins);
  return rows;
}

void
tb_spectrum_rows_free (TbSpectrumRows *rows)
{
  if (!rows)
    return;
  tb_fourier_free (rows->fourier);
  g_free (rows->numbers);
  g_free (rows->waves);
  g_free (rows->term_waves);
  g_free (rows->accuracies);
  g_free (rows);
}

void
tb_spectrum_rows_describe (const TbSpectrumDesign *design, const TbChannelInfo *input,
                           TbSchema *schema)
{
  const char *const names[] = { "frequency", "amplitude", "phase" };
  const char *const units[] = { "Hz", input->unit, "rad" };

  for (guint i = FREQUENCY; i <= PHASE; i++) {
    TbChannelInfo *info = tb_channel_info_new (names[i], units[i]);

    tb_channel_info_inherit (info, input);
    info->interval_ns = schema->interval_ns;
    info->kind = design->is_peak_only ? TB_CHANNEL_MEASUREMENT : TB_CHANNEL_BIN;
    info->may_correlate = design->quality->propagation == TB_PROPAGATION_CALIBRATED &&
                          (i != FREQUENCY || design->is_peak_only);
    if (i == PHASE)
      info->period = 2 * G_PI;
    else
      info->lower_bound = 0;
    tb_schema_take_channel (schema, info);
  }
}

static double
transform (TbSpectrumRows *rows, const TbChannel *cells, guint lane, guint first, TbWave *waves)
{
  for (guint i = 0; i < rows->design->length; i++)
    rows->numbers[i] = tb_channel_number (cells, lane, first + i);
  return tb_fourier_transform (rows->fourier, rows->numbers, waves);
}

static gboolean
is_real (const TbSpectrumRows *rows, guint bin)
{
  return bin == 0 || 2 * bin == rows->design->length;
}

/* A declared term is transformed like the values, so an offset stays in bin 0. */
static void
find_accuracies (TbSpectrumRows *rows, const TbChannel *cells, guint first)
{
  const double *weights = tb_fourier_get_weights (rows->fourier);
  double squares = 0;

  for (guint i = 0; i < rows->design->length; i++) {
    const double loose =
        tb_channel_number (cells, tb_channel_info_loose_lane (cells->info), first + i);
    squares += weights[i] > 0 ? weights[i] * loose * loose : 0;
  }
  for (guint bin = 0; bin < rows->n_bins; bin++)
    rows->accuracies[bin] = sqrt ((is_real (rows, bin) ? 1 : 2) * squares);
  for (guint term = 0; term < cells->info->terms->len; term++) {
    transform (rows, cells, tb_channel_info_term_lane (cells->info, term), first, rows->term_waves);
    for (guint bin = 0; bin < rows->n_bins; bin++)
      rows->accuracies[bin] +=
          isnan (rows->term_waves[bin].amplitude) ? INFINITY : rows->term_waves[bin].amplitude;
  }
}

/* @spread is the band of the mean. The error of a complex bin has Rayleigh's distribution. */
static Estimate
estimate_amplitude (const TbSpectrumRows *rows, guint bin, double spread)
{
  const TbQuality *quality = rows->design->quality;
  const double n_candidates = rows->design->is_peak_only ? rows->n_bins - 1 : 1;
  const double factor =
      is_real (rows, bin) && !rows->design->is_peak_only
          ? 1
          : 2 * sqrt (log (n_candidates / (1 - quality->probability))) / quality->z;

  if (quality->propagation != TB_PROPAGATION_CALIBRATED)
    return (Estimate){ rows->waves[bin].amplitude, 0, 0 };
  return (Estimate){ rows->waves[bin].amplitude, rows->accuracies[bin], factor * spread };
}

/* An error as large as the amplitude leaves any phase possible. */
static double
get_angle (double error, double amplitude)
{
  if (error == 0)
    return 0;
  return error >= amplitude ? G_PI : asin (error / amplitude);
}

static Estimate
estimate_phase (double phase, Estimate amplitude)
{
  const double accuracy = get_angle (amplitude.accuracy, amplitude.value);

  return (Estimate){ phase < 0 ? phase + 2 * G_PI : fabs (phase), accuracy,
                     get_angle (amplitude.accuracy + amplitude.confidence, amplitude.value) -
                         accuracy };
}

/* The true peak can be any bin whose band reaches that of the largest. Its phase is then open. */
static void
allow_for_rivals (const TbSpectrumRows *rows, guint peak, double spread, double bin_hertz,
                  Estimate *estimates)
{
  const Estimate largest = estimates[AMPLITUDE];

  for (guint bin = 1; bin < rows->n_bins; bin++) {
    const Estimate rival = estimate_amplitude (rows, bin, spread);

    if (bin != peak && rival.value + rival.accuracy + rival.confidence >
                           largest.value - largest.accuracy - largest.confidence) {
      estimates[FREQUENCY].confidence =
          MAX (estimates[FREQUENCY].confidence, fabs ((double) bin - peak) * bin_hertz);
      estimates[AMPLITUDE].accuracy = MAX (estimates[AMPLITUDE].accuracy, rival.accuracy);
      estimates[PHASE].confidence = G_PI - estimates[PHASE].accuracy;
    }
  }
  if (isnan (largest.confidence))
    estimates[FREQUENCY].confidence = NAN;
}

static void
append_cell (TbChannel *channel, const TbChannel *mean, Estimate estimate)
{
  const TbChannelInfo *info = channel->info;
  const guint row = tb_channel_count_rows (channel);

  tb_channel_append (channel, mean, 0, 1);
  tb_channel_put_number (channel, TB_LANE_VALUE, row, estimate.value);
  tb_channel_put_number (channel, TB_LANE_ACCURACY, row, estimate.accuracy);
  tb_channel_put_number (channel, tb_channel_info_loose_lane (info), row, estimate.accuracy);
  for (guint term = 0; term < info->terms->len; term++)
    tb_channel_put_number (channel, tb_channel_info_term_lane (info, term), row, 0);
  tb_channel_put_number (channel, TB_LANE_CONFIDENCE, row, estimate.confidence);
  tb_channel_put_number (channel, TB_LANE_CORRELATION, row,
                         info->may_correlate ? AMPLITUDE_CORRELATION : 1);
}

/* Returns the mean's band. */
static double
merge (const TbSpectrumRows *rows, const TbReadings *readings, guint first, TbChannel *mean)
{
  const guint length = rows->design->length;
  const TbKernel kernel = { &readings->cells,
                            &readings->time,
                            first,
                            length,
                            tb_fourier_get_weights (rows->fourier),
                            1,
                            1,
                            1 };
  const TbReading start = { &readings->cells, first, tb_column_whole (&readings->time, first) };
  const double spread = tb_kernel_append (&kernel, rows->design->quality->propagation, start, mean);
  double completeness = 0, n_due = 0, volume = 0;

  for (guint row = first; row < first + length; row++) {
    const double share = tb_channel_number (&readings->cells, TB_LANE_COMPLETENESS, row);

    completeness += isnan (share) ? 0 : share;
    n_due += !isnan (share);
    volume += tb_channel_number (&readings->cells, TB_LANE_VOLUME, row);
  }
  tb_channel_put_whole (mean, TB_LANE_STATE, 0,
                        (tb_channel_whole (mean, TB_LANE_STATE, 0) & TB_CELL_STUCK) |
                            (completeness > 0 ? TB_CELL_MEASURED : TB_CELL_FILLED));
  tb_channel_put_whole (mean, TB_LANE_ABSENT, 0, 0);
  tb_channel_put_whole (mean, TB_LANE_WINDOW_SIZE, 0, 1);
  tb_channel_put_number (mean, TB_LANE_COMPLETENESS, 0, completeness / MAX (n_due, 1));
  tb_channel_put_number (mean, TB_LANE_VOLUME, 0, volume);
  return spread;
}

gboolean
tb_spectrum_rows_append (TbSpectrumRows *rows, const TbReadings *readings, guint first,
                         TbBatch *output)
{
  const TbSpectrumDesign *design = rows->design;
  const gint64 start_ns = tb_column_whole (&readings->time, first);
  const gint64 span_ns = tb_column_whole (&readings->time, first + design->length - 1) - start_ns;
  const gint64 duration_ns = span_ns + span_ns / (design->length - 1);
  const double rounding = transform (rows, &readings->cells, TB_LANE_VALUE, first, rows->waves);
  g_auto (TbChannel) mean = { 0 };
  guint peak = 1;
  double spread;

  if (span_ns == 0 || !isfinite (rounding) || !isfinite (rows->waves[0].amplitude))
    return FALSE;
  tb_channel_init (&mean, readings->cells.info);
  spread = hypot (merge (rows, readings, first, &mean), rounding);
  if (design->quality->propagation == TB_PROPAGATION_CALIBRATED)
    find_accuracies (rows, &readings->cells, first);
  for (guint bin = 2; bin < rows->n_bins; bin++)
    if (rows->waves[bin].amplitude > rows->waves[peak].amplitude)
      peak = bin;

  for (guint bin = design->is_peak_only ? peak : 0;
       bin < (design->is_peak_only ? peak + 1 : rows->n_bins); bin++) {
    const Estimate amplitude = estimate_amplitude (rows, bin, spread);
    Estimate estimates[] = { { (double) bin * TB_SECOND_NS / (double) duration_ns, 0, 0 },
                             amplitude,
                             estimate_phase (rows->waves[bin].phase, amplitude) };

    if (design->is_peak_only)
      allow_for_rivals (rows, peak, spread, (double) TB_SECOND_NS / (double) duration_ns,
                        estimates);
    tb_column_push (&output->time, TB_WHOLE (start_ns));
    tb_column_push (&output->duration, TB_WHOLE (duration_ns));
    tb_column_push (&output->selection, TB_WHOLE (TB_ROW_KEPT));
    for (guint i = FREQUENCY; i <= PHASE; i++)
      append_cell (&output->channels[i], &mean, estimates[i]);
  }
  return TRUE;
}
