/* One channel in the list: whether it is plotted, its name, its value and where it comes from. */
#pragma once

#include "app/panel.h"

#define TB_TYPE_CHANNEL_ROW (tb_channel_row_get_type ())
G_DECLARE_FINAL_TYPE (TbChannelRow, tb_channel_row, TB, CHANNEL_ROW, TbPanel)

void tb_channel_row_set_channel (TbChannelRow *self, TbChannelId id);
