#include "ops/expression-unit.h"

char *
tb_dup_checked_unit (TbNode *node, const TbExpression *expression, const TbSchema *input)
{
  const guint n_inputs = tb_expression_count_inputs (expression);
  g_autofree const char **units = g_new0 (const char *, n_inputs + 1);
  g_autofree char *clash = NULL;
  char *unit;

  for (guint i = 0; i < n_inputs; i++)
    units[i] = tb_schema_get_channel (
                   input, tb_schema_find_channel (input, tb_expression_get_input (expression, i)))
                   ->unit;
  unit = tb_expression_dup_unit (expression, units, &clash);
  if (clash && !tb_node_get_schema (node))
    tb_node_warn (node, "%s", clash);
  return unit;
}
