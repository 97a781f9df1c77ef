/* What every live source does between its decoded messages and the engine.
 *
 * It gives each message a time, holds it for `lateness` so that it can be put in order or merged
 * with others of the same time, counts what comes twice or too late, and moves the watermark on
 * while the stream is silent. It runs on the thread's default main context. */
#pragma once

#include <glib/gi18n.h>

#include "core/operator.h"
#include "formats/message.h"

extern const char *const tb_live_time_units[];

/* To be listed among a live source's parameters. */
/* clang-format off */
#define TB_LIVE_PARAMETERS                                                                         \
  { "time_field", TB_PARAMETER_TEXT, N_ ("Time field"),                                            \
    N_ ("The field that holds a message’s time, or “none” for its arrival. Without it, it is "     \
        "found.") },                                                                               \
  { "time_unit", TB_PARAMETER_CHOICE, N_ ("Time unit"),                                            \
    N_ ("What a time that is a number counts."), .choices = tb_live_time_units },                  \
  { "timezone", TB_PARAMETER_TEXT, N_ ("Time zone"),                                               \
    N_ ("Of times that name no zone, such as “Europe/Berlin”. Without it, they are UTC.") },       \
  { "lateness", TB_PARAMETER_DURATION, N_ ("Lateness"),                                            \
    N_ ("How long a row waits for earlier ones. Those that come later are counted and left out."), \
    .fallback = "'1s'", .flags = TB_PARAMETER_MAY_BE_ZERO },                                       \
  { "stale_after", TB_PARAMETER_DURATION, N_ ("Stale after"),                                      \
    N_ ("How long the stream may be silent before overdue readings count as missing."),            \
    .fallback = "'5s'" }
/* clang-format on */

typedef struct TbLive TbLive;

gboolean tb_live_check (const TbSettings *settings, GError **error);

/* Announces the channels that `sensors` names in full. */
TbLive *tb_live_new (TbNode *node, GError **error);
void tb_live_free (TbLive *live);

/* Call one of these for each message, and then tb_live_flush() once for all that came together. */
void tb_live_take (TbLive *live, const TbMessage *message);
void tb_live_skip (TbLive *live, const char *reason);
void tb_live_flush (TbLive *live);

/* Emits all that is held, and stops the timer. */
void tb_live_finish (TbLive *live);
