#include "io/simulated-signal.h"

#include <glib/gi18n.h>
#include <math.h>

#define LARGEST 1e100
#define ANY_SIZE .min = -LARGEST, .max = LARGEST
#define FROM_THE_START .fallback = "0", .flags = TB_PARAMETER_MAY_BE_ZERO

const TbParameter tb_simulated_signal_parameters[] = {
  { "level", TB_PARAMETER_NUMBER, N_ ("Level"), N_ ("The constant part of the truth."),
    .fallback = "0", ANY_SIZE },
  { "slope", TB_PARAMETER_RATE, N_ ("Slope"), N_ ("A ramp, such as “0.5/h”."), .fallback = "0",
    ANY_SIZE },
  { "slope_from", TB_PARAMETER_DURATION, N_ ("Slope from"),
    N_ ("How long after the start the ramp begins."), FROM_THE_START },
  { "slope_onset", TB_PARAMETER_DURATION, N_ ("Slope onset"),
    N_ ("How long the ramp takes to reach its full slope."), FROM_THE_START },
  { "amplitude", TB_PARAMETER_NUMBER, N_ ("Amplitude"), N_ ("Of a sine."), .fallback = "0",
    ANY_SIZE },
  { "period", TB_PARAMETER_DURATION, N_ ("Period"), N_ ("Of that sine."), .fallback = "'10min'" },
  { "step", TB_PARAMETER_NUMBER, N_ ("Step"), N_ ("The height of a sudden change."),
    .fallback = "0", ANY_SIZE },
  { "step_at", TB_PARAMETER_DURATION, N_ ("Step at"), N_ ("How long after the start it comes."),
    FROM_THE_START },
  { "bias", TB_PARAMETER_NUMBER, N_ ("Bias"), N_ ("What the sensor adds to every reading."),
    .fallback = "0", ANY_SIZE },
  { "gain", TB_PARAMETER_AMOUNT, N_ ("Gain error"),
    N_ ("The fraction or percentage of the truth that it adds."), .fallback = "0", .min = -1,
    .max = 1 },
  { "drift", TB_PARAMETER_RATE, N_ ("Drift"), N_ ("How fast its bias grows."), .fallback = "0",
    ANY_SIZE },
  { "noise", TB_PARAMETER_NUMBER, N_ ("Noise"), N_ ("The standard deviation of its normal noise."),
    .fallback = "0", .max = LARGEST },
  { "smoothing", TB_PARAMETER_NUMBER, N_ ("Smoothing"),
    N_ ("The correlation of the noise from one reading to the next."), .fallback = "0",
    .max = 0.999 },
  { "resolution", TB_PARAMETER_NUMBER, N_ ("Resolution"),
    N_ ("Readings are rounded to multiples of this."), .fallback = "0", .max = LARGEST },
  { "dropout", TB_PARAMETER_AMOUNT, N_ ("Drop-outs"),
    N_ ("The fraction or percentage of readings that is lost."), .fallback = "0", .max = 1 },
  { "dropout_length", TB_PARAMETER_INTEGER, N_ ("Drop-out length"),
    N_ ("How many readings in a row each drop-out takes."), .fallback = "1", .min = 1,
    .max = G_MAXINT32 },
  { 0 },
};

struct TbSimulatedSignal {
  double level, slope, slope_from_s, slope_onset_s, amplitude, period_s, step, step_at_s;
  double bias, gain, drift, noise, smoothing, resolution;
  double dropout_chance;
  gint64 dropout_length;

  GRand *random;
  double unit_noise; /* the last draw, of standard deviation 1 */
  gint64 n_still_lost;
};

static double
get_seconds (const TbSettings *settings, const char *name)
{
  return (double) tb_settings_get_duration_ns (settings, name) / TB_SECOND_NS;
}

static double
draw_normal (GRand *random)
{
  const double radius = sqrt (-2 * log (1 - g_rand_double (random)));

  return radius * cos (2 * G_PI * g_rand_double (random));
}

TbSimulatedSignal *
tb_simulated_signal_new (GVariant *values, const guint32 *seeds, guint n_seeds)
{
  const TbSettings settings = { .declared = tb_simulated_signal_parameters, .values = values };
  const double lost_share = tb_settings_get_amount (&settings, "dropout", 1);
  TbSimulatedSignal *signal = g_new (TbSimulatedSignal, 1);

  *signal = (TbSimulatedSignal){
    .level = tb_settings_get_number (&settings, "level"),
    .slope_from_s = get_seconds (&settings, "slope_from"),
    .slope_onset_s = get_seconds (&settings, "slope_onset"),
    .amplitude = tb_settings_get_number (&settings, "amplitude"),
    .period_s = get_seconds (&settings, "period"),
    .step = tb_settings_get_number (&settings, "step"),
    .step_at_s = get_seconds (&settings, "step_at"),
    .bias = tb_settings_get_number (&settings, "bias"),
    .gain = tb_settings_get_amount (&settings, "gain", 1),
    .noise = tb_settings_get_number (&settings, "noise"),
    .smoothing = tb_settings_get_number (&settings, "smoothing"),
    .resolution = tb_settings_get_number (&settings, "resolution"),
    .dropout_length = tb_settings_get_integer (&settings, "dropout_length"),
    .random = g_rand_new_with_seed_array (seeds, n_seeds),
  };
  /* A percentage here is of the level. */
  signal->slope = tb_settings_get_amount (&settings, "slope", signal->level);
  signal->drift = tb_settings_get_amount (&settings, "drift", signal->level);
  signal->dropout_chance =
      lost_share / (lost_share + (1 - lost_share) * (double) signal->dropout_length);
  signal->unit_noise = draw_normal (signal->random);
  return signal;
}

void
tb_simulated_signal_free (TbSimulatedSignal *signal)
{
  g_rand_free (signal->random);
  g_free (signal);
}

double
tb_simulated_signal_get_truth (const TbSimulatedSignal *signal, double seconds)
{
  const double ramp_s = MAX (0, seconds - signal->slope_from_s);
  const double effective_s = ramp_s < signal->slope_onset_s
                                 ? ramp_s * ramp_s / (2 * signal->slope_onset_s)
                                 : ramp_s - signal->slope_onset_s / 2;

  return signal->level + signal->slope * effective_s +
         signal->amplitude * sin (2 * G_PI * seconds / signal->period_s) +
         (seconds >= signal->step_at_s ? signal->step : 0);
}

double
tb_simulated_signal_measure (TbSimulatedSignal *signal, double seconds, double truth)
{
  double reading;

  /* Both are always drawn, so that changing one fault leaves the other as it was. */
  signal->unit_noise =
      signal->smoothing * signal->unit_noise +
      sqrt (1 - signal->smoothing * signal->smoothing) * draw_normal (signal->random);
  if (g_rand_double (signal->random) < signal->dropout_chance && signal->n_still_lost == 0)
    signal->n_still_lost = signal->dropout_length;
  if (signal->n_still_lost > 0) {
    signal->n_still_lost--;
    return NAN;
  }

  reading = truth * (1 + signal->gain) + signal->bias + signal->drift * seconds +
            signal->noise * signal->unit_noise;
  /* Dividing gives 0.3 where multiplying by 0.1 gives 0.30000000000000004. */
  return signal->resolution > 0 ? round (reading / signal->resolution) / (1 / signal->resolution)
                                : reading;
}
