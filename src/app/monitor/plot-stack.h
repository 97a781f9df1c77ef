/* The plots, one under the other, over their shared time axis. */
#pragma once

#include "app/panel.h"

#define TB_TYPE_PLOT_STACK (tb_plot_stack_get_type ())
G_DECLARE_FINAL_TYPE (TbPlotStack, tb_plot_stack, TB, PLOT_STACK, TbPanel)

/* Scrolls a zoomed view to the playhead. */
void tb_plot_stack_reveal_playhead (TbPlotStack *self);
