/* The first rows of a table, split by the separator that explains them best. Every guess about
 * the table's layout is made from these. */
#pragma once

#include "formats/fields.h"
#include "formats/table-options.h"

typedef struct {
  gsize line;
  guint n_cells;
  guint n_filled; /* without the empty ones at the end */
  GStrv cells;
  guint8 *kinds; /* TbFieldKind */
} TbSampleRow;

typedef struct {
  char separator;
  GArray *rows; /* TbSampleRow; blank ones are left out */
} TbTableSample;

/* Reads from the start of @reader, and leaves it anywhere. */
TbTableSample *tb_table_sample_new (TbLineReader *reader, const TbTableOptions *options,
                                    GError **error);
void tb_table_sample_free (TbTableSample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbTableSample, tb_table_sample_free)

static inline TbSampleRow *
tb_table_sample_get_row (const TbTableSample *sample, guint row)
{
  return &g_array_index (sample->rows, TbSampleRow, row);
}

/* Cells past the end of a row are empty. */
static inline const char *
tb_sample_row_get_cell (const TbSampleRow *row, guint column)
{
  return column < row->n_cells ? row->cells[column] : "";
}

static inline TbFieldKind
tb_sample_row_get_kind (const TbSampleRow *row, guint column)
{
  return column < row->n_cells ? (TbFieldKind) row->kinds[column] : TB_FIELD_MISSING;
}

/* How many of its cells are numbers or times. */
guint tb_sample_row_count_values (const TbSampleRow *row);
