/* trueband-cli plot, run as a user runs it. */
#include <cairo.h>
#include <sys/wait.h>

#include "support/documents.h"

static const char *folder;

typedef struct {
  char *output;
  char *messages;
  int status;
} Outcome;

static void
outcome_clear (Outcome *outcome)
{
  g_free (outcome->output);
  g_free (outcome->messages);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Outcome, outcome_clear)

/* In a folder that holds ramp.csv. */
static Outcome
plot (const char *arguments)
{
  g_autofree char *ramp = tb_write_ramp (folder, "ramp.csv");
  g_autofree char *program = g_test_build_filename (G_TEST_BUILT, "..", "trueband-cli", NULL);
  g_autofree char *absolute = g_canonicalize_filename (program, NULL);
  g_autofree char *quoted = g_shell_quote (absolute);
  g_autofree char *line = g_strconcat (quoted, " plot ", arguments, NULL);
  g_auto (GStrv) argv = NULL;
  Outcome outcome;

  g_assert_true (g_shell_parse_argv (line, NULL, &argv, NULL));
  g_assert_true (g_spawn_sync (folder, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &outcome.output,
                               &outcome.messages, &outcome.status, NULL));
  g_assert_true (WIFEXITED (outcome.status));
  outcome.status = WEXITSTATUS (outcome.status);
  return outcome;
}

static void
assert_contains (const char *text, const char *part)
{
  if (!strstr (text, part))
    g_error ("“%s” is not in: %s", part, text);
}

static void
test_png (void)
{
  g_auto (Outcome) outcome = plot ("ramp.csv -o a.png --width 600 --height 300 --dark");
  g_autofree char *path = g_build_filename (folder, "a.png", NULL);
  cairo_surface_t *picture = cairo_image_surface_create_from_png (path);
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (picture);
  int line_y[2] = { 0 };

  g_assert_cmpint (outcome.status, ==, 0);
  g_assert_cmpstr (outcome.output, ==, "");
  assert_contains (outcome.messages, "plotting 1 of");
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
    g_auto (Outcome) outcome = plot (arguments);
    g_autofree char *path = g_build_filename (folder, cases[i][0], NULL);
    g_autofree char *content = NULL;
    gsize length;

    g_assert_cmpint (outcome.status, ==, 0);
    g_assert_true (g_file_get_contents (path, &content, &length, NULL));
    assert_contains (content, cases[i][1]);
    g_assert_cmpuint (length, >, 5000);
  }
}

/* The ramp ends at 59.91, and a noise of 0.1 gives a confidence of 0.2576. */
static void
test_summary (void)
{
  g_auto (Outcome) outcome =
      plot ("ramp.csv -o a.png --summary -c file.p -c valve --set file.window=30 --set "
            "'file.sensors={\"p\": {\"unit\": \"bar\", \"accuracy\": 0.5, \"noise\": 0.1}}'");

  g_assert_cmpint (outcome.status, ==, 0);
  assert_contains (outcome.output, "file.p: 59.9 ± 0.5 ± 0.3 bar\n");
  assert_contains (outcome.output, "600 values, 100% complete, mean window size 30\n");
  assert_contains (outcome.output, "file.valve: 1\n");
}

static void
test_example (void)
{
  g_auto (Outcome) outcome = plot ("--example --summary -o a.png");
  g_auto (Outcome) of_node = plot ("--example --summary -o a.png --node return");

  g_assert_cmpint (outcome.status, ==, 0);
  g_assert_cmpstr (outcome.messages, ==, "");
  g_assert_true (g_pattern_match_simple (
      "supply.p1: *leak: clear\n*leak: possibly over\n*leak: surely over\n", outcome.output));
  g_assert_true (g_str_has_prefix (of_node.output, "return.p2: "));
  g_assert_null (strstr (of_node.output, "p1"));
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
  g_autofree char *path = g_build_filename (folder, "b.png", NULL);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_auto (Outcome) outcome = plot (cases[i][0]);
    g_assert_cmpint (outcome.status, ==, 2);
    assert_contains (outcome.messages, cases[i][1]);
    g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
  }
}

int
main (int argc, char **argv)
{
  g_autoptr (TbFolder) own_folder = tb_folder_new ();

  folder = own_folder;
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/plot/png", test_png);
  g_test_add_func ("/plot/vector-formats", test_vector_formats);
  g_test_add_func ("/plot/summary", test_summary);
  g_test_add_func ("/plot/example", test_example);
  g_test_add_func ("/plot/bad-input", test_bad_input);
  return g_test_run ();
}
