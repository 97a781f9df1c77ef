/* The command line, the keys and the actions that all windows share. */
#pragma once

#include <adwaita.h>

#define TB_TYPE_APPLICATION (tb_application_get_type ())
G_DECLARE_FINAL_TYPE (TbApplication, tb_application, TB, APPLICATION, AdwApplication)

TbApplication *tb_application_new (void);
