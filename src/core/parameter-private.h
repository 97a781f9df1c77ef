/* Readers of single values, shared by the checks and the getters so that both agree. Each gives
 * FALSE for a value of the wrong shape. */
#pragma once

#include "core/parameter.h"

gboolean tb_value_read_number (GVariant *value, double *number);
gboolean tb_value_read_length (GVariant *value, gboolean number_is_rows, TbLength *length,
                               GError **error);
gboolean tb_value_read_amount (GVariant *value, gboolean is_rate, double *amount,
                               gboolean *is_percentage);
/* Of a frequency; 0 if it is none. */
gint64 tb_value_read_period_ns (GVariant *value);
gboolean tb_value_read_span (GVariant *value, double *low, double *high);
GStrv tb_value_dup_list (GVariant *value);
/* The index among the parameter's choices, or -1. */
int tb_value_find_choice (GVariant *value, const TbParameter *parameter);
