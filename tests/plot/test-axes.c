/* Numbers and times in words, ticks, and moving the view. */
#include <math.h>

#include "core/length.h"
#include "plot/time-axis.h"
#include "plot/viewport.h"
#include "plot/wording.h"

/* Consumes @text. */
static void
assert_text (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}

static void
test_numbers_follow_their_band (void)
{
  assert_text (tb_dup_number_text (181.2345, 0.8), "181.2");
  assert_text (tb_dup_number_text (0.4249, 0.1), "0.42");
  assert_text (tb_dup_number_text (12345.6, 400), "12300");
  assert_text (tb_dup_number_text (-0.001, 0.8), "0.0");
  assert_text (tb_dup_number_text (1.23456e-9, 5e-11), "1.23e-09");
  assert_text (tb_dup_number_text (1.23456789, NAN), "1.23457");
  assert_text (tb_dup_percent_text (0.9999), "99%");
  assert_text (tb_dup_percent_text (0.0001), "1%");
  assert_text (tb_dup_percent_text (1), "100%");
  assert_text (tb_dup_span_text (90.0 * TB_MINUTE_NS), "1.5 h");
  assert_text (tb_dup_time_text (-TB_SECOND_NS / 4, TRUE, 10 * TB_MILLISECOND_NS),
               "1969-12-31 23:59:59.75 UTC");
  assert_text (tb_dup_time_text (90 * TB_SECOND_NS, FALSE, TB_SECOND_NS), "90 s");
}

static void
test_bands_in_words (void)
{
  g_autoptr (TbChannelInfo) info = tb_channel_info_new ("p", "bar");
  TbReading reading = {
    .value = 181.24, .accuracy = 0.5, .confidence = 0.21, .completeness = 0.98, .volume = 2
  };

  info->has_accuracy = TRUE;
  info->noise_origin = TB_NOISE_DECLARED;
  /* 0.21 is rounded up: 0.2 would promise more than is known. */
  assert_text (tb_reading_dup_value_text (&reading, info, TRUE), "181.2 ± 0.5 ± 0.3 bar");
  assert_text (tb_reading_dup_quality_text (&reading, info, 5 * TB_MINUTE_NS, TB_DETAIL_ALL),
               "accuracy ±0.5 · confidence ±0.3 · 98% complete · 2 readings · 5 min old");
  assert_text (tb_reading_dup_quality_text (&reading, info, 5 * TB_MINUTE_NS, TB_DETAIL_VOLUME),
               "98% complete · 2 readings · 5 min old");

  assert_text (tb_reading_dup_value_text (
                   &(TbReading){ .value = 0.74, .accuracy = 3.05, .confidence = 0.25 }, info, TRUE),
               "0.7 ± 3.1 ± 0.3 bar");

  info->has_accuracy = FALSE;
  info->noise_origin = TB_NOISE_ESTIMATED;
  reading.accuracy = 0;
  assert_text (tb_reading_dup_quality_text (&reading, info, 0, TB_DETAIL_ALL),
               "accuracy not declared · confidence ±0.21, estimated from the data · 98% complete · "
               "2 readings · 0 s old");
  /* What the value's own text cannot tell is the last to go. */
  assert_text (tb_reading_dup_quality_text (&reading, info, 0, TB_DETAIL_CAVEATS),
               "accuracy not declared · 98% complete");
  reading.confidence = NAN;
  assert_text (tb_reading_dup_value_text (&reading, info, TRUE), "181.24 ± ? bar");
  reading.confidence = INFINITY;
  assert_text (tb_reading_dup_quality_text (&reading, info, 0, TB_DETAIL_CAVEATS),
               "accuracy not declared · confidence unbounded · 98% complete");
}

static void
test_ticks_at_any_span (void)
{
  for (int power = 0; power < 30; power++) {
    const gint64 half_ns = (gint64) MIN (5e4 * pow (3.1, power), TB_TIME_LIMIT_NS);

    for (int has_date = 0; has_date <= 1; has_date++) {
      const TbTimeAxis axis = tb_time_axis_make (-half_ns, half_ns, 900, has_date);
      g_autoptr (GArray) ticks = tb_time_axis_dup_ticks (&axis);

      g_assert_cmpfloat (tb_time_axis_to_x (&axis, -half_ns), >=, TB_LEFT_MARGIN_PX);
      g_assert_cmpint (tb_time_axis_to_time (&axis, 900), >=, half_ns);
      g_assert_cmpuint (ticks->len, >=, 3);
      g_assert_cmpuint (ticks->len, <=, 11);
      for (guint i = 1; i < ticks->len; i++)
        g_assert_cmpstr (g_array_index (ticks, TbTimeTick, i).label, !=,
                         g_array_index (ticks, TbTimeTick, i - 1).label);
    }
  }
}

static void
test_viewport (void)
{
  const TbExtent extent = { 0, 100 * TB_SECOND_NS };
  TbViewport viewport = { 0 };

  tb_viewport_zoom (&viewport, &extent, 0.2, 0.25);
  g_assert_cmpint (viewport.start_ns, ==, 20 * TB_SECOND_NS);
  g_assert_cmpint (viewport.last_ns, ==, 40 * TB_SECOND_NS);

  tb_viewport_follow (&viewport, 90 * TB_SECOND_NS, 95 * TB_SECOND_NS);
  g_assert_cmpint (viewport.last_ns, ==, 40 * TB_SECOND_NS);
  tb_viewport_follow (&viewport, 39 * TB_SECOND_NS, 45 * TB_SECOND_NS);
  g_assert_cmpint (viewport.start_ns, ==, 25 * TB_SECOND_NS);

  tb_viewport_pan (&viewport, &extent, 1e6);
  g_assert_cmpint (viewport.start_ns, ==, 80 * TB_SECOND_NS);
  tb_viewport_zoom (&viewport, &extent, 6, 0.5);
  g_assert_false (viewport.is_zoomed);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/wording/numbers", test_numbers_follow_their_band);
  g_test_add_func ("/wording/bands", test_bands_in_words);
  g_test_add_func ("/time-axis/ticks", test_ticks_at_any_span);
  g_test_add_func ("/viewport/moves", test_viewport);
  return g_test_run ();
}
