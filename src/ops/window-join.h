/* The sliding-window join of two streams on a key that has no order. Rows that find no partner are
 * passed on as left out, so that the join counts as the sampling that it is. */
#pragma once

#include "ops/join-columns.h"

typedef struct TbWindowJoin TbWindowJoin;

/* All of these are as in the operator contract, for the node's `on` and `length`. */
TbWindowJoin *tb_window_join_new (TbNode *node);
void tb_window_join_free (TbWindowJoin *join);
TbSchema *tb_window_join_configure (TbWindowJoin *join, const TbSchema *const *inputs,
                                    GError **error);
gboolean tb_window_join_push (TbWindowJoin *join, guint port, const TbBatch *batch, GError **error);
void tb_window_join_finish (TbWindowJoin *join, guint port);
