/* Numbers to and from text, against the C library's conversions. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "formats/json-writer.h"
#include "formats/number.h"

static double
parse (const char *text, char decimal)
{
  double value;

  return tb_number_parse (text, strlen (text), decimal, &value) ? value : NAN;
}

static void
test_spellings (void)
{
  static const struct {
    const char *text;
    char decimal;
    double value;
  } cases[] = {
    { "-1.5e3", '.', -1500 },
    { "+.5", '.', 0.5 },
    { "7.", '.', 7 },
    { "1,5E-3", ',', 0.0015 },
    { "1,234.5", '.', 1234.5 },
    { "1.234,5", ',', 1234.5 },
    { "1 234 567", '.', 1234567 },
    { "1\u202f234,5", ',', 1234.5 },
    { "12'000", '.', 12000 },
    { "\u22123.25", '.', -3.25 },
    { "1,234", ',', 1.234 },
    { "2.5-", '.', -2.5 },
    { "1,234", '.', 1234 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpfloat (parse (cases[i].text, cases[i].decimal), ==, cases[i].value);
}

static void
test_refusals (void)
{
  static const char *const texts[] = { "",         "-",     ".",     "1e",   "0x10",   "nan",
                                       "inf",      "1,5",   "0,123", "1,23", "1,2345", "1.2.3",
                                       "1234,567", "1e999", "1 2",   "--1",  "3 bar" };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    g_assert_true (isnan (parse (texts[i], '.')));
}

static void
test_parses_exactly (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < 100000; i++) {
    const int n_digits = g_rand_int_range (random, 1, 24);
    g_string_truncate (text, 0);
    for (int digit = 0; digit < n_digits; digit++)
      g_string_append_c (text, (char) g_rand_int_range (random, '0', '9' + 1));
    g_string_insert_c (text, g_rand_int_range (random, 0, n_digits + 1), '.');
    if (i % 3 == 0)
      g_string_append_printf (text, "e%d", g_rand_int_range (random, -40, 40));
    g_assert_cmpfloat (parse (text->str, '.'), ==, g_ascii_strtod (text->str, NULL));
  }
}

static void
test_texts (void)
{
  static const struct {
    double value;
    const char *text;
  } cases[] = {
    { 0, "0" },
    { -0.0, "-0" },
    { 1200, "1200" },
    { -180.25, "-180.25" },
    { 0.1 + 0.2, "0.30000000000000004" },
    { 0.000015, "0.000015" },
    { 1e-8, "1e-8" },
    { 1e22, "1e22" },
    { 5e-324, "5e-324" },
    { -DBL_MAX, "-1.7976931348623157e308" },
    { INFINITY, "inf" },
    { -INFINITY, "-inf" },
    { NAN, "" },
    { -NAN, "" },
  };
  char text[TB_NUMBER_TEXT_SIZE];

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_assert_cmpuint (tb_number_format (text, cases[i].value), ==, strlen (cases[i].text));
    g_assert_cmpstr (text, ==, cases[i].text);
  }
}

static void
check_shortest (double value)
{
  char text[TB_NUMBER_TEXT_SIZE], shorter[G_ASCII_DTOSTR_BUF_SIZE], format[16];
  int n_digits = 0, n_significant = 0;

  tb_number_format (text, value);
  g_assert_cmpfloat (g_ascii_strtod (text, NULL), ==, value);
  for (const char *p = text; *p && *p != 'e'; p++) {
    n_digits += g_ascii_isdigit (*p) && (n_digits > 0 || *p != '0');
    if (*p >= '1' && *p <= '9')
      n_significant = n_digits;
  }
  if (n_significant > 1) {
    g_snprintf (format, sizeof format, "%%.%de", n_significant - 2);
    g_ascii_formatd (shorter, sizeof shorter, format, value);
    g_assert_cmpfloat (g_ascii_strtod (shorter, NULL), !=, value);
  }
}

static void
test_formats_shortest (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (int power = -1074; power < 1024; power++) {
    check_shortest (ldexp (1, power));
    check_shortest (nextafter (ldexp (1, power), 0));
  }
  for (guint i = 0; i < 50000; i++) {
    check_shortest (ldexp (1 + g_rand_double (random), g_rand_int_range (random, -60, 70)));
    check_shortest (g_rand_int (random) / pow (10, g_rand_int_range (random, 0, 20)));
  }
}

static void
test_json (void)
{
  g_autoptr (GString) out = g_string_new (NULL);

  tb_json_append_string (out, "\"°\\\n\x01\xff");
  tb_json_append_number (out, 1e-8);
  tb_json_append_number (out, INFINITY);
  g_assert_cmpstr (out->str, ==, "\"\\\"°\\\\\\n\\u0001\ufffd\"1e-8null");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/number/spellings", test_spellings);
  g_test_add_func ("/number/refusals", test_refusals);
  g_test_add_func ("/number/parses-exactly", test_parses_exactly);
  g_test_add_func ("/number/texts", test_texts);
  g_test_add_func ("/number/formats-shortest", test_formats_shortest);
  g_test_add_func ("/number/json", test_json);
  return g_test_run ();
}
