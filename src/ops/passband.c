#include "ops/passband.h"

#include <math.h>

/* Keeps a time plus or minus the reach within 64 bits. */
#define MAX_PERIOD_NS (TB_TIME_LIMIT_NS / (2 * TB_PASSBAND_REACH_PERIODS))

struct TbPassband {
  gint64 shortest_ns, longest_ns;

  /* The last kernel, which evenly spaced readings use again and again. */
  GArray *offsets_ns;
  guint centre;
  GArray *weights;
  double magnitude;
};

TbPassband *
tb_passband_new (gint64 shortest_ns, gint64 longest_ns)
{
  TbPassband *passband = g_new0 (TbPassband, 1);

  passband->shortest_ns = MIN (shortest_ns, MAX_PERIOD_NS);
  passband->longest_ns = MIN (longest_ns, MAX_PERIOD_NS);
  passband->offsets_ns = g_array_new (FALSE, TRUE, sizeof (gint64));
  passband->weights = g_array_new (FALSE, TRUE, sizeof (double));
  return passband;
}

void
tb_passband_free (TbPassband *passband)
{
  if (!passband)
    return;
  g_array_unref (passband->offsets_ns);
  g_array_unref (passband->weights);
  g_free (passband);
}

gint64
tb_passband_get_reach_ns (const TbPassband *passband)
{
  return TB_PASSBAND_REACH_PERIODS * MAX (passband->shortest_ns, passband->longest_ns);
}

gint64
tb_passband_get_max_step_ns (const TbPassband *passband)
{
  return (passband->shortest_ns > 0 ? passband->shortest_ns : passband->longest_ns) / 2;
}

/* @x is in periods of the cutoff, here and below. */
static double
get_response (double x)
{
  double cosine;

  if (fabs (x) >= TB_PASSBAND_REACH_PERIODS)
    return 0;
  cosine = cos (G_PI * x / TB_PASSBAND_REACH_PERIODS);
  return (x == 0 ? 2 : sin (2 * G_PI * x) / (G_PI * x)) * (0.34 + cosine * (0.5 + 0.16 * cosine));
}

static double
get_nearness (double x)
{
  return fabs (x) < 1 ? (1 - x * x) * (1 - x * x) : 0;
}

/* Adds @sign times a low-pass. What it lacks to pass a straight line exactly, at an end or under
 * jitter, is made up by a line fitted to the readings within one period. */
static void
add_low_pass (TbPassband *passband, gint64 period_ns, double sign)
{
  const gint64 *offsets_ns = &g_array_index (passband->offsets_ns, gint64, 0);
  double *weights = &g_array_index (passband->weights, double, 0);
  const guint count = passband->weights->len;
  double lacking_sum = 1, lacking_moment = 0, near_sum = 0, near_mean = 0, near_spread = 0;

  for (guint i = 0; i < count; i++) {
    const double x = (double) offsets_ns[i] / (double) period_ns;
    const gint64 around_ns = offsets_ns[MIN (i + 1, count - 1)] - offsets_ns[MAX (i, 1) - 1];
    const double weight = get_response (x) * (double) around_ns / 2 / (double) period_ns;
    const double nearness = get_nearness (x), distance = x - near_mean;

    weights[i] += sign * weight;
    lacking_sum -= weight;
    lacking_moment -= weight * x;
    if (nearness > 0) {
      near_sum += nearness;
      near_mean += nearness / near_sum * distance;
      near_spread += nearness * distance * (x - near_mean);
    }
  }
  for (guint i = 0; i < count; i++) {
    const double x = (double) offsets_ns[i] / (double) period_ns;
    const double tilt =
        near_spread > 0 ? (lacking_moment - lacking_sum * near_mean) / near_spread : 0;

    weights[i] += sign * get_nearness (x) * (lacking_sum / near_sum + tilt * (x - near_mean));
  }
}

static void
compute_weights (TbPassband *passband)
{
  g_array_set_size (passband->weights, 0);
  g_array_set_size (passband->weights, passband->offsets_ns->len);
  if (passband->shortest_ns > 0)
    add_low_pass (passband, passband->shortest_ns, 1);
  else
    g_array_index (passband->weights, double, passband->centre) = 1;
  if (passband->longest_ns > 0)
    add_low_pass (passband, passband->longest_ns, -1);

  passband->magnitude = 0;
  for (guint i = 0; i < passband->weights->len; i++)
    passband->magnitude += fabs (g_array_index (passband->weights, double, i));
}

gboolean
tb_passband_find_kernel (TbPassband *passband, const TbReadings *readings, guint row,
                         gint64 time_ns, TbKernel *kernel)
{
  const gint64 reach_ns = tb_passband_get_reach_ns (passband);
  const guint n_within_reach = tb_readings_count_before (readings, time_ns + reach_ns);
  guint first, end;
  gboolean is_new;

  if (tb_readings_find_stretch (readings, row, &first, &end) && n_within_reach == end)
    return FALSE;
  first = MAX (first, tb_readings_count_before (readings, time_ns - reach_ns + 1));
  end = MIN (end, n_within_reach);

  is_new = passband->offsets_ns->len != end - first || passband->centre != row - first;
  g_array_set_size (passband->offsets_ns, end - first);
  passband->centre = row - first;
  for (guint i = first; i < end; i++) {
    gint64 *offset_ns = &g_array_index (passband->offsets_ns, gint64, i - first);
    is_new |= *offset_ns != tb_column_whole (&readings->time, i) - time_ns;
    *offset_ns = tb_column_whole (&readings->time, i) - time_ns;
  }
  if (is_new)
    compute_weights (passband);

  *kernel = (TbKernel){
    .channel = &readings->cells,
    .time = &readings->time,
    .first = first,
    .count = end - first,
    .weights = &g_array_index (passband->weights, double, 0),
    .gain = passband->longest_ns > 0 ? 0 : 1,
    .overlap = end - first,
    .outlay = passband->magnitude,
  };
  return TRUE;
}
