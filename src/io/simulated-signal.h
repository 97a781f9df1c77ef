/* One true signal, and the faulty sensor that reads it. */
#pragma once

#include "core/parameter.h"

typedef struct TbSimulatedSignal TbSimulatedSignal;

extern const TbParameter tb_simulated_signal_parameters[];

TbSimulatedSignal *tb_simulated_signal_new (GVariant *values, const guint32 *seeds, guint n_seeds);
void tb_simulated_signal_free (TbSimulatedSignal *signal);

double tb_simulated_signal_get_truth (const TbSimulatedSignal *signal, double seconds);
/* The next reading, or NaN in a drop-out. */
double tb_simulated_signal_measure (TbSimulatedSignal *signal, double seconds, double truth);
