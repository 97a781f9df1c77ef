#include "ops/key.h"

#include <math.h>

char *
tb_dup_number_key (double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (isnan (number))
    return NULL;
  /* Adding 0 makes −0 into 0. */
  if (g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, "%.15g", number + 0.0), NULL) !=
      number)
    g_ascii_dtostr (digits, sizeof digits, number);
  return g_strdup (digits);
}
