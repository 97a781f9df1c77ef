/* The monitor: channels, plots and inspector side by side, over the replay bar. */
#pragma once

#include "app/panel.h"

#define TB_TYPE_MONITOR (tb_monitor_get_type ())
G_DECLARE_FINAL_TYPE (TbMonitor, tb_monitor, TB, MONITOR, TbPanel)
