#include "core/noise.h"

#include <math.h>

/* At this interval and above, a day's own swing would be taken for noise. */
#define MAX_ESTIMATED_INTERVAL_NS (3 * TB_HOUR_NS)

#define MEMORY 32        /* differences that the variance averages over */
#define OUTLIER_RATIO 16 /* of a squared difference to the variance */
#define HITS_TO_RESTART                                                                            \
  4 /* outliers among the recent differences that mean the noise has risen                         \
     */
#define DITHER_RATIO                                                                               \
  0.6 /* noise below this much of the resolution does not average rounding out                     \
       */

void
tb_noise_init (TbNoise *noise, const TbSensor *sensor, TbChannelInfo *info,
               const TbQuality *quality, gboolean is_live)
{
  if (!isnan (sensor->noise))
    info->noise_origin = TB_NOISE_DECLARED;
  else if (info->kind == TB_CHANNEL_TOTAL || info->interval_ns >= MAX_ESTIMATED_INTERVAL_NS)
    info->noise_origin = TB_NOISE_NOT_DECLARED;
  else
    info->noise_origin = TB_NOISE_ESTIMATED;

  *noise = (TbNoise){
    .quality = quality,
    .declared = sensor->noise,
    .resolution = sensor->resolution,
    .is_estimating = info->noise_origin == TB_NOISE_ESTIMATED,
    .infers_resolution = sensor->resolution == 0,
    .is_live = is_live,
    .exact_kind = info->kind,
  };
}

/* The difference of two decimals is a hair off the step that the sensor has. */
static double
round_to_six_digits (double number)
{
  const double scale = pow (10, 5 - floor (log10 (number)));

  return isfinite (scale) ? round (number * scale) / scale : number;
}

static inline void
observe_step (TbNoise *noise, double value)
{
  const double step = fabs (value - noise->values[1]);

  if (step <= 1e-13 * fabs (value))
    return;
  noise->has_moved = TRUE;
  if (noise->infers_resolution && (noise->resolution == 0 || step < 0.999 * noise->resolution))
    noise->resolution = round_to_six_digits (step);
}

/* The squared distance of the middle reading from the line through its neighbours, scaled so that
 * its mean is the noise's variance. */
static inline double
square_difference (const TbNoise *noise, gint64 time_ns, double value)
{
  const gint64 before_ns = noise->times_ns[1] - noise->times_ns[0];
  const gint64 span_ns = time_ns - noise->times_ns[0];
  double u, distance;

  if (span_ns - before_ns == before_ns) {
    distance = value - 2 * noise->values[1] + noise->values[0];
    return distance * distance * (1.0 / 6);
  }
  u = (double) before_ns / (double) span_ns;
  distance = noise->values[1] - noise->values[0] - u * (value - noise->values[0]);
  return distance * distance / (1 + u * u + (1 - u) * (1 - u));
}

static inline void
observe_difference (TbNoise *noise, double square)
{
  const double limit = MAX (OUTLIER_RATIO * noise->variance, noise->resolution * noise->resolution);
  gboolean is_hit;

  noise->n_differences = MIN (noise->n_differences + 1, 2 * MEMORY - 1);
  is_hit = noise->n_differences > TB_NOISE_RECENT && limit > 0 && square > limit;
  noise->variance +=
      ((is_hit ? limit : square) - noise->variance) * (1.0 / MIN (noise->n_differences, MEMORY));
  noise->recent[noise->n_readings % TB_NOISE_RECENT] = square;
  noise->recent_hits = ((noise->recent_hits << 1) | is_hit) & ((1U << TB_NOISE_RECENT) - 1);

  if (is_hit && __builtin_popcount (noise->recent_hits) >= HITS_TO_RESTART) {
    noise->variance = 0;
    for (guint i = 0; i < TB_NOISE_RECENT; i++)
      noise->variance +=
          noise->recent[(noise->n_readings + 1 + i) % TB_NOISE_RECENT] / TB_NOISE_RECENT;
    noise->n_differences = TB_NOISE_RECENT;
    noise->recent_hits = 0;
  }
}

static inline void
observe (TbNoise *noise, gint64 time_ns, double value)
{
  if ((noise->exact_kind == TB_CHANNEL_FLAG && value != 0 && value != 1) ||
      (noise->exact_kind == TB_CHANNEL_COUNTER && value != floor (value)))
    noise->exact_kind = TB_CHANNEL_MEASUREMENT;

  if (noise->n_readings >= 1)
    observe_step (noise, value);
  if (noise->n_readings >= 2)
    observe_difference (noise, square_difference (noise, time_ns, value));
  noise->times_ns[0] = noise->times_ns[1];
  noise->values[0] = noise->values[1];
  noise->times_ns[1] = time_ns;
  noise->values[1] = value;
  noise->n_readings++;
}

static inline double
get_rounding (const TbNoise *noise, double deviation)
{
  return deviation < DITHER_RATIO * noise->resolution ? noise->resolution / 2 : 0;
}

static inline TbNoiseEstimate
estimate (const TbNoise *noise)
{
  const double deviation = sqrt (noise->variance);
  /* Neighbouring second differences overlap, so each is worth 18/35 of a degree of freedom. */
  const guint freedom = MAX (1, 18 * noise->n_differences / 35);

  if (noise->exact_kind != TB_CHANNEL_MEASUREMENT)
    return (TbNoiseEstimate){ 0, 0 };
  if (noise->n_differences == 0 || (noise->is_live && !noise->has_moved))
    return (TbNoiseEstimate){ NAN, noise->infers_resolution ? 0 : get_rounding (noise, 0) };
  return (TbNoiseEstimate){ noise->quality->student[freedom] * deviation,
                            get_rounding (noise, deviation) };
}

void
tb_noise_prime (TbNoise *noise, const TbChannel *channel, const TbColumn *time)
{
  TbNoise ahead = *noise;

  for (guint row = 0; row < time->length && ahead.n_readings < TB_NOISE_PRIMING_READINGS; row++)
    if (tb_channel_has_value (channel, row))
      observe (&ahead, tb_column_whole (time, row),
               tb_channel_number (channel, TB_LANE_VALUE, row));
  noise->n_primed = ahead.n_readings;
  noise->primed = estimate (&ahead);
}

void
tb_noise_apply (TbNoise *noise, TbChannel *channel, const TbColumn *time)
{
  TbColumn *accuracy = &channel->lanes[TB_LANE_ACCURACY];
  TbNoiseEstimate current = { NAN, 0 };
  TbSlot *confidences;

  if (!noise->is_estimating) {
    const double deviation = isnan (noise->declared) ? 0 : noise->declared;
    tb_column_set_constant (&channel->lanes[TB_LANE_CONFIDENCE],
                            TB_NUMBER (noise->quality->z * deviation), time->length);
    tb_column_set_constant (accuracy, TB_NUMBER (get_rounding (noise, deviation)), time->length);
    return;
  }

  confidences = tb_column_allocate (&channel->lanes[TB_LANE_CONFIDENCE], time->length);
  tb_column_set_constant (accuracy, TB_NUMBER (0), time->length);
  for (guint row = 0; row < time->length; row++) {
    if (tb_channel_has_value (channel, row)) {
      observe (noise, tb_column_whole (time, row), tb_channel_number (channel, TB_LANE_VALUE, row));
      current = noise->n_readings <= noise->n_primed ? noise->primed : estimate (noise);
    }
    confidences[row].number = current.confidence;
    if (current.rounding != 0)
      tb_column_put (accuracy, row, TB_NUMBER (current.rounding));
  }
}
