/* Holds rows until every channel's window around them has closed, for whatever shows a row with
 * its window's quality. TB_MAX_WINDOW_ROWS bounds what it holds. */
#pragma once

#include "core/window.h"

typedef struct TbWaitingRoom TbWaitingRoom;

TbWaitingRoom *tb_waiting_room_new (TbPropagation propagation);
void tb_waiting_room_free (TbWaitingRoom *room);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbWaitingRoom, tb_waiting_room_free)

/* Takes rows in, and returns those that need wait no longer; often none. A NULL @batch ends the
 * stream and releases the rest, or NULL if no batch ever came. */
TbBatch *tb_waiting_room_pass (TbWaitingRoom *room, const TbBatch *batch);

/* The window around a due cell of the batch last returned. Ask for each channel's rows in rising
 * order. It is lent until the next pass. */
const TbWindow *tb_waiting_room_get_window (TbWaitingRoom *room, guint channel, guint row);
