/* The low-pass in front of a downsampling, for one channel. It is worked out at the grid points
 * only, so a reading costs the same whatever the factor. */
#pragma once

#include "core/operator.h"

#define TB_ANTI_ALIAS_PARAMETER                                                                     \
  {                                                                                                 \
    "anti_alias", TB_PARAMETER_BOOLEAN, N_ ("Anti-alias filter"),                                   \
        N_ ("Where a channel’s interval is at least doubled, first removes the frequencies that " \
            "the new one cannot hold."),                                                            \
        .fallback = "true"                                                                          \
  }

typedef struct TbAntiAlias TbAntiAlias;

/* Whether going to @interval_ns calls for one. */
gboolean tb_anti_alias_is_needed (const TbChannelInfo *input, gint64 interval_ns);

TbAntiAlias *tb_anti_alias_new (const TbChannelInfo *input, gint64 interval_ns,
                                const TbQuality *quality);
void tb_anti_alias_free (TbAntiAlias *filter);

/* Before the first rows, and whenever the input's interval changes. */
void tb_anti_alias_describe (TbAntiAlias *filter, const TbChannelInfo *input, TbLength max_gap);
void tb_anti_alias_push (TbAntiAlias *filter, const TbBatch *batch, guint channel, guint first,
                         guint end);
/* Waits for no further reading. */
void tb_anti_alias_give_up (TbAntiAlias *filter);

/* Takes from the front of @unfiltered the cells whose readings have all come, and lends the
 * finished cells; the caller drops those that it has taken. @time has the grid points of the
 * finished cells and then of the others, and @next_ns is the one after those. */
TbChannel *tb_anti_alias_finish_cells (TbAntiAlias *filter, TbChannel *unfiltered,
                                       const TbColumn *time, gint64 next_ns);
