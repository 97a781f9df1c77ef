#include "document/operators.h"

#include "io/sources.h"
#include "ops/ops.h"

static const TbOperator *const operators[] = {
  &tb_file_operator,     &tb_simulate_operator, &tb_http_operator,         &tb_formula_operator,
  &tb_join_operator,     &tb_resample_operator, &tb_fill_operator,         &tb_filter_operator,
  &tb_project_operator,  &tb_select_operator,   &tb_sample_operator,       &tb_aggregate_operator,
  &tb_spectrum_operator, &tb_alarm_operator,    &tb_size_control_operator,
};

static gpointer
make_registry (gpointer unused)
{
  TbRegistry *registry = tb_registry_new ();

  for (guint i = 0; i < G_N_ELEMENTS (operators); i++)
    tb_registry_add (registry, operators[i]);
  return registry;
}

const TbRegistry *
tb_operators_get_registry (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, make_registry, NULL);
}
