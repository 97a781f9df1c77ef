/* Turns a group of readings into the rows of its spectrum, with their bands. */
#pragma once

#include "ops/readings.h"

typedef struct {
  guint length, step;
  gboolean is_tapered;
  gboolean is_peak_only;
  const TbQuality *quality;
} TbSpectrumDesign;

typedef struct TbSpectrumRows TbSpectrumRows;

/* @design is borrowed. */
TbSpectrumRows *tb_spectrum_rows_new (const TbSpectrumDesign *design);
void tb_spectrum_rows_free (TbSpectrumRows *rows);

/* Adds the channels frequency, amplitude and phase to @schema, which has none. */
void tb_spectrum_rows_describe (const TbSpectrumDesign *design, const TbChannelInfo *input,
                                TbSchema *schema);

/* Appends the rows for the readings from @first on, without text. Returns FALSE, and appends
 * nothing, if they span no time or their sum overflows. */
gboolean tb_spectrum_rows_append (TbSpectrumRows *rows, const TbReadings *readings, guint first,
                                  TbBatch *output);
