/* What a window shows: a graph, its results, the playhead and the choice of plots. Every edit goes
 * through here; views only ask. It belongs to the thread that made it, which never waits for the
 * engine.
 *
 * Signals:
 *   graph-changed     an edit, an undo or a save
 *   results-changed   new rows, a new run's results, or a new status
 *   channels-changed  the list of channels
 *   plots-changed     which channels are plotted, or which is selected
 *   replay-changed    the playhead, the speed, or playing and pausing
 *   message           (const char *text, gboolean is_error), once for each new text but routine
 * ones */
#pragma once

#include "document/channels.h"
#include "document/replay.h"
#include "document/runner.h"

#define TB_FIRST_PLOTS 3

#define TB_TYPE_DOCUMENT (tb_document_get_type ())
G_DECLARE_FINAL_TYPE (TbDocument, tb_document, TB, DOCUMENT, GObject)

/* Starts to run a copy of @graph. @clock is borrowed; NULL is the system's. */
TbDocument *tb_document_new (const TbGraph *graph, TbClock *clock, GError **error);

const TbGraph *tb_document_get_graph (TbDocument *self);

/* Runs a copy of @graph in place of the current one, unless it is wrong. Edits under one @gesture,
 * such as a slider's name, are one step to undo until tb_document_end_gesture(); NULL is a step of
 * its own. */
gboolean tb_document_apply (TbDocument *self, const TbGraph *graph, const char *gesture,
                            GError **error);
void tb_document_end_gesture (TbDocument *self);
gboolean tb_document_can_undo (TbDocument *self);
gboolean tb_document_can_redo (TbDocument *self);
void tb_document_undo (TbDocument *self);
void tb_document_redo (TbDocument *self);

gboolean tb_document_is_modified (TbDocument *self);
/* Saves the graph, with the plots and the speed as its view. */
gboolean tb_document_save (TbDocument *self, const char *path, GError **error);

/* Lent until the main loop next runs. They may be those of an earlier graph. */
TbResults *tb_document_get_results (TbDocument *self);
gboolean tb_document_has_current_results (TbDocument *self);
const TbRunStatus *tb_document_get_status (TbDocument *self);

/* Both are arrays of TbChannelId. Until the user or the view chooses plots, the document does. */
const GArray *tb_document_get_channels (TbDocument *self);
const GArray *tb_document_get_plots (TbDocument *self);
void tb_document_set_plotted (TbDocument *self, TbChannelId id, gboolean is_plotted);
/* The channel to tune; its strings are NULL while there is none. */
TbChannelId tb_document_get_selected (TbDocument *self);
void tb_document_select (TbDocument *self, TbChannelId id);

/* As in replay.h. */
const TbReplay *tb_document_get_replay (TbDocument *self);
void tb_document_set_playing (TbDocument *self, gboolean is_playing);
void tb_document_set_speed (TbDocument *self, double speed);
void tb_document_seek (TbDocument *self, gint64 time_ns);
