/* What passes between the table reader's caller and its parts: overrides in, a report out. */
#pragma once

#include "formats/timestamp.h"

#define TB_TABLE_NO_HEADER G_MAXSIZE

/* When zeroed, everything is found from the file. The pointers are borrowed. */
typedef struct {
  char separator;
  char decimal;
  gsize header_line;               /* from 1, or TB_TABLE_NO_HEADER */
  const char *const *time_columns; /* names, or numbers from 1; or "none" */
  gint64 time_unit_ns;             /* of a time that is a number */
  gboolean has_serial_dates;       /* that number counts days, as spreadsheets do */
  gboolean has_date_order;
  TbDateOrder date_order;
  GTimeZone *zone;
  const char *const *missing; /* replaces the search for sentinel values */
  gint64 interval_ns;         /* between rows, where there is no time column */
  gboolean keeps_repeats;
  guint64 max_held_bytes; /* a larger file is streamed; 0 for TB_TABLE_MAX_HELD_BYTES */
} TbTableOptions;

#define TB_TABLE_MAX_HELD_BYTES (64 << 20)

typedef struct {
  GPtrArray *warnings; /* char *; it only grows, and is bounded */
  gsize n_skipped;     /* lines */
  gsize n_reordered;   /* rows with an earlier time than a row above them */
  gsize n_repeated;    /* rows that are identical to another */
} TbTableReport;

#define tb_table_warn(report, ...)                                                                 \
  g_ptr_array_add ((report)->warnings, g_strdup_printf (__VA_ARGS__))
