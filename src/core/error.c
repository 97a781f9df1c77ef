#include "core/error.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_COMPARED_BYTES 64
#define MAX_LISTED 16

G_DEFINE_QUARK (trueband_error, tb_error)

gboolean
tb_fail (GError **error, TbError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (TB_ERROR, (int) code, format, arguments));
  va_end (arguments);
  return FALSE;
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring ASCII case. */
static guint
edit_distance (const char *a, const char *b)
{
  const guint length_a = MIN (strlen (a), MAX_COMPARED_BYTES);
  const guint length_b = MIN (strlen (b), MAX_COMPARED_BYTES);
  guint8 cost[MAX_COMPARED_BYTES + 1][MAX_COMPARED_BYTES + 1] = { 0 };

  for (guint i = 0; i <= length_a; i++) {
    for (guint j = 0; j <= length_b; j++) {
      guint best = MAX (i, j);
      if (i > 0 && j > 0) {
        best = cost[i - 1][j - 1] + (g_ascii_tolower (a[i - 1]) != g_ascii_tolower (b[j - 1]));
        best = MIN (best, MIN (cost[i - 1][j], cost[i][j - 1]) + 1U);
      }
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        best = MIN (best, cost[i - 2][j - 2] + 1U);
      cost[i][j] = best;
    }
  }
  return cost[length_a][length_b];
}

char *
tb_dup_suggestion (const char *name, const char *const *known)
{
  g_autoptr (GString) list = g_string_new (NULL);
  guint nearest_distance = (strlen (name) + 3) / 3 + 1;
  const char *nearest = NULL;

  for (guint i = 0; known[i]; i++) {
    const guint distance = edit_distance (name, known[i]);
    if (distance < nearest_distance && distance < strlen (name)) {
      nearest_distance = distance;
      nearest = known[i];
    }
    if (i <= MAX_LISTED)
      g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", i < MAX_LISTED ? known[i] : "…");
  }
  if (nearest)
    return g_strdup_printf (_ ("Did you mean “%s”?"), nearest);
  if (list->len == 0)
    return g_strdup (_ ("There are none."));
  return g_strdup_printf (_ ("Known: %s."), list->str);
}
