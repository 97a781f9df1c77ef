/* The playhead, on a clock that is moved by hand. */
#include "core/length.h"
#include "document/replay.h"

#define SECONDS(count) ((count) *TB_SECOND_NS)

static void
pass (TbReplay *replay, gint64 duration_ns)
{
  tb_clock_advance (replay->clock, duration_ns);
  tb_replay_tick (replay);
}

static void
test_recording (void)
{
  g_autoptr (TbClock) clock = tb_clock_new_manual (0);
  TbReplay replay;

  tb_replay_init (&replay, clock);
  tb_replay_set_extent (&replay, (TbExtent){ SECONDS (100), SECONDS (500) }, TRUE);
  tb_replay_set_extent (&replay, (TbExtent){ SECONDS (100), SECONDS (1000) }, FALSE);
  g_assert_cmpint (replay.playhead_ns, ==, SECONDS (1000));
  g_assert_false (replay.is_playing);

  tb_replay_set_speed (&replay, 10);
  tb_replay_play (&replay);
  pass (&replay, SECONDS (3));
  g_assert_cmpint (replay.playhead_ns, ==, SECONDS (130));
  g_assert_cmpint (tb_replay_get_now_ns (&replay), ==, SECONDS (130));

  tb_replay_pause (&replay);
  tb_clock_advance (clock, SECONDS (50));
  tb_replay_play (&replay);
  tb_clock_advance (clock, SECONDS (1));
  tb_replay_set_speed (&replay, 100);
  pass (&replay, SECONDS (1));
  g_assert_cmpint (replay.playhead_ns, ==, SECONDS (240));

  pass (&replay, TB_DAY_NS);
  g_assert_cmpint (replay.playhead_ns, ==, SECONDS (1000));
  g_assert_false (replay.is_playing);
}

static void
test_playing_waits_for_the_first_rows (void)
{
  g_autoptr (TbClock) clock = tb_clock_new_manual (0);
  TbReplay replay;

  tb_replay_init (&replay, clock);
  tb_replay_play (&replay);
  tb_clock_advance (clock, SECONDS (5));
  tb_replay_set_extent (&replay, (TbExtent){ SECONDS (100), SECONDS (101) }, TRUE);
  pass (&replay, 0);
  g_assert_cmpint (replay.playhead_ns, ==, SECONDS (100));

  /* It catches up with a slow read, and plays on. */
  pass (&replay, SECONDS (2));
  tb_replay_set_extent (&replay, (TbExtent){ SECONDS (100), SECONDS (900) }, FALSE);
  pass (&replay, SECONDS (1));
  g_assert_cmpint (replay.playhead_ns, ==, SECONDS (102));
}

static void
test_live (void)
{
  g_autoptr (TbClock) clock = tb_clock_new_manual (SECONDS (12));
  TbReplay replay;

  tb_replay_init (&replay, clock);
  tb_replay_set_extent (&replay, (TbExtent){ 0, SECONDS (10), TRUE, TRUE }, TRUE);
  g_assert_true (tb_replay_is_following (&replay));
  g_assert_cmpint (tb_replay_get_now_ns (&replay), ==, SECONDS (12));

  tb_replay_pause (&replay);
  tb_replay_set_extent (&replay, (TbExtent){ 0, SECONDS (20), TRUE, TRUE }, TRUE);
  g_assert_cmpint (replay.playhead_ns, ==, SECONDS (10));

  tb_replay_play (&replay);
  pass (&replay, SECONDS (4));
  g_assert_cmpint (replay.playhead_ns, ==, SECONDS (14));
  g_assert_false (tb_replay_is_following (&replay));
  pass (&replay, SECONDS (6));
  g_assert_true (tb_replay_is_following (&replay));

  tb_replay_set_extent (&replay, (TbExtent){ 0, SECONDS (30), TRUE, TRUE }, FALSE);
  g_assert_cmpint (replay.playhead_ns, ==, SECONDS (30));
  g_assert_false (replay.is_playing);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/replay/recording", test_recording);
  g_test_add_func ("/replay/first-rows", test_playing_waits_for_the_first_rows);
  g_test_add_func ("/replay/live", test_live);
  return g_test_run ();
}
