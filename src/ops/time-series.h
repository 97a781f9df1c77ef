/* Checks for operators that take a channel as one signal over time. */
#pragma once

#include "core/operator.h"

/* Refuses rows that stand side by side at one time, such as those of several keys. */
gboolean tb_require_time_series (const TbSchema *input, GError **error);

/* Zeroed at the start. */
typedef struct {
  guint n_channels_seen;
  gboolean has_row, has_told_repeats;
  gint64 last_ns;
} TbGridCheck;

/* For putting @input on a grid of @interval_ns: refuses what cannot be, and warns of channels
 * whose meaning it changes. */
gboolean tb_grid_check_schema (TbGridCheck *check, TbNode *node, const TbSchema *input,
                               gint64 interval_ns, GError **error);
/* Warns, once, that of rows with the same time only one can be used. */
void tb_grid_check_rows (TbGridCheck *check, TbNode *node, const TbBatch *batch);
