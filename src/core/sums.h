/* What the accumulator knows of a stretch of one channel's cells. Stretches are only ever joined,
 * never taken apart, so no rounding error builds up and an unknown band leaves no trace. */
#pragma once

#include "core/channel.h"

/* Sums are relative to a reading within the stretch, to keep their digits under a large offset. */
typedef struct {
  gint64 time_ns;
  double value;
  double loose;
  double *terms;
} TbOrigin;

/* Σy and Σt·y, with t in seconds. */
typedef struct {
  double plain, timed;
} TbMoment;

typedef struct {
  double n_due; /* cells */
  double n_absent;
  gint64 first_ns, last_ns; /* of the due cells */
  gint64 first_absent;      /* before the first of them */
  double completeness;
  double n_left_out; /* due cells whose reading was deselected or unsampled */
  double n_unsampled;

  gint64 flags;

  /* Runs of lost readings: before the first value, after the last, and between. */
  double leading_run, trailing_run, longest_run, squared_runs;

  /* Over the cells with a value. */
  double n_values, time, time_squares;
  TbMoment value;
  double value_squares;
  gint64 oldest_ns;
  double volume;
  TbMoment loose, confidence, skew;
  double confidence_squares;
  TbMoment correlated; /* Q = L·ε² */
  double correlated_time_squares;

  double lowest, highest;
  double max_accuracy, max_confidence, accuracy_squares;
  double sines, cosines; /* of a circular channel */

  TbMoment more[]; /* each term; then each added dimension, as its fold and its count */
} TbSums;

/* All zero bytes are an empty stretch. */
gsize tb_sums_get_size (const TbChannelInfo *info);

static inline double
tb_origin_seconds (const TbOrigin *origin, gint64 time_ns)
{
  return (double) (time_ns - origin->time_ns) * 1e-9;
}

void tb_origin_set (TbOrigin *origin, const TbChannel *channel, guint row, gint64 time_ns);

/* Both extend the stretch at its end. */
void tb_sums_add_cells (TbSums *sums, const TbOrigin *origin, const TbChannel *channel,
                        const TbColumn *time, guint first, guint count, gboolean with_quality);
void tb_sums_join (TbSums *sums, const TbSums *later, const TbChannelInfo *info);
