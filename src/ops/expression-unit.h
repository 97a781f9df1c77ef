/* The unit of an expression in a node. */
#pragma once

#include "core/operator.h"
#include "expr/expression.h"

/* Warns if it adds or compares unlike units, when the node is first configured. @input must have
 * all of its channels. */
char *tb_dup_checked_unit (TbNode *node, const TbExpression *expression, const TbSchema *input);
