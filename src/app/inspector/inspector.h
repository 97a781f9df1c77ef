/* Tunes the selected channel: its window size, its size control, and the propagation. */
#pragma once

#include "app/panel.h"

#define TB_TYPE_INSPECTOR (tb_inspector_get_type ())
G_DECLARE_FINAL_TYPE (TbInspector, tb_inspector, TB, INSPECTOR, TbPanel)
