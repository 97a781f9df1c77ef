#include "ops/indicator.h"

#include <math.h>

#include "core/accumulator.h"
#include "core/length.h"
#include "ops/fourier.h"

/* A spectrum is renewed this often within its own length. Under its taper it changes no faster. */
#define SPECTRA_PER_LENGTH 32

const char *const tb_indicator_names[] = { "value", "slope", "fft", "fft-slope", NULL };

struct TbIndicator {
  TbIndicatorDesign design;
  TbChannel readings;
  TbColumn times;
  TbAccumulator *span; /* of a slope; it can shrink, and grow again */

  TbFourier *fourier;
  double *numbers;
  TbWave *waves, *earlier_waves;
  guint n_until_renewal;
  double strongest;
};

TbIndicator *
tb_indicator_new (TbIndicatorDesign design)
{
  g_autoptr (TbChannelInfo) bare = tb_channel_info_new ("", NULL);
  TbIndicator *indicator = g_new0 (TbIndicator, 1);

  tb_channel_init (&indicator->readings, bare);
  indicator->span = tb_accumulator_new (bare, TB_PROPAGATION_OFF, TRUE);
  if (design.kind >= TB_INDICATOR_FFT) {
    design.length = CLAMP (design.length, TB_MIN_FOURIER_LENGTH, TB_MAX_FOURIER_LENGTH);
    indicator->fourier = tb_fourier_new (design.length, TRUE);
    indicator->numbers = g_new (double, design.length);
    indicator->waves = g_new (TbWave, design.length / 2 + 1);
    indicator->earlier_waves = g_new0 (TbWave, design.length / 2 + 1);
  }
  indicator->design = design;
  return indicator;
}

void
tb_indicator_free (TbIndicator *indicator)
{
  if (!indicator)
    return;
  tb_channel_clear (&indicator->readings);
  tb_column_clear (&indicator->times);
  tb_accumulator_free (indicator->span);
  tb_fourier_free (indicator->fourier);
  g_free (indicator->numbers);
  g_free (indicator->waves);
  g_free (indicator->earlier_waves);
  g_free (indicator);
}

static double
track_slope (TbIndicator *indicator, guint span_length)
{
  guint n_readings, n_in_span;

  n_readings = indicator->times.length;
  span_length = MIN (span_length, n_readings);
  n_in_span = tb_accumulator_count_rows (indicator->span);
  if (n_in_span + 1 < span_length) {
    tb_accumulator_remove_all (indicator->span);
    tb_accumulator_add (indicator->span, &indicator->readings, &indicator->times,
                        n_readings - span_length, span_length);
  } else {
    tb_accumulator_add (indicator->span, &indicator->readings, &indicator->times, n_readings - 1,
                        1);
    tb_accumulator_remove (indicator->span, n_in_span + 1 - span_length);
  }
  return tb_accumulator_get_statistics (indicator->span).slope *
         ((double) indicator->design.per_ns / TB_SECOND_NS);
}

static void
transform (TbIndicator *indicator, guint first, TbWave *waves)
{
  for (guint i = 0; i < indicator->design.length; i++)
    indicator->numbers[i] = tb_channel_number (&indicator->readings, TB_LANE_VALUE, first + i);
  tb_fourier_transform (indicator->fourier, indicator->numbers, waves);
}

/* The largest amplitude, or the largest change of one since the spectrum before, with its sign. */
static double
find_strongest (TbIndicator *indicator)
{
  const TbIndicatorDesign *design = &indicator->design;
  const guint count = indicator->times.length;
  const double duration_ns = (double) (tb_column_whole (&indicator->times, count - 1) -
                                       tb_column_whole (&indicator->times, 0)) /
                             (count - 1) * design->length;
  double strongest = 0;

  transform (indicator, count - design->length, indicator->waves);
  if (design->kind == TB_INDICATOR_FFT_SLOPE)
    transform (indicator, 0, indicator->earlier_waves);
  for (guint bin = 1; bin <= design->length / 2; bin++) {
    const double amount = indicator->waves[bin].amplitude - indicator->earlier_waves[bin].amplitude;

    if ((design->longest_ns == 0 || duration_ns / bin <= (double) design->longest_ns) &&
        fabs (amount) > fabs (strongest))
      strongest = amount;
  }
  if (design->kind == TB_INDICATOR_FFT)
    return strongest;
  return duration_ns > 0 ? strongest * (double) design->per_ns / duration_ns : NAN;
}

double
tb_indicator_follow (TbIndicator *indicator, gint64 time_ns, double number, guint span_length)
{
  const TbIndicatorDesign *design = &indicator->design;
  const guint n_kept = design->length * (design->kind == TB_INDICATOR_FFT_SLOPE ? 2 : 1);

  if (design->kind == TB_INDICATOR_VALUE)
    return number;
  /* An unbounded band has no slope and no spectrum, and is past every threshold. */
  if (isinf (number))
    return number;

  tb_column_push (&indicator->times, TB_WHOLE (time_ns));
  tb_column_push (&indicator->readings.lanes[TB_LANE_VALUE], TB_NUMBER (number));
  tb_channel_pad_lanes (&indicator->readings);
  if (indicator->times.length > n_kept) {
    tb_column_drop_front (&indicator->times, 1);
    tb_channel_drop_front (&indicator->readings, 1);
  }

  if (design->kind == TB_INDICATOR_SLOPE) {
    const double slope = track_slope (indicator, span_length);
    return indicator->times.length >= MIN (span_length, design->length / 2) ? slope : NAN;
  }
  if (indicator->times.length < n_kept)
    return NAN;
  if (indicator->n_until_renewal == 0) {
    indicator->strongest = find_strongest (indicator);
    indicator->n_until_renewal = MAX (1, design->length / SPECTRA_PER_LENGTH);
  }
  indicator->n_until_renewal--;
  return indicator->strongest;
}
