/* `trueband-cli inspect`, run as a program that reads from a pipe. */
#include <json-glib/json-glib.h>

#include "support/program.h"
#include "support/source-probe.h"

static const char recording[] = "Time;Temp (°C);\"say \"\"p\"\"\";Spare;State\n"
                                "15.03.2024 10:02;4,5;1e-8;;ok\n"
                                "15.03.2024 10:00;1,5;;;ok\n"
                                "15.03.2024 10:00;1,5;;;ok\n"
                                "15.03.2024 10:01;-9999;3e-8;;ok\n"
                                "15.03.2024 10:03\n";

/* Returns what it wrote to standard output, or to standard error if it failed. */
static char *
inspect (const char *arguments, const char *input, int expected_status)
{
  g_autoptr (TbProgram) program = tb_program_new ();
  g_autofree char *command = g_strconcat ("inspect ", arguments, NULL);

  g_assert_cmpint (tb_program_run (program, command, input), ==, expected_status);
  g_assert_cmpstr (expected_status == 0 ? program->err : program->out, ==, "");
  return g_strdup (expected_status == 0 ? program->out : program->err);
}

static JsonObject *
inspect_json (const char *arguments, const char *input)
{
  g_autofree char *text = inspect (arguments, input, 0);
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonNode) root = json_from_string (text, &error);

  g_assert_no_error (error);
  return json_node_dup_object (root);
}

static void
test_json (void)
{
  g_autoptr (JsonObject) root = inspect_json ("- --json", recording);
  JsonArray *channels = json_object_get_array_member (root, "channels");
  JsonObject *temperature = json_array_get_object_element (channels, 0);
  JsonObject *tiny = json_array_get_object_element (channels, 1);
  JsonObject *spare = json_array_get_object_element (channels, 2);

  g_assert_cmpstr (json_object_get_string_member (root, "format"), ==, "csv");
  g_assert_cmpint (json_object_get_int_member (root, "rows"), ==, 4); /* with the repeat */
  g_assert_cmpint (json_object_get_int_member (root, "skipped"), ==, 1);
  g_assert_cmpstr (json_object_get_string_member (root, "start"), ==, "2024-03-15T10:00:00Z");
  g_assert_cmpstr (json_object_get_string_member (root, "end"), ==, "2024-03-15T10:02:00Z");
  g_assert_cmpfloat (json_object_get_double_member (root, "interval"), ==, 60);
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (root, "warnings")), >, 0);

  g_assert_cmpstr (json_object_get_string_member (temperature, "name"), ==, "Temp");
  g_assert_cmpstr (json_object_get_string_member (temperature, "unit"), ==, "°C");
  g_assert_cmpint (json_object_get_int_member (temperature, "valid"), ==, 3);
  g_assert_cmpint (json_object_get_int_member (temperature, "missing"), ==, 1);
  g_assert_cmpfloat (json_object_get_double_member (temperature, "max"), ==, 4.5);
  g_assert_cmpfloat (json_object_get_double_member (temperature, "mean"), ==, 2.5);
  g_assert_cmpstr (json_object_get_string_member (tiny, "name"), ==, "say \"p\"");
  g_assert_cmpfloat (json_object_get_double_member (tiny, "min"), ==, 1e-8);
  g_assert_true (json_object_get_null_member (spare, "mean"));
}

static void
test_override (void)
{
  g_autoptr (JsonObject) root =
      inspect_json ("- --json --set file.time_unit=ms", "t,a\n0,1\n500,2\n");

  g_assert_cmpfloat (json_object_get_double_member (root, "end"), ==, 0.5);
}

static void
test_plain (void)
{
  g_autofree char *text = inspect ("-", recording, 0);

  tb_assert_mentions (text, "4, from 2024-03-15T10:00:00Z to 2024-03-15T10:02:00Z");
  tb_assert_mentions (text, "Text columns  State");
  tb_assert_mentions (text, "line 6 is skipped");
  tb_assert_mentions (text, "-9999 is taken to mean missing in Temp");
}

static void
test_errors (void)
{
  g_autofree char *absent = inspect ("no-such-file.csv", NULL, 2);
  g_autofree char *prose = inspect ("- --json", "not a table\n", 2);
  g_autofree char *usage = inspect ("", NULL, 2);

  tb_assert_mentions (absent, "no-such-file.csv: No such file");
  tb_assert_mentions (prose, "standard input: there are no rows of numbers");
  tb_assert_mentions (usage, "inspect FILE");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/inspect/json", test_json);
  g_test_add_func ("/inspect/override", test_override);
  g_test_add_func ("/inspect/plain", test_plain);
  g_test_add_func ("/inspect/errors", test_errors);
  return g_test_run ();
}
