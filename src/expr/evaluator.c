/* Runs an expression over a batch: the values column by column, and the bands row by row, unless
 * the expression is linear and has the same weights in every row. */
#include <math.h>

#include "expr/band.h"

struct TbEvaluator {
  const TbExpression *expression;
  guint n_inputs, n_steps;
  guint *channels;
  TbWeighting *weighting;
  gboolean is_linear;

  TbColumn *values; /* per step */
  TbBand *bands;
  TbBandContext context;
  double *numbers; /* behind the arrays of the bands and of the context */
};

static gboolean
is_constant_step (const TbExpression *expression, guint index)
{
  return tb_expression_get_step (expression, index)->kind == TB_STEP_CONSTANT;
}

static gboolean
is_linear (const TbExpression *expression)
{
  for (guint i = 0; i < expression->steps->len; i++) {
    const TbStep *step = tb_expression_get_step (expression, i);
    const gboolean is_scaling =
        (step->kind == TB_STEP_MULTIPLY && is_constant_step (expression, step->left)) ||
        ((step->kind == TB_STEP_MULTIPLY || step->kind == TB_STEP_DIVIDE) &&
         is_constant_step (expression, step->right));

    if (step->kind > TB_STEP_INPUT && step->kind != TB_STEP_ADD && step->kind != TB_STEP_SUBTRACT &&
        !is_scaling)
      return FALSE;
  }
  return TRUE;
}

static void
allocate_bands (TbEvaluator *evaluator)
{
  const gsize n = evaluator->n_inputs;
  double *next = evaluator->numbers = g_new0 (double, (2 * (gsize) evaluator->n_steps + 5) * n + 1);

  evaluator->bands = g_new0 (TbBand, evaluator->n_steps);
  for (guint i = 0; i < evaluator->n_steps; i++, next += 2 * n)
    evaluator->bands[i] = (TbBand){ .weights = next, .added_shares = next + n };
  evaluator->context =
      (TbBandContext){ n, evaluator->weighting, FALSE, 1, next, next + n, next + 2 * n };
}

static const TbBand *
compute_band (TbEvaluator *evaluator, guint row)
{
  TbBand *bands = evaluator->bands;

  for (guint i = 0; i < evaluator->n_steps; i++) {
    const TbStep *step = tb_expression_get_step (evaluator->expression, i);
    const gboolean is_leaf = step->kind <= TB_STEP_INPUT;

    bands[i].value = tb_column_number (&evaluator->values[i], row);
    tb_band_propagate (&evaluator->context, step, is_leaf ? NULL : &bands[step->left],
                       is_leaf ? NULL : &bands[step->right], &bands[i]);
  }
  return &bands[evaluator->n_steps - 1];
}

/* A linear expression's weights do not depend on its inputs. */
static const double *
find_linear_weights (TbEvaluator *evaluator)
{
  for (guint i = 0; i < evaluator->n_steps; i++)
    tb_column_set_constant (&evaluator->values[i],
                            TB_NUMBER (tb_expression_get_step (evaluator->expression, i)->constant),
                            1);
  return compute_band (evaluator, 0)->weights;
}

/* Directions that are only added, subtracted, shifted or converted give a direction. */
static double
find_period (TbEvaluator *evaluator, const TbSchema *schema)
{
  const double *weights = evaluator->is_linear ? find_linear_weights (evaluator) : NULL;
  double period = 0;

  for (guint i = 0; weights && i < evaluator->n_inputs; i++) {
    const double own =
        tb_schema_get_channel (schema, evaluator->channels[i])->period * fabs (weights[i]);

    if (own > 0 && period > 0 && own != period)
      return 0;
    period = MAX (period, own);
    /* The average of two directions is no direction with half the period. */
    if (own > 0 && fabs (weights[i]) != 1 && evaluator->n_inputs > 1)
      return 0;
  }
  return period;
}

TbEvaluator *
tb_evaluator_new (const TbExpression *expression, const TbSchema *schema, TbChannelInfo *result,
                  GError **error)
{
  const guint n_inputs = tb_expression_count_inputs (expression);
  g_autofree guint *channels = g_new0 (guint, n_inputs + 1);
  TbEvaluator *evaluator;

  for (guint i = 0; i < n_inputs; i++) {
    const int index =
        tb_schema_require_channel (schema, tb_expression_get_input (expression, i), error);
    if (index < 0)
      return NULL;
    channels[i] = index;
  }

  evaluator = g_new0 (TbEvaluator, 1);
  evaluator->expression = expression;
  evaluator->n_inputs = n_inputs;
  evaluator->n_steps = expression->steps->len;
  evaluator->weighting = tb_weighting_new (schema, channels, n_inputs, result);
  evaluator->channels = g_steal_pointer (&channels);
  evaluator->is_linear = is_linear (expression);
  evaluator->values = g_new0 (TbColumn, evaluator->n_steps);
  allocate_bands (evaluator);
  result->period = find_period (evaluator, schema);
  return evaluator;
}

void
tb_evaluator_free (TbEvaluator *evaluator)
{
  if (!evaluator)
    return;
  tb_weighting_free (evaluator->weighting);
  g_free (evaluator->channels);
  g_free (evaluator->values);
  g_free (evaluator->bands);
  g_free (evaluator->numbers);
  g_free (evaluator);
}

static void
compute_values (TbEvaluator *evaluator, const TbBatch *batch)
{
  const guint n_rows = tb_batch_count_rows (batch);

  for (guint i = 0; i < evaluator->n_steps; i++) {
    const TbStep *step = tb_expression_get_step (evaluator->expression, i);
    TbColumn *values = &evaluator->values[i];

    if (step->kind == TB_STEP_CONSTANT) {
      tb_column_set_constant (values, TB_NUMBER (step->constant), n_rows);
    } else if (step->kind == TB_STEP_INPUT) {
      tb_column_share (values,
                       &batch->channels[evaluator->channels[step->left]].lanes[TB_LANE_VALUE]);
    } else {
      TbSlot *slots = tb_column_allocate (values, n_rows);
      for (guint row = 0; row < n_rows; row++)
        slots[row].number =
            tb_step_apply (step, tb_column_number (&evaluator->values[step->left], row),
                           tb_column_number (&evaluator->values[step->right], row));
    }
  }
}

static void
compute_curved_bands (TbEvaluator *evaluator, const TbBatch *batch, TbColumn *weights,
                      TbCurvature *curvature)
{
  for (guint row = 0; row < tb_batch_count_rows (batch); row++) {
    const TbBand *band;

    for (guint i = 0; i < evaluator->n_inputs; i++) {
      const TbChannel *input = &batch->channels[evaluator->channels[i]];
      evaluator->context.accuracies[i] = tb_channel_number (input, TB_LANE_ACCURACY, row);
      evaluator->context.confidences[i] = tb_channel_number (input, TB_LANE_CONFIDENCE, row);
    }
    band = compute_band (evaluator, row);
    for (guint i = 0; i < evaluator->n_inputs; i++)
      tb_column_push (&weights[i], TB_NUMBER (band->weights[i]));
    tb_column_push (&curvature->added_accuracy, TB_NUMBER (band->added_accuracy));
    tb_column_push (&curvature->max_accuracy, TB_NUMBER (band->max_accuracy));
    tb_column_push (&curvature->confidence, TB_NUMBER (band->confidence));
    tb_column_push (&curvature->skew, TB_NUMBER (band->skew));
  }
}

guint
tb_evaluator_run (TbEvaluator *evaluator, const TbBatch *batch, const TbQuality *quality,
                  TbChannel *result)
{
  const TbPropagation propagation = quality->propagation;
  const guint n_rows = tb_batch_count_rows (batch);
  g_autofree TbColumn *weights = g_new0 (TbColumn, evaluator->n_inputs + 1);
  TbCurvature curvature = { 0 };
  guint n_undefined;

  if (n_rows == 0)
    return 0;
  compute_values (evaluator, batch);
  tb_column_share (&result->lanes[TB_LANE_VALUE], &evaluator->values[evaluator->n_steps - 1]);

  evaluator->context.z = quality->z;
  evaluator->context.is_first_order = propagation == TB_PROPAGATION_PAPER;
  if (evaluator->is_linear) {
    const TbBand *band = compute_band (evaluator, 0);
    for (guint i = 0; i < evaluator->n_inputs; i++)
      tb_column_set_constant (&weights[i], TB_NUMBER (band->weights[i]), n_rows);
  } else if (propagation != TB_PROPAGATION_OFF) {
    compute_curved_bands (evaluator, batch, weights, &curvature);
  }
  for (guint i = 0; i < evaluator->n_steps; i++)
    tb_column_clear (&evaluator->values[i]);

  n_undefined = tb_weighting_carry (evaluator->weighting, batch, weights,
                                    evaluator->is_linear ? NULL : &curvature, propagation, result);
  for (guint i = 0; i < evaluator->n_inputs; i++)
    tb_column_clear (&weights[i]);
  tb_column_clear (&curvature.added_accuracy);
  tb_column_clear (&curvature.max_accuracy);
  tb_column_clear (&curvature.confidence);
  tb_column_clear (&curvature.skew);
  return n_undefined;
}
