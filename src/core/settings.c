/* Typed access to checked values. */
#include <math.h>

#include "core/parameter-private.h"

gboolean
tb_settings_has (const TbSettings *settings, const char *name)
{
  g_autoptr (GVariant) value = g_variant_lookup_value (settings->values, name, NULL);

  return value != NULL;
}

GVariant *
tb_settings_dup_value (const TbSettings *settings, const char *name)
{
  const TbParameter *parameter = tb_settings_find (settings, name, NULL);
  GVariant *value;

  g_return_val_if_fail (parameter != NULL, NULL);

  value = g_variant_lookup_value (settings->values, name, NULL);
  return value ? value : tb_parameter_dup_fallback (parameter);
}

double
tb_settings_get_number (const TbSettings *settings, const char *name)
{
  g_autoptr (GVariant) value = tb_settings_dup_value (settings, name);
  double number;

  return value && tb_value_read_number (value, &number) ? number : NAN;
}

gint64
tb_settings_get_integer (const TbSettings *settings, const char *name)
{
  const double number = tb_settings_get_number (settings, name);

  return isnan (number) ? 0 : (gint64) number;
}

double
tb_settings_get_switched_number (const TbSettings *settings, const char *name, double usual)
{
  g_autoptr (GVariant) value = tb_settings_dup_value (settings, name);

  if (value && g_variant_is_of_type (value, G_VARIANT_TYPE_BOOLEAN))
    return g_variant_get_boolean (value) ? usual : 0;
  return tb_settings_get_number (settings, name);
}

gboolean
tb_settings_get_boolean (const TbSettings *settings, const char *name)
{
  g_autoptr (GVariant) value = tb_settings_dup_value (settings, name);

  return value && g_variant_get_boolean (value);
}

GStrv
tb_settings_dup_list (const TbSettings *settings, const char *name)
{
  g_autoptr (GVariant) value = tb_settings_dup_value (settings, name);

  return value ? tb_value_dup_list (value) : NULL;
}

char *
tb_settings_dup_text (const TbSettings *settings, const char *name)
{
  g_auto (GStrv) list = tb_settings_dup_list (settings, name);

  return list ? g_strdup (list[0]) : NULL;
}

int
tb_settings_get_choice (const TbSettings *settings, const char *name)
{
  g_autoptr (GVariant) value = tb_settings_dup_value (settings, name);

  return value ? tb_value_find_choice (value, tb_settings_find (settings, name, NULL)) : -1;
}

TbLength
tb_settings_get_length (const TbSettings *settings, const char *name)
{
  g_autoptr (GVariant) value = tb_settings_dup_value (settings, name);
  TbLength length;

  if (value && tb_value_read_length (
                   value, tb_settings_find (settings, name, NULL)->type == TB_PARAMETER_LENGTH,
                   &length, NULL))
    return length;
  return (TbLength){ TB_LENGTH_NONE, 0 };
}

gint64
tb_settings_get_duration_ns (const TbSettings *settings, const char *name)
{
  return tb_length_to_ns (tb_settings_get_length (settings, name));
}

gint64
tb_settings_get_period_ns (const TbSettings *settings, const char *name)
{
  g_autoptr (GVariant) value = tb_settings_dup_value (settings, name);

  return value ? tb_value_read_period_ns (value) : 0;
}

double
tb_settings_get_amount (const TbSettings *settings, const char *name, double whole)
{
  g_autoptr (GVariant) value = tb_settings_dup_value (settings, name);
  gboolean is_percentage;
  double amount;

  if (!value || !tb_value_read_amount (value, TRUE, &amount, &is_percentage))
    return NAN;
  return is_percentage ? amount * whole / 100 : amount;
}

gboolean
tb_settings_get_span (const TbSettings *settings, const char *name, double *low, double *high)
{
  g_autoptr (GVariant) value = tb_settings_dup_value (settings, name);

  return value && tb_value_read_span (value, low, high);
}
