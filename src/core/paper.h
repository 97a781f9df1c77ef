/* Under `paper`, rows that form windows (at a source, or after a merge) wait for their window and
 * then carry its accuracy and confidence. */
#pragma once

#include "core/waiting-room.h"

/* As tb_waiting_room_pass(), with the bands of each row replaced by those of its window. */
TbBatch *tb_paper_settle (TbWaitingRoom *room, const TbBatch *batch, const TbQuality *quality,
                          gboolean is_source);
