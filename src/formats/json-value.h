/* JSON documents that people write, to and from the GVariants of parameter.h. */
#pragma once

#include <glib.h>

#define TB_MAX_JSON_VALUE_DEPTH 64

/* Reads one value and nothing after it. A member that is null is left out, and a document that is
 * null gives TRUE and no @value. Errors name the line where they can. */
gboolean tb_json_value_parse (const char *text, gsize length, GVariant **value, GError **error);

/* On one line. */
void tb_json_value_append (GString *out, GVariant *value);
