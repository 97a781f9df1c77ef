/* The language: what it computes, what it refuses, and which units follow. */
#include "expr/expression.h"
#include "support/harness.h"

static void
test_values (void)
{
  static const char *const cases[][2] = {
    { "1 + x * 3", "7" },
    { "(1 + x) * 3", "9" },
    { "x - 1 - 1", "0" },
    { "12 / x / 3", "2" },
    { "-x ^ 2", "-4" },
    { "x ^ 3 ^ 2", "512" },
    { "x ** -1", "0.5" },
    { "pow (x, x + 1)", "8" },
    { "1.5e1 + .5 * x", "16" },
    { "min (x, 5, 1) + max (x, 3)", "4" },
    { "abs (-x) + sqrt (8 * x)", "6" },
    { "ln (exp (x)) + log10 (50 * x)", "4" },
    { "sin (pi / x) + cos (0)", "2" },
    { "4 * atan (x / 2)", "3.141593" },
    { "x > 1 and x <= 2", "1" },
    { "x < 2 or not x == 2", "0" },
    { "x != 2 || x >= 2", "1" },
    { "`flow, in` + pump.bar + `a``b` + größe", "34" },
    { "notch + order", "23" },
  };
  g_autoptr (TbBatch) input =
      TB_ROWS (NULL, { "x", "2" }, { "flow, in", "7" }, { "pump.bar", "8" }, { "a`b", "9" },
               { "größe", "10" }, { "notch", "11" }, { "order", "12" });

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *parameters = g_strdup_printf ("'name': 'r', 'expression': '%s'", cases[i][0]);
    g_autoptr (TbBatch) output = TB_APPLY ("formula", parameters, TB_CALIBRATED, input);

    tb_test_check_lane (cases[i][0], output, "r", TB_LANE_VALUE, cases[i][1]);
  }
}

static void
test_mistakes_are_placed (void)
{
  g_autofree char *deep = g_strnfill (100000, '(');
  g_autofree char *signs = g_strnfill (100000, '-');
  g_autoptr (GString) endless = g_string_new ("x");
  const char *cases[][2] = {
    { "", "character 1: expected a number" },
    { "größe + ", "character 9: expected a number" },
    { "(x + 1", "character 7: expected “)”" },
    { "flow rate", "character 6: expected an operator" },
    { "1 < x < 3", "character 7: expected an operator" },
    { "2x", "character 1: not a number" },
    { "0x10", "not a number" },
    { "1 + `x", "character 5: this backtick" },
    { "sqr (x)", "Did you mean “sqrt”?" },
    { "max (x)", "second argument" },
    { "x + 1 / 0", "no defined value" },
    { deep, "nested too deeply" },
    { signs, "nested too deeply" },
    { NULL, "too long" },
  };

  for (guint i = 0; i < TB_MAX_EXPRESSION_STEPS; i++)
    g_string_append (endless, "+x");
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GError) error = NULL;

    g_assert_null (tb_expression_parse (cases[i][0] ? cases[i][0] : endless->str, &error));
    tb_assert_mentions (error->message, cases[i][1]);
  }
}

static void
test_units (void)
{
  static const struct {
    const char *text, *units[2], *unit;
    gboolean clashes;
  } cases[] = {
    { "a - b", { "bar", "bar" }, "bar" },  { "a / b", { "bar", "h" }, "bar/h" },
    { "2 * a + 1", { "bar" }, "bar" },     { "sqrt (a * a)", { "m" }, "m" },
    { "a * b", { "V", "" }, "" },          { "a > 5", { "bar" }, "" },
    { "a + b", { "bar", "K" }, "", TRUE }, { "a < b", { "bar", "psi" }, "", TRUE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (TbExpression) expression = tb_expression_parse (cases[i].text, NULL);
    g_autofree char *clash = NULL;
    g_autofree char *unit = tb_expression_dup_unit (expression, cases[i].units, &clash);

    g_assert_cmpstr (unit, ==, cases[i].unit);
    g_assert_cmpint (clash != NULL, ==, cases[i].clashes);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/expression/values", test_values);
  g_test_add_func ("/expression/mistakes-are-placed", test_mistakes_are_placed);
  g_test_add_func ("/expression/units", test_units);
  return g_test_run ();
}
