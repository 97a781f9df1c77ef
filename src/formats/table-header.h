/* Finds, in the sample of a table, the row of names, the row of units and the first of the data. */
#pragma once

#include "formats/table-sample.h"

/* Rows are indices into the sample, or -1 for none. */
typedef struct {
  int names_row;
  int units_row;
  guint first_data_row;
  guint width; /* how many cells most data rows have */
} TbTableHeader;

/* Takes the comment sign off the header's rows in @sample, and lines their cells up with the
 * data's. */
gboolean tb_table_header_find (TbTableHeader *header, TbTableSample *sample,
                               const TbTableOptions *options, TbTableReport *report,
                               GError **error);
