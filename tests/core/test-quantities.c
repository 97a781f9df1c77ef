/* Quantiles, durations and units. The quantiles are SciPy's. */
#include "core/unit.h"
#include "support/harness.h"

static void
test_quantiles (void)
{
  static const struct {
    int freedom;
    const char *quantile;
  } cases[] = { { 0, "?" },          { 1, "63.656741" },  { 2, "9.924843" },
                { 3, "5.840909" },   { 4, "4.604095" },   { 32, "2.738481" },
                { 256, "2.595170" }, { 257, "2.595094" }, { 1000, "2.580755" } };
  TbQuality quality;

  tb_quality_init (&quality, TB_CALIBRATED, 0.99);
  tb_assert_number (quality.z, "2.575829");
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    tb_assert_number (tb_quality_student (&quality, cases[i].freedom), cases[i].quantile);

  tb_assert_number (tb_chi_square_quantile_above (0.005, 1), "7.879439");
  tb_assert_number (tb_chi_square_quantile_above (0.005, 9), "23.589351");
  tb_assert_number (tb_chi_square_quantile_above (0.25, 500), "520.950470");

  tb_quality_init (&quality, TB_CALIBRATED, 0.95);
  tb_assert_number (quality.z, "1.959964");
  tb_assert_number (tb_quality_student (&quality, 10), "2.228139");
}

static void
test_durations (void)
{
  static const struct {
    const char *text;
    TbLength length;
  } cases[] = {
    { "250ms", { TB_LENGTH_NANOSECONDS, 250000000 } },
    { "10 min", { TB_LENGTH_NANOSECONDS, 600000000000 } },
    { "0.5d", { TB_LENGTH_NANOSECONDS, 43200000000000 } },
    { "2w", { TB_LENGTH_DAYS, 14 } },
    { "1month", { TB_LENGTH_MONTHS, 1 } },
    { "2years", { TB_LENGTH_MONTHS, 24 } },
    { "5m" },
    { "5" },
    { "s" },
    { "" },
    { "-1s" },
    { "0s" },
    { "1e30s" },
    { "1s sec" },
    { "nan s" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    TbLength length = { 0 };

    g_assert_cmpint (tb_length_parse_duration (cases[i].text, &length, NULL), ==,
                     cases[i].length.count > 0);
    g_assert_cmpint (length.unit, ==, cases[i].length.unit);
    g_assert_cmpint (length.count, ==, cases[i].length.count);
  }
}

static void
test_units (void)
{
  static const struct {
    const char *unit, *other;
    double exponent;
    const char *product;
  } cases[] = {
    { "bar", "h", -1, "bar/h" }, { "bar/h", "h", 1, "bar" }, { "m/s", "s", -1, "m/s^2" },
    { "V", "A", 1, "V·A" },      { "", "s", -1, "1/s" },     { "bar", "bar", -1, "" },
    { "", "m^2", 0.5, "m" },     { "", "m", 0.5, NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *product =
        tb_unit_dup_product (cases[i].unit, cases[i].other, cases[i].exponent);
    g_assert_cmpstr (product, ==, cases[i].product);
  }
  g_assert_true (tb_unit_equal ("V·A", "A*V"));
  g_assert_false (tb_unit_equal ("bar", "mbar"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/quantities/quantiles", test_quantiles);
  g_test_add_func ("/quantities/durations", test_durations);
  g_test_add_func ("/quantities/units", test_units);
  return g_test_run ();
}
