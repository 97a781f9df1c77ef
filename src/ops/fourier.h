/* The amplitudes and phases of a fixed number of evenly spaced values, through KissFFT. */
#pragma once

#include <glib.h>

#define TB_MIN_FOURIER_LENGTH 4
#define TB_MAX_FOURIER_LENGTH 65536

typedef struct TbFourier TbFourier;

/* The values hold amplitude · cos (2π · bin · index / length + phase). */
typedef struct {
  double amplitude, phase;
} TbWave;

/* The taper is Hann's. */
TbFourier *tb_fourier_new (guint length, gboolean is_tapered);
void tb_fourier_free (TbFourier *fourier);

/* The taper, scaled to a sum of 1. */
const double *tb_fourier_get_weights (const TbFourier *fourier);

/* Fills @waves for the bins from 0 to length / 2. Returns how far rounding may have moved an
 * amplitude. */
double tb_fourier_transform (TbFourier *fourier, const double *values, TbWave *waves);
