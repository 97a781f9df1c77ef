/* Cutting a channel into jumping windows, and pooling their quality. */
#include "core/waiting-room.h"
#include "support/harness.h"

static void
set_size (TbBatch *batch, guint channel, gint64 size)
{
  tb_column_set_constant (&batch->channels[channel].lanes[TB_LANE_WINDOW_SIZE], TB_WHOLE (size),
                          tb_batch_count_rows (batch));
}

static void
test_bands (TbPropagation propagation)
{
  g_autoptr (TbBatch) batch = TB_ROWS (NULL, { "x", "1 2", 1, 3 });

  tb_channel_put_number (&batch->channels[0], TB_LANE_ACCURACY, 1, 2);
  tb_channel_put_number (&batch->channels[0], TB_LANE_CONFIDENCE, 1, 4);
  tb_channel_put_number (&batch->channels[0], TB_LANE_VOLUME, 1, 4);
  /* The largest; or the mean and √((9 + 16)/2). */
  tb_assert_windows (batch, "x", propagation, accuracy, propagation == TB_PAPER ? "1.5" : "2");
  tb_assert_windows (batch, "x", propagation, confidence,
                     propagation == TB_PAPER ? "3.535534" : "4");
  tb_assert_windows (batch, "x", propagation, volume, "2.5");
}

static void
test_unknown_band_stays_unknown (TbPropagation propagation)
{
  g_autoptr (TbBatch) batch = TB_ROWS (NULL, { "x", "1 2 3 4 ? ?", 0, 1 });

  set_size (batch, 0, 2);
  tb_channel_put_number (&batch->channels[0], TB_LANE_CONFIDENCE, 0, NAN);
  tb_assert_windows (batch, "x", propagation, confidence, "? 1 ?");
}

static void
test_absent_rows_take_their_places (TbPropagation propagation)
{
  g_autoptr (TbBatch) absent = TB_ROWS ("0 1 2 5 6 7 8", { "x", "1*7" });
  g_autoptr (TbBatch) missing = TB_ROWS (NULL, { "x", "1 1 1 ? ? 1 1 1 1" });

  set_size (absent, 0, 4);
  set_size (missing, 0, 4);
  tb_assert_windows (absent, "x", propagation, completeness, "0.75 0.75 1");
  tb_assert_windows (missing, "x", propagation, completeness, "0.75 0.75 1");
}

static void
test_long_gap_is_counted_in_full (void)
{
  g_autoptr (TbBatch) minute = TB_ROWS ("0 1 2 60 61", { "x", "1*5" });
  g_autoptr (TbBatch) decades = TB_ROWS ("0 1 1000000000 1000000001", { "x", "1*4" });

  tb_assert_lane (minute, "x", ABSENT, "0 0 0 57 0");
  tb_assert_windows (minute, "x", TB_CALIBRATED, n_expected, "20 42");
  tb_assert_windows (decades, "x", TB_CALIBRATED, n_expected, "20 999999982");
}

static void
test_cells_not_due_do_not_count (void)
{
  g_autoptr (TbBatch) batch = TB_ROWS (NULL, { "x", "1 _ _ 2 _ _ ? _ _ 4", .interval = 3 });

  set_size (batch, 0, 2);
  tb_assert_windows (batch, "x", TB_CALIBRATED, completeness, "1 0.5");
}

static void
test_overhead (void)
{
  tb_assert_number (tb_window_overhead (20), "1.2");
  tb_assert_number (tb_window_overhead (2), "3");
}

static void
test_row_waits_for_the_windows_of_all_channels (void)
{
  g_autoptr (TbBatch) batch = TB_ROWS (NULL, { "x", "1*7" }, { "y", "1*7" });
  g_autoptr (TbWaitingRoom) room = tb_waiting_room_new (TB_CALIBRATED);
  g_autoptr (TbBatch) rest = NULL;
  double released[7];

  set_size (batch, 0, 2);
  set_size (batch, 1, 3);
  for (guint row = 0; row < G_N_ELEMENTS (released); row++) {
    g_autoptr (TbBatch) slice = tb_batch_new_slice (batch, row, 1);
    g_autoptr (TbBatch) passed = tb_waiting_room_pass (room, slice);
    released[row] = tb_batch_count_rows (passed);
  }
  tb_test_check_numbers (G_STRLOC, released, G_N_ELEMENTS (released), "0 0 2 1 0 3 0");

  rest = tb_waiting_room_pass (room, NULL);
  tb_assert_times (&rest->time, "6");
  g_assert_cmpuint (tb_waiting_room_get_window (room, 0, 0)->number, ==, 3);
  g_assert_cmpuint (tb_waiting_room_get_window (room, 1, 0)->number, ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tb_test_add_for_both ("/window/bands", test_bands);
  tb_test_add_for_both ("/window/unknown-band-stays-unknown", test_unknown_band_stays_unknown);
  tb_test_add_for_both ("/window/absent-rows-take-their-places",
                        test_absent_rows_take_their_places);
  g_test_add_func ("/window/long-gap-is-counted-in-full", test_long_gap_is_counted_in_full);
  g_test_add_func ("/window/cells-not-due-do-not-count", test_cells_not_due_do_not_count);
  g_test_add_func ("/window/overhead", test_overhead);
  g_test_add_func ("/window/row-waits-for-the-windows-of-all-channels",
                   test_row_waits_for_the_windows_of_all_channels);
  return g_test_run ();
}
