/* JSON messages, and the lines that they come in. */
#include <math.h>
#include <string.h>

#include "formats/json-payload.h"
#include "formats/message-lines.h"
#include "support/source-probe.h"

/* As name=number, name=? or name='word'; or the error. */
static char *
decode (const char *json)
{
  g_autoptr (TbMessage) message = tb_message_new ();
  g_autoptr (GError) error = NULL;
  GString *text;

  if (!tb_json_payload_decode (message, json, strlen (json), &error))
    return g_strdup (error->message);
  text = g_string_new (NULL);
  for (guint i = 0; i < message->fields->len; i++) {
    const TbMessageField *field = tb_message_get_field (message, i);
    g_string_append_printf (text, "%s=", tb_message_get_name (message, i));
    if (field->is_word)
      g_string_append_printf (text, "'%s' ", tb_message_get_text (message, i));
    else if (isnan (field->number))
      g_string_append (text, "? ");
    else
      g_string_append_printf (text, "%g ", field->number);
  }
  return g_strchomp (g_string_free (text, FALSE));
}

static void
test_fields (void)
{
  static const char *const cases[][2] = {
    { "{\"pump\":{\"bar\":2.1},\"rpm\":\"900\"}", "pump.bar=2.1 rpm=900" },
    { " { \"a\" : null , \"b\" : -2E+1 } ", "a=? b=-20" },
    { "{\"a\":NaN,\"b\":Infinity,\"c\":-Infinity,\"d\":\"n/a\",\"e\":1e999}",
      "a=? b=? c=? d=? e=?" },
    { "{\"v\":[1,{\"x\":true},[]],\"on\":false}", "v.0=1 v.1.x=1 on=0" },
    { "{\"s\":\"\\u00b0\\ud83d\\ude00\\\"\\ud800\",\"n\":\"1,5\"}", "s='°😀\"\ufffd' n='1,5'" },
    { "{\"\xff\":1}", "\ufffd=1" },
    { "{}", "" },
    { "{\"a\":1,},", "a=1" },
    { "[1]", "it is not a JSON object" },
    { "{\"a\":1", "its JSON is cut short" },
    { "{\"a\":\"\\u12", "its JSON is cut short" },
    { "{\"a\":1,5}", "it is not valid JSON from byte 8 on" },
    { "{\"a\":1}{\"a\":2}", "it is not valid JSON from byte 8 on" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *text = decode (cases[i][0]);
    g_assert_cmpstr (text, ==, cases[i][1]);
  }
}

static void
test_depth (void)
{
  g_autofree char *brackets = g_strnfill (100000, '[');
  g_autofree char *json = g_strconcat ("{\"a\":", brackets, NULL);
  g_autofree char *text = decode (json);

  tb_assert_mentions (text, "deeper than the limit of 32");
}

static void
note_line (const char *text, gsize length, gpointer user_data)
{
  g_string_append_printf (user_data, "<%.*s>", text ? (int) length : 4, text ? text : "long");
}

static void
test_lines (void)
{
  g_autofree char *filler = g_strnfill (TB_MAX_MESSAGE_BYTES + 1, 'x');
  g_autofree char *stream = g_strconcat ("one\r\n\n \ntwo\r", filler, "\nthree", NULL);
  const gsize length = strlen (stream);
  const gsize read_sizes[] = { 1, 3, length };

  for (guint i = 0; i < G_N_ELEMENTS (read_sizes); i++) {
    g_autoptr (GString) seen = g_string_new (NULL);
    TbMessageLines *lines = tb_message_lines_new (note_line, seen);

    for (gsize start = 0; start < length; start += read_sizes[i])
      tb_message_lines_feed (lines, stream + start, MIN (read_sizes[i], length - start));
    tb_message_lines_finish (lines);
    g_assert_cmpstr (seen->str, ==, "<one><two><long><three>");
    tb_message_lines_free (lines);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json-payload/fields", test_fields);
  g_test_add_func ("/json-payload/depth", test_depth);
  g_test_add_func ("/json-payload/lines", test_lines);
  return g_test_run ();
}
