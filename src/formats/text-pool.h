/* Shares the texts of a stream, so that a label that comes again costs no allocation. */
#pragma once

#include <glib.h>

typedef GHashTable TbTextPool;

TbTextPool *tb_text_pool_new (void);
void tb_text_pool_free (TbTextPool *pool);

/* A GRefString with @text in composed form, lent until the next call; NULL if it is empty.
 * @text must be UTF-8. */
char *tb_text_pool_get (TbTextPool *pool, const char *text);
