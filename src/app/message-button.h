/* Counts the warnings and errors of a run, and lists them. Hidden while there are none. */
#pragma once

#include "app/panel.h"

#define TB_TYPE_MESSAGE_BUTTON (tb_message_button_get_type ())
G_DECLARE_FINAL_TYPE (TbMessageButton, tb_message_button, TB, MESSAGE_BUTTON, TbPanel)
