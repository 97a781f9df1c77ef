/* How interesting a series of numbers is just now: Klein and Lehner's four indicators. */
#pragma once

#include <glib.h>

typedef enum {
  TB_INDICATOR_VALUE,
  TB_INDICATOR_SLOPE,
  TB_INDICATOR_FFT,
  TB_INDICATOR_FFT_SLOPE,
} TbIndicatorKind;

/* By TbIndicatorKind; NULL-terminated. */
extern const char *const tb_indicator_names[];

typedef struct {
  TbIndicatorKind kind;
  guint length;      /* the most numbers in a slope, or those in a spectrum */
  gint64 per_ns;     /* what a slope refers to */
  gint64 longest_ns; /* the longest period that counts in a spectrum; 0 for all */
} TbIndicatorDesign;

typedef struct TbIndicator TbIndicator;

TbIndicator *tb_indicator_new (TbIndicatorDesign design);
void tb_indicator_free (TbIndicator *indicator);

/* Takes the next number. A slope is that of the last @span_length at most. NaN while there is too
 * little to judge by. */
double tb_indicator_follow (TbIndicator *indicator, gint64 time_ns, double number,
                            guint span_length);
