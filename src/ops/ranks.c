#include "ops/ranks.h"

#include <math.h>

/* Up to this many changes are made in place; more are cheaper by sorting afresh. */
#define MAX_INSERTIONS 64

struct TbRanks {
  TbColumn rows;
  GArray *sorted;
  guint n_sorted_rows; /* the first rows, whose values @sorted has */
};

TbRanks *
tb_ranks_new (void)
{
  TbRanks *ranks = g_new0 (TbRanks, 1);

  ranks->sorted = g_array_new (FALSE, FALSE, sizeof (double));
  return ranks;
}

void
tb_ranks_free (TbRanks *ranks)
{
  if (!ranks)
    return;
  tb_column_clear (&ranks->rows);
  g_array_unref (ranks->sorted);
  g_free (ranks);
}

static double
get_value (const TbRanks *ranks, guint rank)
{
  return g_array_index (ranks->sorted, double, rank);
}

static guint
count_below (const TbRanks *ranks, double value)
{
  guint low = 0, high = ranks->sorted->len;

  while (low < high) {
    const guint middle = low + (high - low) / 2;
    if (get_value (ranks, middle) < value)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void
tb_ranks_add (TbRanks *ranks, const TbChannel *channel, guint first, guint count)
{
  /* Adding 0 makes −0 into 0, which would otherwise sort either way. */
  for (guint row = first; row < first + count; row++)
    tb_column_push (&ranks->rows,
                    TB_NUMBER (tb_channel_has_value (channel, row)
                                   ? tb_channel_number (channel, TB_LANE_VALUE, row) + 0.0
                                   : NAN));
}

void
tb_ranks_remove (TbRanks *ranks, guint count)
{
  if (count > MIN (MAX_INSERTIONS, ranks->n_sorted_rows)) {
    g_array_set_size (ranks->sorted, 0);
    ranks->n_sorted_rows = 0;
  } else {
    for (guint row = 0; row < count; row++)
      if (!isnan (tb_column_number (&ranks->rows, row)))
        g_array_remove_index (ranks->sorted,
                              count_below (ranks, tb_column_number (&ranks->rows, row)));
    ranks->n_sorted_rows -= count;
  }
  tb_column_drop_front (&ranks->rows, count);
}

void
tb_ranks_remove_all (TbRanks *ranks)
{
  tb_ranks_remove (ranks, ranks->rows.length);
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
sort (TbRanks *ranks)
{
  const gboolean in_place = ranks->rows.length - ranks->n_sorted_rows <= MAX_INSERTIONS;

  for (; ranks->n_sorted_rows < ranks->rows.length; ranks->n_sorted_rows++) {
    const double value = tb_column_number (&ranks->rows, ranks->n_sorted_rows);
    if (!isnan (value))
      g_array_insert_val (ranks->sorted, in_place ? count_below (ranks, value) : ranks->sorted->len,
                          value);
  }
  if (!in_place)
    g_array_sort (ranks->sorted, compare_numbers);
}

double
tb_ranks_get_median (TbRanks *ranks)
{
  guint count;

  sort (ranks);
  count = ranks->sorted->len;
  return count > 0 ? get_value (ranks, (count - 1) / 2) / 2 + get_value (ranks, count / 2) / 2
                   : NAN;
}

guint
tb_ranks_count_near_median (TbRanks *ranks, double distance)
{
  const double median = tb_ranks_get_median (ranks);

  return count_below (ranks, nextafter (median + distance, INFINITY)) -
         count_below (ranks, median - distance);
}

double
tb_ranks_measure_around_median (TbRanks *ranks, double n_ranks)
{
  const double median = tb_ranks_get_median (ranks);
  const guint lower = (ranks->sorted->len - 1) / 2, upper = ranks->sorted->len / 2;

  if (!(n_ranks <= lower))
    return INFINITY;
  return MAX (median - get_value (ranks, lower - (guint) n_ranks),
              get_value (ranks, upper + (guint) n_ranks) - median);
}
