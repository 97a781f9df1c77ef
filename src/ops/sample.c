/* sample: keeps each row with the same chance. */
#include <glib/gi18n.h>

#include "ops/ops.h"
#include "ops/thinning.h"

typedef struct {
  double rate;
  GRand *random;
  TbThinning *thinning;
} Sample;

static gboolean
start (TbNode *node, GError **error)
{
  Sample *sample = tb_node_get_state (node);
  const TbSettings *settings = tb_node_get_settings (node);
  /* Two samplers in a row must not make the same choices. */
  const guint32 seeds[] = { (guint32) tb_settings_get_integer (settings, "seed"),
                            g_str_hash (tb_node_get_id (node)) };

  sample->rate = tb_settings_get_amount (settings, "rate", 1);
  sample->random = g_rand_new_with_seed_array (seeds, G_N_ELEMENTS (seeds));
  sample->thinning = tb_thinning_new (node, -1);
  return TRUE;
}

static TbSchema *
configure (TbNode *node, const TbSchema *const *inputs, GError **error)
{
  return tb_thinning_describe (inputs[0]);
}

static gboolean
push (TbNode *node, guint port, const TbBatch *batch, GError **error)
{
  const Sample *sample = tb_node_get_state (node);
  g_auto (TbColumn) selection = { 0 };

  for (guint row = 0; row < tb_batch_count_rows (batch); row++) {
    gint64 flags = tb_column_whole (&batch->selection, row);

    /* A row that is not sampled can no longer be in doubt either. */
    if (g_rand_double (sample->random) >= sample->rate)
      flags = flags & TB_ROW_LEFT_OUT ? flags & ~TB_ROW_UNSURE : TB_ROW_LEFT_OUT | TB_ROW_UNSAMPLED;
    tb_column_push (&selection, TB_WHOLE (flags));
  }
  tb_thinning_push (sample->thinning, batch, &selection);
  return TRUE;
}

static void
finish (TbNode *node, guint port)
{
  tb_thinning_finish (((Sample *) tb_node_get_state (node))->thinning);
}

static void
clear (TbNode *node)
{
  Sample *sample = tb_node_get_state (node);

  g_clear_pointer (&sample->random, g_rand_free);
  tb_thinning_free (sample->thinning);
}

static const TbParameter parameters[] = {
  { "rate", TB_PARAMETER_AMOUNT, N_ ("Rate"),
    N_ ("The chance that a row is kept, as a fraction or a percentage."),
    .flags = TB_PARAMETER_REQUIRED, .min = 1e-9, .max = 1, .slider_min = 0.01, .slider_max = 1 },
  { "seed", TB_PARAMETER_INTEGER, N_ ("Seed"), N_ ("The same seed and node id keep the same rows."),
    .fallback = "1", .max = G_MAXUINT32, .slider_max = 100 },
  { 0 },
};

const TbOperator tb_sample_operator = {
  .id = "sample",
  .title = N_ ("Random sample"),
  .help = N_ ("Keeps a simple random sample of the rows. A later mean or total estimates that of "
              "all rows, and its band says how well."),
  .operator_class = TB_CLASS_REDUCING,
  .min_inputs = 1,
  .max_inputs = 1,
  .parameters = parameters,
  .state_size = sizeof (Sample),
  .start = start,
  .configure = configure,
  .push = push,
  .finish = finish,
  .clear = clear,
};
