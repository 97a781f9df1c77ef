/* Evenly spaced times: each span from the origin on is cut into equal parts. Counting by spans
 * keeps a third of a second from drifting. */
#pragma once

#include "core/length.h"

typedef struct {
  gint64 origin_ns; /* within a span of 1970 */
  gint64 span_ns;
  gint64 n_parts; /* from 1 to the span */
} TbGrid;

/* Rounded down. */
static inline gint64
tb_grid_get_interval_ns (const TbGrid *grid)
{
  return grid->span_ns / grid->n_parts;
}

/* The first point at or after @time_ns. */
static inline gint64
tb_grid_round_up (const TbGrid *grid, gint64 time_ns)
{
  const gint64 interval_ns = tb_grid_get_interval_ns (grid);
  const gint64 start_ns =
      grid->origin_ns + tb_floor_divide (time_ns - grid->origin_ns, grid->span_ns) * grid->span_ns;

  for (gint64 part = (time_ns - start_ns) / (interval_ns + 1);; part++) {
    const gint64 point_ns =
        start_ns + part * interval_ns + part * (grid->span_ns % grid->n_parts) / grid->n_parts;
    if (point_ns >= time_ns)
      return point_ns;
  }
}
