/* Checks the table reader on a file that is given as text. */
#pragma once

#include "formats/table.h"
#include "support/source-probe.h"

/* Columns and rows are written as source-probe.h has them; either may be NULL to go unchecked. */
typedef struct {
  const char *name;
  const char *file;
  const char *columns;
  const char *rows;
  const char *warning; /* a part of one; "" for no warning at all; NULL for any */
  const char *error;   /* a part of it; NULL for none */
  TbTableOptions options;
  gsize length; /* of a file with zero bytes in it */
} TbTableCase;

/* The result must not depend on how many rows are read at a time, so this tries several. */
void tb_table_case_check (const TbTableCase *test);
void tb_table_cases_add (const char *suite, const TbTableCase *cases, guint n_cases);
