/* Which window size an indicator calls for, and how the size gets there. */
#pragma once

#include "core/parameter.h"

typedef struct TbSizeRule TbSizeRule;

/* From the settings of `size-control`. Fails if they do not go together. */
TbSizeRule *tb_size_rule_new (const TbSettings *settings, GError **error);
void tb_size_rule_free (TbSizeRule *rule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbSizeRule, tb_size_rule_free)

/* The size after one more reading. An @indicator of NaN is not interesting. */
gint64 tb_size_rule_move (const TbSizeRule *rule, gint64 size, double indicator);
