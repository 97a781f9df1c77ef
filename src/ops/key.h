/* Keys to group and join by are text. */
#pragma once

#include <glib.h>

/* Different for any two numbers, and "7" for 7. NULL for NaN. */
char *tb_dup_number_key (double number);
