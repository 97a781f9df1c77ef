/* Units as text, such as "bar/h" or "m/s^2". They are never converted, only multiplied. */
#pragma once

#include <glib.h>

/* @unit times @other to the power @exponent; "" is a pure number. NULL if an exponent of the
 * result is not whole. */
char *tb_unit_dup_product (const char *unit, const char *other, double exponent);

/* Whatever the order of their factors. */
gboolean tb_unit_equal (const char *a, const char *b);
