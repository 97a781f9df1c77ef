/* The numbered spans of time that `aggregate` groups by. Durations align to the epoch, and days
 * and months to the stream's time zone. */
#pragma once

#include "core/length.h"

typedef struct {
  TbLength length, step;
  GTimeZone *zone; /* borrowed; NULL is UTC */
} TbSpans;

gint64 tb_spans_get_start_ns (const TbSpans *spans, gint64 number);
/* Exclusive. */
gint64 tb_spans_get_end_ns (const TbSpans *spans, gint64 number);
/* The first span that ends after @time_ns. */
gint64 tb_spans_find_first_open (const TbSpans *spans, gint64 time_ns);
