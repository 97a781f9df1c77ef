/* When a simulation's rows come. */
#pragma once

#include "core/parameter.h"

typedef struct {
  gint64 start_ns; /* where the signals' own time begins */
  gint64 delay_ns; /* from there to the first row */
  gint64 interval_ns;
  gint64 n_rows;
} TbSimulationTiming;

gboolean tb_simulation_read_timing (const TbSettings *settings, TbSimulationTiming *timing,
                                    GError **error);
