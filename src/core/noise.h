/* The random error of a source's channel under `calibrated`: declared, or tracked from the second
 * differences of its readings, which leave the signal out. docs/quality.md has the formulas. */
#pragma once

#include "core/sensor.h"

/* A recording's first readings all take the estimate that is reached after this many. */
#define TB_NOISE_PRIMING_READINGS 64

#define TB_NOISE_RECENT 8

typedef struct {
  double confidence;
  double rounding; /* what the resolution adds to the accuracy */
} TbNoiseEstimate;

typedef struct {
  const TbQuality *quality;
  double declared; /* σ, or NaN */
  double resolution;
  gboolean infers_resolution;
  gboolean is_estimating;
  gboolean is_live;
  TbChannelKind exact_kind; /* a counter or a flag has no band, while it behaves as one */

  guint64 n_readings;
  gint64 times_ns[2]; /* the last two readings, the newer last */
  double values[2];
  gboolean has_moved;

  double variance;
  guint n_differences;
  double recent[TB_NOISE_RECENT];
  guint recent_hits; /* a bit each */

  guint64 n_primed;
  TbNoiseEstimate primed;
} TbNoise;

/* Also says in @info where the noise figure comes from. */
void tb_noise_init (TbNoise *noise, const TbSensor *sensor, TbChannelInfo *info,
                    const TbQuality *quality, gboolean is_live);

/* Looks ahead at a recording's first rows, which are then applied like any others. */
void tb_noise_prime (TbNoise *noise, const TbChannel *channel, const TbColumn *time);

/* Sets the confidence lane, and the accuracy lane to what rounding adds. */
void tb_noise_apply (TbNoise *noise, TbChannel *channel, const TbColumn *time);
