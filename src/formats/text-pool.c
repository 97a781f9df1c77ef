#include "formats/text-pool.h"

#include <string.h>

/* Free text never repeats, so the pool is emptied now and then. */
#define MAX_TEXTS 4096
#define MAX_POOLED_BYTES 1024

TbTextPool *
tb_text_pool_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                (GDestroyNotify) g_ref_string_release);
}

void
tb_text_pool_free (TbTextPool *pool)
{
  g_hash_table_unref (pool);
}

char *
tb_text_pool_get (TbTextPool *pool, const char *text)
{
  g_autofree char *composed = NULL;
  char *shared;

  if (*text == '\0')
    return NULL;
  if ((shared = g_hash_table_lookup (pool, text)) != NULL)
    return shared;

  if (g_hash_table_size (pool) >= MAX_TEXTS || strlen (text) > MAX_POOLED_BYTES)
    g_hash_table_remove_all (pool);
  if (!g_str_is_ascii (text))
    composed = g_utf8_normalize (text, -1, G_NORMALIZE_NFC);
  shared = g_ref_string_new (composed ? composed : text);
  g_hash_table_insert (pool, g_strdup (text), shared);
  return shared;
}
