/* Finds the columns of a table that hold the time, and the form in which they do. */
#pragma once

#include "formats/row-time.h"
#include "formats/table-layout.h"

/* Fills @time, but for its zone and its order of day and month, and gives those columns
 * TB_ROLE_TIME. */
gboolean tb_time_columns_find (TbRowTime *time, TbTableLayout *layout,
                               const TbTableOptions *options, TbTableReport *report,
                               GError **error);
