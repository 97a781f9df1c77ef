/* Rows written as text, to feed to an operator and to compare its output with.
 *
 * Numbers are separated by spaces. "?" is a missing cell or an unknown number, "_" a cell that is
 * not due or a number that is not checked, and "5*3" stands for "5 5 5". */
#pragma once

#include "core/batch.h"

typedef struct {
  const char *name;
  const char *values;
  double accuracy, confidence;
  const char *sensor; /* its name, if NULL */
  const char *unit;
  double interval; /* in seconds; 1 if 0, none if negative */
} TbTestChannel;

GStrv tb_test_split (const char *text);

/* @times are seconds, or 0, 1, 2… if NULL. Absent readings are counted, and windows have size 20.
 */
TbBatch *tb_test_rows_new (const char *times, const TbTestChannel *channels);
#define TB_ROWS(times, ...) tb_test_rows_new (times, (const TbTestChannel[]){ __VA_ARGS__, { 0 } })

const TbChannel *tb_test_get_channel (const TbBatch *batch, const char *name);

/* To six decimals, as far as published values go. */
void tb_test_check_numbers (const char *place, const double *numbers, guint count,
                            const char *expected);
void tb_test_check_lane (const char *place, const TbBatch *batch, const char *name, guint lane,
                         const char *expected);
void tb_test_check_times (const char *place, const TbColumn *times, const char *expected);
/* One letter per row: measured, filled, "?" for missing or "_" for not due. */
void tb_test_check_cells (const char *place, const TbBatch *batch, const char *name,
                          const char *expected);
void tb_test_check_texts (const char *place, const TbBatch *batch, const char *name,
                          const char *expected);

#define tb_assert_number(number, expected)                                                         \
  tb_test_check_numbers (G_STRLOC, &(double){ number }, 1, expected)
#define tb_assert_lane(batch, name, lane, expected)                                                \
  tb_test_check_lane (G_STRLOC, batch, name, TB_LANE_##lane, expected)
#define tb_assert_times(column, expected) tb_test_check_times (G_STRLOC, column, expected)
#define tb_assert_cells(batch, name, expected) tb_test_check_cells (G_STRLOC, batch, name, expected)
#define tb_assert_texts(batch, name, expected) tb_test_check_texts (G_STRLOC, batch, name, expected)

/* Bit for bit, in all that has a meaning. */
void tb_assert_same_rows (const TbBatch *a, const TbBatch *b);
