/* The one error domain. A message names the place and the cause. */
#pragma once

#include <glib.h>

#define TB_ERROR (tb_error_quark ())

typedef enum {
  TB_ERROR_INPUT,           /* a recording or a message cannot be read */
  TB_ERROR_GRAPH,           /* a graph, a parameter or an expression is wrong */
  TB_ERROR_UNKNOWN_CHANNEL, /* behind a live source, the engine waits instead of failing */
  TB_ERROR_LIMIT,           /* input past a stated limit */
  TB_ERROR_CONNECTION,
} TbError;

GQuark tb_error_quark (void);

/* Sets a TB_ERROR and returns FALSE, so that a check can end in `return tb_fail (…)`. */
gboolean tb_fail (GError **error, TbError code, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* A sentence to follow "unknown NAME": the nearest of @known if one is near, else a list. */
char *tb_dup_suggestion (const char *name, const char *const *known);
