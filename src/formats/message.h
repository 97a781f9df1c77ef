/* The named values of one message, whatever its payload's format. One is filled again and again,
 * so that a stream costs no allocation per message. */
#pragma once

#include <glib.h>

#define TB_MAX_MESSAGE_BYTES (1 << 20)

typedef struct {
  gsize name_offset, text_offset;
  double number;      /* NaN if it is missing, or a word */
  gboolean is_word;   /* text that is neither a number nor a mark for a missing one */
  gboolean is_string; /* it was written as text, whatever that holds */
} TbMessageField;

typedef struct {
  GArray *fields; /* TbMessageField */
  GString *storage;
  GString *name, *text; /* room for a decoder to build a field in */
} TbMessage;

TbMessage *tb_message_new (void);
void tb_message_free (TbMessage *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbMessage, tb_message_free)

void tb_message_reset (TbMessage *message);

/* @text is the value as it was written, and is empty for none. Both are UTF-8. */
void tb_message_add (TbMessage *message, const char *name, const char *text, gboolean is_string);

static inline const TbMessageField *
tb_message_get_field (const TbMessage *message, guint index)
{
  return &g_array_index (message->fields, TbMessageField, index);
}

static inline const char *
tb_message_get_name (const TbMessage *message, guint index)
{
  return message->storage->str + tb_message_get_field (message, index)->name_offset;
}

static inline const char *
tb_message_get_text (const TbMessage *message, guint index)
{
  return message->storage->str + tb_message_get_field (message, index)->text_offset;
}
