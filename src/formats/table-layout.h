/* How a table is laid out: where its data begins, and what each column is called and holds. */
#pragma once

#include "formats/table-sample.h"

typedef enum {
  TB_ROLE_NUMBER,
  TB_ROLE_TEXT,
  TB_ROLE_TIME,  /* the time, or a part of it */
  TB_ROLE_NOTES, /* it has no name and is mostly empty */
} TbColumnRole;

typedef struct {
  char *heading; /* as written; "" when there is none */
  char *name;    /* unique in the table */
  char *unit;
  TbColumnRole role;
  TbFieldKind kind;  /* of most cells in the sample */
  char *near_number; /* of a text column whose cells are like "3 bar": one of them */
  char decimal;
  gboolean is_decimal_known; /* FALSE while only whole numbers have been seen */
} TbTableColumn;

typedef struct {
  char separator;
  gsize header_line; /* 0 for none */
  gsize first_data_line;
  guint min_fields; /* a row with fewer was cut short */
  guint n_columns;
  TbTableColumn *columns;
  GPtrArray *preamble;   /* char *: the rows above the data, with spaces between their cells */
  TbTableSample *sample; /* data rows only */
} TbTableLayout;

/* Reads from the start of @reader, and leaves it anywhere. No column is the time yet. */
TbTableLayout *tb_table_layout_new (TbLineReader *reader, const TbTableOptions *options,
                                    TbTableReport *report, GError **error);
void tb_table_layout_free (TbTableLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbTableLayout, tb_table_layout_free)
