#include <json-glib/json-glib.h>

#include "support/harness.h"
#include "support/program.h"

static JsonArray *
dup_results (const TbProgram *program)
{
  g_autoptr (JsonNode) root = json_from_string (program->out, NULL);

  return json_array_ref (json_object_get_array_member (json_node_get_object (root), "results"));
}

static double
get_coverage (JsonArray *results, guint index, const char *mode)
{
  JsonObject *scores =
      json_object_get_object_member (json_array_get_object_element (results, index), mode);

  return json_object_get_double_member (json_object_get_object_member (scores, "rows"), "coverage");
}

static void
test_experiment_and_its_graph (void)
{
  g_autoptr (TbProgram) program = tb_program_new ();
  g_autoptr (JsonArray) trials = NULL;
  g_autoptr (JsonArray) again = NULL;
  g_autofree char *picture = NULL;

  g_assert_cmpint (tb_program_run (program, "evaluate --only root -o chart.svg", NULL), ==, 0);
  tb_assert_mentions (program->out, "\n| √x ");
  picture = tb_program_dup_file (program, "chart.svg", NULL);
  tb_assert_mentions (picture, "<svg");

  g_assert_cmpint (tb_program_run (program, "evaluate --only root --json", NULL), ==, 0);
  trials = dup_results (program);
  g_assert_cmpuint (json_array_get_length (trials), ==, 8);

  g_assert_cmpint (tb_program_run (program, "evaluate --only root --graph", NULL), ==, 0);
  tb_program_put_file (program, "root.trueband", program->out);
  g_assert_cmpint (tb_program_run (program, "evaluate root.trueband --node formula --json", NULL),
                   ==, 0);
  again = dup_results (program);
  g_assert_cmpuint (json_array_get_length (again), ==, 1);
  g_assert_cmpfloat (get_coverage (again, 0, "paper"), ==, get_coverage (trials, 0, "paper"));
}

static void
test_example (void)
{
  g_autoptr (TbProgram) program = tb_program_new ();
  g_autofree char *path =
      g_test_build_filename (G_TEST_DIST, "../data/examples/hydraulic.trueband", NULL);
  g_autofree char *quoted = g_shell_quote (path);
  g_autofree char *plain = g_strconcat ("evaluate --json ", quoted, NULL);
  g_autofree char *biased = g_strconcat (plain, " --set supply.sensors.p1.offset=0", NULL);
  g_autoptr (JsonArray) results = NULL;
  g_autoptr (JsonArray) undeclared = NULL;

  g_assert_cmpint (tb_program_run (program, plain, NULL), ==, 0);
  results = dup_results (program);
  g_assert_cmpuint (json_array_get_length (results), >=, 7);
  for (guint i = 0; i < json_array_get_length (results); i++)
    g_assert_cmpfloat (get_coverage (results, i, "calibrated"), >=, 0.985);

  g_assert_cmpint (tb_program_run (program, biased, NULL), ==, 0);
  undeclared = dup_results (program);
  g_assert_cmpfloat (get_coverage (undeclared, 0, "calibrated"), <, 0.9);
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "evaluate p.csv", "node “file”: the truth behind a “file” source is not known" },
    { "evaluate --only meen", "unknown experiment “meen”" },
    { "evaluate --node a", "need a graph" },
    { "evaluate p.csv --detail", "for the built-in experiments" },
    { "evaluate -o chart.gif", "must end in" },
  };
  g_autoptr (TbProgram) program = tb_program_new ();

  tb_program_put_file (program, "p.csv", "time,p\n1,2\n");
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_assert_cmpint (tb_program_run (program, cases[i][0], NULL), ==, 2);
    tb_assert_mentions (program->err, cases[i][1]);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/evaluate/experiment-and-its-graph", test_experiment_and_its_graph);
  g_test_add_func ("/evaluate/example", test_example);
  g_test_add_func ("/evaluate/refusals", test_refusals);
  return g_test_run ();
}
