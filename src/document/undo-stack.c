/* Whole versions are kept: they share their parameter values, so each is small. */
#include "document/undo-stack.h"

struct TbUndoStack {
  GPtrArray *versions;
  int current;
  int saved; /* negative once that version is gone */
  char *gesture;
};

TbUndoStack *
tb_undo_stack_new (TbGraph *graph)
{
  TbUndoStack *stack = g_new0 (TbUndoStack, 1);

  stack->versions = g_ptr_array_new_with_free_func ((GDestroyNotify) tb_graph_free);
  g_ptr_array_add (stack->versions, graph);
  return stack;
}

void
tb_undo_stack_free (TbUndoStack *stack)
{
  g_ptr_array_unref (stack->versions);
  g_free (stack->gesture);
  g_free (stack);
}

const TbGraph *
tb_undo_stack_peek (const TbUndoStack *stack, int offset)
{
  const int index = stack->current + offset;

  return index >= 0 && index < (int) stack->versions->len ? stack->versions->pdata[index] : NULL;
}

void
tb_undo_stack_move (TbUndoStack *stack, int offset)
{
  g_return_if_fail (tb_undo_stack_peek (stack, offset) != NULL);

  stack->current += offset;
  tb_undo_stack_end_gesture (stack);
}

void
tb_undo_stack_push (TbUndoStack *stack, TbGraph *graph, const char *gesture)
{
  if (!gesture || g_strcmp0 (gesture, stack->gesture) != 0)
    stack->current++;
  if (stack->saved >= stack->current)
    stack->saved = -1;
  g_ptr_array_set_size (stack->versions, stack->current);
  g_ptr_array_add (stack->versions, graph);
  g_free (stack->gesture);
  stack->gesture = g_strdup (gesture);

  if (stack->current > TB_MAX_UNDO_STEPS) {
    g_ptr_array_remove_index (stack->versions, 0);
    stack->current--;
    stack->saved = MAX (stack->saved - 1, -1);
  }
}

void
tb_undo_stack_end_gesture (TbUndoStack *stack)
{
  g_clear_pointer (&stack->gesture, g_free);
}

void
tb_undo_stack_mark_saved (TbUndoStack *stack)
{
  stack->saved = stack->current;
  tb_undo_stack_end_gesture (stack);
}

gboolean
tb_undo_stack_is_modified (const TbUndoStack *stack)
{
  return stack->saved != stack->current;
}
