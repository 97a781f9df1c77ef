#include "formats/message.h"

#include <math.h>
#include <string.h>

#include "formats/fields.h"
#include "formats/number.h"

TbMessage *
tb_message_new (void)
{
  TbMessage *message = g_new (TbMessage, 1);

  message->fields = g_array_new (FALSE, FALSE, sizeof (TbMessageField));
  message->storage = g_string_new (NULL);
  message->name = g_string_new (NULL);
  message->text = g_string_new (NULL);
  return message;
}

void
tb_message_free (TbMessage *message)
{
  g_array_unref (message->fields);
  g_string_free (message->storage, TRUE);
  g_string_free (message->name, TRUE);
  g_string_free (message->text, TRUE);
  g_free (message);
}

void
tb_message_reset (TbMessage *message)
{
  g_array_set_size (message->fields, 0);
  g_string_truncate (message->storage, 0);
  g_string_truncate (message->name, 0);
}

static gsize
store (TbMessage *message, const char *text)
{
  const gsize offset = message->storage->len;

  g_string_append_len (message->storage, text, (gssize) strlen (text) + 1);
  return offset;
}

void
tb_message_add (TbMessage *message, const char *name, const char *text, gboolean is_string)
{
  TbMessageField field = { .name_offset = store (message, name), .is_string = is_string };
  const char *value, *end;

  field.text_offset = store (message, text);
  value = g_strstrip (message->storage->str + field.text_offset);
  end = value + strlen (value);
  /* One message cannot tell whether "1,234" has decimals or thousands, so that stays text. */
  if (tb_number_scan (value, end, '.', &field.number) != end) {
    field.number = NAN;
    field.is_word = is_string && !tb_field_is_missing (value);
  }
  g_array_append_val (message->fields, field);
}
