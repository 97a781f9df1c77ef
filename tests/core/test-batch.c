/* Columns and batches: constants cost nothing, slices never see a later write, and whole cells
 * move. */
#include "support/harness.h"

static void
test_constant_column_has_no_storage (void)
{
  g_auto (TbColumn) column = { 0 };

  for (guint i = 0; i < 1000; i++)
    tb_column_push (&column, TB_NUMBER (NAN));
  g_assert_true (tb_column_is_constant (&column));

  tb_column_put (&column, 500, TB_NUMBER (2));
  g_assert_cmpuint (column.length, ==, 1000);
  g_assert_true (isnan (tb_column_number (&column, 499)));
  g_assert_cmpfloat (tb_column_number (&column, 500), ==, 2);
}

static void
test_slice_is_unaffected_by_later_writes (void)
{
  g_autoptr (TbBatch) batch = TB_ROWS (NULL, { "x", "1 2 3 4" });
  g_autoptr (TbBatch) slice = tb_batch_new_slice (batch, 1, 2);
  g_autoptr (TbBatch) other = tb_batch_new_slice (batch, 0, 2);

  tb_batch_append (other, batch, 0, 1);
  tb_channel_put_number (&batch->channels[0], TB_LANE_VALUE, 1, 9);
  tb_assert_lane (slice, "x", VALUE, "2 3");
  tb_assert_lane (other, "x", VALUE, "1 2 1");
  tb_assert_lane (batch, "x", VALUE, "1 9 3 4");
}

static void
test_column_works_as_a_queue (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_auto (TbColumn) column = { .is_text = TRUE };
  guint first = 0, next = 0;

  for (guint step = 0; step < 5000; step++) {
    g_autofree char *number = g_strdup_printf ("%u", next++ / 3);
    g_autoptr (GRefString) text = g_ref_string_new_intern (number);
    const guint count = g_rand_int_range (random, 0, 8) == 0
                            ? g_rand_int_range (random, 0, (int) column.length + 1)
                            : 0;

    tb_column_push (&column, TB_TEXT (text));
    tb_column_drop_front (&column, count);
    first += count;
    g_assert_cmpuint (column.length, ==, next - first);
    for (guint row = 0; row < column.length; row++)
      g_assert_cmpuint (g_ascii_strtoull (tb_column_text (&column, row), NULL, 10), ==,
                        (first + row) / 3);
  }
}

static void
test_gather_moves_marks_and_leaves_holes_not_due (void)
{
  const GQuark snow = g_quark_from_static_string ("snow");
  g_autoptr (TbBatch) batch = TB_ROWS (NULL, { "x", "1 ? 3", 0.5 });
  g_autoptr (TbBatch) gathered = tb_batch_new (batch->schema);

  tb_channel_add_mark (&batch->channels[0], (TbMark){ snow, 2, 1, 0.25 });
  tb_batch_gather (gathered, batch, (guint[]){ 2, TB_NO_ROW, 1, 0 }, 4);
  tb_assert_cells (gathered, "x", "m_?m");
  tb_assert_lane (gathered, "x", VALUE, "3 ? ? 1");
  tb_assert_lane (gathered, "x", ACCURACY, "0.5 _ _ 0.5");
  g_assert_cmpfloat (tb_channel_get_share (&gathered->channels[0], snow, 0), ==, 0.25);
  g_assert_cmpfloat (tb_channel_get_share (&gathered->channels[0], snow, 2), ==, 0);
}

static void
test_new_channel_is_not_due_in_earlier_rows (void)
{
  g_autoptr (TbBatch) batch = TB_ROWS ("0 1", { "x", "1 2" });
  g_autoptr (TbBatch) wider = TB_ROWS ("2", { "x", "3" }, { "y", "7" });

  tb_batch_extend (batch, wider);
  tb_assert_cells (batch, "y", "__m");
  tb_assert_lane (batch, "x", VALUE, "1 2 3");
}

static void
test_timeliness_is_the_age_of_the_oldest_reading (void)
{
  g_autoptr (TbBatch) input = TB_ROWS ("10 11 12 13", { "x", "1 ? ? 4" });
  g_autoptr (TbBatch) filled = TB_APPLY ("fill", "", TB_CALIBRATED, input);
  g_autoptr (TbBatch) last_two = tb_batch_new_slice (filled, 2, 2);
  g_autoptr (TbBatch) mean =
      TB_APPLY ("aggregate", "'function': 'mean', 'length': 2", TB_CALIBRATED, last_two);

  g_assert_cmpint (tb_batch_get_timeliness_ns (filled, 0, 3, 20 * TB_SECOND_NS), ==,
                   7 * TB_SECOND_NS);
  g_assert_cmpint (tb_batch_get_timeliness_ns (filled, 0, 2, 20 * TB_SECOND_NS), ==,
                   10 * TB_SECOND_NS);
  g_assert_cmpint (tb_batch_get_timeliness_ns (mean, 0, 0, 20 * TB_SECOND_NS), ==,
                   10 * TB_SECOND_NS);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/batch/constant-column-has-no-storage", test_constant_column_has_no_storage);
  g_test_add_func ("/batch/slice-is-unaffected-by-later-writes",
                   test_slice_is_unaffected_by_later_writes);
  g_test_add_func ("/batch/column-works-as-a-queue", test_column_works_as_a_queue);
  g_test_add_func ("/batch/gather-moves-marks-and-leaves-holes-not-due",
                   test_gather_moves_marks_and_leaves_holes_not_due);
  g_test_add_func ("/batch/new-channel-is-not-due-in-earlier-rows",
                   test_new_channel_is_not_due_in_earlier_rows);
  g_test_add_func ("/batch/timeliness-is-the-age-of-the-oldest-reading",
                   test_timeliness_is_the_age_of_the_oldest_reading);
  return g_test_run ();
}
