/* trueband-cli plot, run as a user runs it. */
#include <cairo.h>

#include "support/documents.h"
#include "support/program.h"

static TbProgram *program; /* its folder holds ramp.csv */

static int
plot (const char *arguments)
{
  g_autofree char *line = g_strconcat ("plot ", arguments, NULL);

  return tb_program_run (program, line, NULL);
}

static void
test_png (void)
{
  const int status = plot ("ramp.csv -o a.png --width 600 --height 300 --dark");
  g_autofree char *path = g_build_filename (program->folder, "a.png", NULL);
  cairo_surface_t *picture = cairo_image_surface_create_from_png (path);
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (picture);
  int line_y[2] = { 0 };

  g_assert_cmpint (status, ==, 0);
  g_assert_cmpstr (program->out, ==, "");
  tb_assert_mentions (program->err, "plotting 1 of");
  g_assert_cmpint (cairo_image_surface_get_width (picture), ==, 600);
  g_assert_cmpint (cairo_image_surface_get_height (picture), ==, 300);
  g_assert_cmphex (pixels[0] & 0xff, <, 0x40);

  /* The ramp rises: its bright line lies higher at the right. */
  for (int side = 0; side < 2; side++)
    for (int y = 50; y < 215; y++)
      if ((pixels[y * 600 + 150 + 350 * side] & 0xff00) > 0xa000)
        line_y[side] = y;
  g_assert_cmpint (line_y[1], >, 0);
  g_assert_cmpint (line_y[0] - line_y[1], >, 80);
  cairo_surface_destroy (picture);
}

static void
test_vector_formats (void)
{
  static const char *const cases[][2] = { { "a.svg", "<svg" }, { "a.PDF", "%PDF-" } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *arguments = g_strconcat ("ramp.csv --output ", cases[i][0], NULL);
    const int status = plot (arguments);
    g_autofree char *path = g_build_filename (program->folder, cases[i][0], NULL);
    g_autofree char *content = NULL;
    gsize length;

    g_assert_cmpint (status, ==, 0);
    g_assert_true (g_file_get_contents (path, &content, &length, NULL));
    tb_assert_mentions (content, cases[i][1]);
    g_assert_cmpuint (length, >, 5000);
  }
}

/* The ramp ends at 59.91, and a noise of 0.1 gives a confidence of 0.2576. */
static void
test_summary (void)
{
  const int status =
      plot ("ramp.csv -o a.png --summary -c file.p -c valve --set file.window=30 --set "
            "'file.sensors={\"p\": {\"unit\": \"bar\", \"accuracy\": 0.5, \"noise\": 0.1}}'");

  g_assert_cmpint (status, ==, 0);
  tb_assert_mentions (program->out, "file.p: 59.9 ± 0.5 ± 0.3 bar\n");
  tb_assert_mentions (program->out, "600 values, 100% complete, mean window size 30\n");
  tb_assert_mentions (program->out, "file.valve: 1\n");
}

static void
test_example (void)
{
  const int status = plot ("--example --summary -o a.png");

  g_assert_cmpint (status, ==, 0);
  g_assert_cmpstr (program->err, ==, "");
  g_assert_true (g_pattern_match_simple (
      "supply.p1: *leak: clear\n*leak: possibly over\n*leak: surely over\n", program->out));
  g_assert_cmpint (plot ("--example --summary -o a.png --node return"), ==, 0);
  g_assert_true (g_str_has_prefix (program->out, "return.p2: "));
  g_assert_null (strstr (program->out, "p1"));
}

/* A drop-out that left one reading in a window would make this "cannot tell" for an hour. */
static void
test_example_under_paper (void)
{
  g_assert_cmpint (plot ("--example --summary -o a.png --set propagation=paper"), ==, 0);
  g_assert_true (g_str_has_suffix (program->out, "09:00:00 UTC  leak: possibly over\n"));
}

static void
test_bad_input (void)
{
  static const char *const cases[][2] = {
    { "ramp.csv", "--output" },
    { "-o b.png", "--example" },
    { "ramp.csv --example -o b.png", "--example" },
    { "ramp.csv -o a.jpg", ".png, .svg or .pdf" },
    { "ramp.csv -o b.png --width 10", "--width" },
    { "ramp.csv -o b.png --channel valv", "“valve”" },
    { "ramp.csv -o b.png --node fil", "“file”" },
    { "--example -o b.png --set leak.channel=los", "“loss”" },
    { "absent.csv -o b.png", "absent.csv" },
    { "ramp.csv -o absent/b.png", "absent/b.png" },
  };
  g_autofree char *path = g_build_filename (program->folder, "b.png", NULL);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    const int status = plot (cases[i][0]);
    g_assert_cmpint (status, ==, 2);
    tb_assert_mentions (program->err, cases[i][1]);
    g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
  }
}

static void
test_input_is_not_overwritten (void)
{
  g_autofree char *after = NULL;

  tb_program_put_file (program, "log.svg", "time_s,a\n0,1\n1,2\n");
  g_assert_cmpint (plot ("log.svg -o ./log.svg"), ==, 2);
  tb_assert_mentions (program->err, "would overwrite an input");
  after = tb_program_dup_file (program, "log.svg", NULL);
  g_assert_cmpstr (after, ==, "time_s,a\n0,1\n1,2\n");
}

int
main (int argc, char **argv)
{
  g_autoptr (TbProgram) own_program = tb_program_new ();

  program = own_program;
  g_free (tb_write_ramp (program->folder, "ramp.csv"));
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/plot/png", test_png);
  g_test_add_func ("/plot/vector-formats", test_vector_formats);
  g_test_add_func ("/plot/summary", test_summary);
  g_test_add_func ("/plot/example", test_example);
  g_test_add_func ("/plot/example-under-paper", test_example_under_paper);
  g_test_add_func ("/plot/bad-input", test_bad_input);
  g_test_add_func ("/plot/input-is-not-overwritten", test_input_is_not_overwritten);
  return g_test_run ();
}
