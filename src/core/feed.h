/* A source and the batches that it has emitted. A live feed outlives a run, so that an edit
 * reconnects nothing and the next run can repeat its history. Engine thread only. */
#pragma once

#include "core/engine.h"
#include "core/node.h"

typedef struct TbFeed TbFeed;

/* @wake is called when there is something new to take. */
TbFeed *tb_feed_new (const TbGraphNode *spec, const char *folder, const TbEngineOptions *options,
                     GCancellable *cancellable, GSourceFunc wake, gpointer user_data);
void tb_feed_free (TbFeed *feed);

/* Whether a run with the source @spec can use this feed as it is. */
gboolean tb_feed_can_serve (const TbFeed *feed, const TbGraphNode *spec);
/* Starts again from the oldest batch and warning that are kept. */
void tb_feed_rewind (TbFeed *feed);

TbNode *tb_feed_get_node (const TbFeed *feed);
/* The next batch, or NULL for none just now. A recording is read for it. */
TbBatch *tb_feed_take (TbFeed *feed, guint max_rows);
/* The next warning, lent; or NULL. */
const char *tb_feed_next_warning (TbFeed *feed);
gboolean tb_feed_is_exhausted (const TbFeed *feed);
/* Rows that this run lacks because the history is bounded. */
guint64 tb_feed_count_dropped (const TbFeed *feed);
