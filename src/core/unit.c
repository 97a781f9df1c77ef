#include "core/unit.h"

#include <math.h>
#include <string.h>

typedef struct {
  char *symbol;
  double exponent;
} Factor;

static void
factor_clear (gpointer data)
{
  g_free (((Factor *) data)->symbol);
}

static void
multiply_by_symbol (GArray *factors, char *symbol, double exponent)
{
  char *caret = strrchr (symbol, '^');
  char *end = NULL;
  const double power = caret ? g_ascii_strtod (caret + 1, &end) : 1;

  if (caret && end != caret + 1 && *end == '\0') {
    exponent *= power;
    *caret = '\0';
  }
  if (*symbol == '\0' || g_str_equal (symbol, "1"))
    return;
  for (guint i = 0; i < factors->len; i++) {
    Factor *factor = &g_array_index (factors, Factor, i);
    if (g_str_equal (factor->symbol, symbol)) {
      factor->exponent += exponent;
      return;
    }
  }
  g_array_append_vals (factors, &(Factor){ g_strdup (symbol), exponent }, 1);
}

/* All that follows a slash divides, as in "W/m·K". */
static void
multiply (GArray *factors, const char *unit, double exponent)
{
  g_auto (GStrv) parts = g_strsplit (unit, "/", -1);

  for (guint i = 0; parts[i]; i++) {
    g_auto (GStrv) symbols = g_regex_split_simple ("[*·]", parts[i], 0, 0);
    for (guint k = 0; symbols && symbols[k]; k++)
      multiply_by_symbol (factors, g_strstrip (symbols[k]), i == 0 ? exponent : -exponent);
  }
}

static void
write_factors (GString *text, const GArray *factors, int sign)
{
  for (guint i = 0; i < factors->len; i++) {
    const Factor *factor = &g_array_index (factors, Factor, i);

    if (factor->exponent * sign <= 0)
      continue;
    if (sign < 0)
      g_string_append (text, text->len > 0 ? "/" : "1/");
    else if (text->len > 0)
      g_string_append (text, "·");
    g_string_append (text, factor->symbol);
    if (factor->exponent * sign > 1)
      g_string_append_printf (text, "^%.0f", factor->exponent * sign);
  }
}

char *
tb_unit_dup_product (const char *unit, const char *other, double exponent)
{
  g_autoptr (GArray) factors = g_array_new (FALSE, FALSE, sizeof (Factor));
  GString *text;

  g_array_set_clear_func (factors, factor_clear);
  multiply (factors, unit, 1);
  multiply (factors, other, exponent);
  for (guint i = 0; i < factors->len; i++)
    if (fmod (g_array_index (factors, Factor, i).exponent, 1) != 0)
      return NULL;

  text = g_string_new (NULL);
  write_factors (text, factors, 1);
  write_factors (text, factors, -1);
  return g_string_free (text, FALSE);
}

gboolean
tb_unit_equal (const char *a, const char *b)
{
  g_autofree char *ratio = tb_unit_dup_product (a, b, -1);

  return g_strcmp0 (ratio, "") == 0;
}
