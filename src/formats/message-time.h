/* Finds the time among a message's fields. The first message that has one settles which field it
 * is for the whole stream. */
#pragma once

#include "formats/local-time.h"
#include "formats/message.h"

/* Zero it, and then set what is declared. */
typedef struct {
  char *field;     /* owned; NULL while it is looked for */
  gint64 unit_ns;  /* of a number; 0 finds it */
  GTimeZone *zone; /* owned; of times that name none */
  TbLocalClock local;

  gboolean is_settled;
  gboolean has_date;
  char *assumption; /* owned, and the caller may steal it; set at most once */
} TbMessageTime;

void tb_message_time_clear (TbMessageTime *time);

/* Sets @index to the time's field, or to -1 if the message has none. Fails if it cannot be read. */
gboolean tb_message_time_read (TbMessageTime *time, const TbMessage *message, int *index,
                               gint64 *time_ns, GError **error);
