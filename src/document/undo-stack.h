/* The versions of a graph that undo and redo step through. */
#pragma once

#include "core/graph.h"

#define TB_MAX_UNDO_STEPS 1000

typedef struct TbUndoStack TbUndoStack;

/* Consumes @graph, which counts as saved. */
TbUndoStack *tb_undo_stack_new (TbGraph *graph);
void tb_undo_stack_free (TbUndoStack *stack);

/* The version @offset steps from the current one, or NULL. */
const TbGraph *tb_undo_stack_peek (const TbUndoStack *stack, int offset);
void tb_undo_stack_move (TbUndoStack *stack, int offset);

/* Consumes @graph. Versions that follow each other under the same @gesture, unless it is NULL,
 * are one step until tb_undo_stack_end_gesture(). */
void tb_undo_stack_push (TbUndoStack *stack, TbGraph *graph, const char *gesture);
void tb_undo_stack_end_gesture (TbUndoStack *stack);

void tb_undo_stack_mark_saved (TbUndoStack *stack);
gboolean tb_undo_stack_is_modified (const TbUndoStack *stack);
