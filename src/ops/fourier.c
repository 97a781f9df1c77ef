#include "ops/fourier.h"

#include <float.h>
#include <kiss_fft.h>
#include <math.h>

struct TbFourier {
  guint length;
  double *weights;
  kiss_fft_cfg plan;
  kiss_fft_cpx *input, *output;
};

TbFourier *
tb_fourier_new (guint length, gboolean is_tapered)
{
  TbFourier *fourier = g_new (TbFourier, 1);
  size_t plan_size = 0;

  kiss_fft_alloc ((int) length, FALSE, NULL, &plan_size);
  fourier->plan = kiss_fft_alloc ((int) length, FALSE, g_malloc (plan_size), &plan_size);
  fourier->length = length;
  fourier->input = g_new0 (kiss_fft_cpx, length);
  fourier->output = g_new0 (kiss_fft_cpx, length);
  fourier->weights = g_new (double, length);
  for (guint i = 0; i < length; i++)
    fourier->weights[i] = (is_tapered ? 1 - cos (2 * G_PI * i / length) : 1) / length;
  return fourier;
}

void
tb_fourier_free (TbFourier *fourier)
{
  if (!fourier)
    return;
  g_free (fourier->plan);
  g_free (fourier->input);
  g_free (fourier->output);
  g_free (fourier->weights);
  g_free (fourier);
}

const double *
tb_fourier_get_weights (const TbFourier *fourier)
{
  return fourier->weights;
}

/* KissFFT works in single precision, so it gets only the deviations from the mean, scaled to ±1. */
double
tb_fourier_transform (TbFourier *fourier, const double *values, TbWave *waves)
{
  const guint length = fourier->length;
  double mean = 0, tapered_mean = 0, scale = 0;

  for (guint i = 0; i < length; i++) {
    mean += (values[i] - values[0]) / length;
    tapered_mean += fourier->weights[i] * (values[i] - values[0]);
  }
  mean += values[0];
  tapered_mean += values[0];
  for (guint i = 0; i < length; i++)
    scale = MAX (scale, fabs (values[i] - mean));
  for (guint i = 0; i < length; i++)
    fourier->input[i].r =
        scale > 0 ? (float) (fourier->weights[i] * (values[i] - mean) / scale) : 0;
  kiss_fft (fourier->plan, fourier->input, fourier->output);

  waves[0] = (TbWave){ fabs (tapered_mean), tapered_mean < 0 ? G_PI : 0 };
  for (guint bin = 1; bin <= length / 2; bin++) {
    const gboolean is_real = 2 * bin == length;
    const double real = fourier->output[bin].r, imaginary = is_real ? 0 : fourier->output[bin].i;

    waves[bin] =
        (TbWave){ (is_real ? 1 : 2) * scale * hypot (real, imaginary), atan2 (imaginary, real) };
  }
  return FLT_EPSILON * log2 (length) * scale;
}
