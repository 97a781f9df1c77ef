#include "ops/size-rule.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/error.h"

typedef struct {
  double threshold, below; /* NaN where not set */
  gint64 size;
} Interest;

struct TbSizeRule {
  Interest own; /* the node's own limits, which call for `min` */
  GArray *classes;
  gint64 max;
  double halving_excess; /* NaN where not set */
};

static Interest
read_interest (const TbSettings *settings, const char *size_name)
{
  return (Interest){ tb_settings_get_number (settings, "threshold"),
                     tb_settings_get_number (settings, "below"),
                     tb_settings_get_integer (settings, size_name) };
}

static gboolean
has_limit (Interest interest)
{
  return !isnan (interest.threshold) || !isnan (interest.below);
}

static gboolean
read_classes (TbSizeRule *rule, const TbSettings *settings, GError **error)
{
  g_autoptr (GVariant) classes = tb_settings_dup_value (settings, "classes");
  const TbParameter *fields = tb_settings_find (settings, "classes", NULL)->fields;

  for (gsize i = 0; classes && i < g_variant_n_children (classes); i++) {
    g_autoptr (GVariant) record = NULL;
    g_autofree char *name = NULL;
    Interest interest;

    g_variant_get_child (classes, i, "{sv}", &name, &record);
    interest = read_interest (&(TbSettings){ .declared = fields, .values = record }, "size");
    if (!has_limit (interest))
      return tb_fail (error, TB_ERROR_GRAPH, _ ("the class “%s” needs “threshold” or “below”"),
                      name);
    interest.size = CLAMP (interest.size, rule->own.size, rule->max);
    g_array_append_val (rule->classes, interest);
  }
  return TRUE;
}

static gboolean
check_rule (const TbSizeRule *rule, GError **error)
{
  if (!has_limit (rule->own) && (rule->classes->len == 0 || !isnan (rule->halving_excess)))
    return tb_fail (error, TB_ERROR_GRAPH, _ ("“threshold” or “below” is required"));
  if (rule->own.size > rule->max)
    return tb_fail (error, TB_ERROR_GRAPH, _ ("“min” is larger than “max”"));
  if (rule->halving_excess == 0)
    return tb_fail (error, TB_ERROR_GRAPH, _ ("“halving_excess” must be above 0"));
  return TRUE;
}

TbSizeRule *
tb_size_rule_new (const TbSettings *settings, GError **error)
{
  g_autoptr (TbSizeRule) rule = g_new (TbSizeRule, 1);

  rule->own = read_interest (settings, "min");
  rule->classes = g_array_new (FALSE, FALSE, sizeof (Interest));
  rule->max = tb_settings_get_integer (settings, "max");
  rule->halving_excess = tb_settings_get_number (settings, "halving_excess");
  return read_classes (rule, settings, error) && check_rule (rule, error) ? g_steal_pointer (&rule)
                                                                          : NULL;
}

void
tb_size_rule_free (TbSizeRule *rule)
{
  if (!rule)
    return;
  g_array_unref (rule->classes);
  g_free (rule);
}

/* Above 0 if a limit is passed. */
static double
get_excess (Interest interest, double indicator)
{
  return fmax (fabs (indicator) - interest.threshold, interest.below - indicator);
}

gint64
tb_size_rule_move (const TbSizeRule *rule, gint64 size, double indicator)
{
  const double excess = get_excess (rule->own, indicator);
  gint64 target = rule->max;

  for (guint i = 0; i < rule->classes->len; i++) {
    const Interest interest = g_array_index (rule->classes, Interest, i);
    if (get_excess (interest, indicator) > 0)
      target = MIN (target, interest.size);
  }
  if (excess > 0 && isnan (rule->halving_excess))
    target = rule->own.size;
  size = target < size ? MAX (target, size / 2) : MIN (target, size * 2);

  if (excess > 0 && !isnan (rule->halving_excess))
    size = CLAMP (llround ((double) rule->max * exp2 (-excess / rule->halving_excess)),
                  rule->own.size, size);
  return size;
}
