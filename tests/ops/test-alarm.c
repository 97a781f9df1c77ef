#include "support/harness.h"

static void
test_four_states (TbPropagation propagation)
{
  g_autoptr (TbBatch) input =
      TB_ROWS (NULL, { "x", "9 9.25 9.5 10.5 10.75 11 ? 20 20", 0.25, 0.5 });
  g_autoptr (TbBatch) output = NULL;

  tb_channel_put_number (&input->channels[0], TB_LANE_CONFIDENCE, 7, NAN);
  tb_channel_put_number (&input->channels[0], TB_LANE_CONFIDENCE, 8, INFINITY);
  output = TB_APPLY ("alarm", "'channel': 'x', 'above': 10", propagation, input);
  tb_assert_texts (output, "it.state",
                   "clear clear possibly possibly possibly surely unknown unknown unknown");
}

static void
test_both_limits (TbPropagation propagation)
{
  g_autoptr (TbBatch) input = TB_ROWS (NULL, { "x", "_ -2 _ 0 5 10 12", 0.5, 0.5, .interval = -1 });
  g_autoptr (TbBatch) output =
      TB_APPLY ("alarm", "'channel': 'x', 'above': 10, 'below': 0", propagation, input);

  tb_assert_texts (output, "it.state", "unknown surely surely possibly clear possibly surely");
}

static void
test_wrong_limits (void)
{
  tb_assert_fails ("{'id': 's', 'op': 'rows', 'x': '1'}, {'id': 'a', 'op': 'alarm', 'in': ['s'], "
                   "'channel': 'x'}",
                   "“above” or “below” is required");
  tb_assert_fails ("{'id': 's', 'op': 'rows', 'x': '1'}, {'id': 'a', 'op': 'alarm', 'in': ['s'], "
                   "'channel': 'x', 'above': 1, 'below': 2}",
                   "every value");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tb_test_add_for_both ("/alarm/four-states", test_four_states);
  tb_test_add_for_both ("/alarm/both-limits", test_both_limits);
  g_test_add_func ("/alarm/wrong-limits", test_wrong_limits);
  return g_test_run ();
}
