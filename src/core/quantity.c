#include "core/quantity.h"

#include <math.h>

/* Lower case, each word between spaces: "WindDir_SD1" gives " wind dir sd ". */
static char *
dup_words (const char *name)
{
  GString *words = g_string_new (" ");

  for (const char *at = name; *at; at++) {
    const gboolean starts_word = at > name && g_ascii_isupper (*at) && g_ascii_islower (at[-1]);

    if ((starts_word || !g_ascii_isalpha (*at)) && words->str[words->len - 1] != ' ')
      g_string_append_c (words, ' ');
    if (g_ascii_isalpha (*at))
      g_string_append_c (words, g_ascii_tolower (*at));
  }
  return g_string_free (g_string_append_c (words, ' '), FALSE);
}

/* @wanted has words between bars. */
static gboolean
has_word (const char *text, const char *wanted)
{
  g_autofree char *words = dup_words (text);
  g_autofree char *pattern = g_strdup_printf (" (%s) ", wanted);

  return g_regex_match_simple (pattern, words, 0, 0);
}

static gboolean
is_radians (const char *unit)
{
  return g_regex_match_simple ("^rad(ians?)?$", unit, G_REGEX_CASELESS, 0);
}

gboolean
tb_quantity_is_direction (const TbChannelInfo *info)
{
  const gboolean is_angle =
      is_radians (info->unit) ||
      g_regex_match_simple ("^(°|deg(ree)?s?)$", info->unit, G_REGEX_CASELESS, 0);

  if (has_word (info->name, "sd|std|stdev|stddev|sigma|error|err|rate|flag|qc"))
    return FALSE;
  if (g_regex_match_simple ("^(°|deg(ree)?s?)[ _]?(T|true)$", info->unit, G_REGEX_CASELESS, 0))
    return TRUE;
  if (is_angle)
    return has_word (info->name,
                     "dir|direction|wdir|winddir|wd|dw|mwd|heading|bearing|azimuth|course|yaw");
  return *info->unit == '\0' &&
         has_word (info->name,
                   "wdir|winddir|winddirection|wind dir|wind direction|heading|azimuth");
}

double
tb_quantity_get_turn (const TbChannelInfo *info)
{
  return is_radians (info->unit) ? 2 * G_PI : 360;
}

double
tb_wrap_direction (double direction, double period, gboolean is_signed)
{
  const double nearest = remainder (direction, period);

  /* A hair below 0 would round up to the period itself. */
  return is_signed || nearest >= 0 ? nearest : fmod (nearest + period, period);
}

gboolean
tb_quantity_is_total (const TbChannelInfo *info)
{
  return has_word (info->name, "rain|rainfall|precip|precipitation|psum|prcp") ||
         g_str_has_suffix (info->name, "_Tot");
}
