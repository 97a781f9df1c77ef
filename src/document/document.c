#include "document/document.h"

#include <string.h>

#include "document/save.h"
#include "document/undo-stack.h"
#include "document/view-key.h"

#define FRAME_PERIOD_NS (33 * TB_MILLISECOND_NS)
#define MAX_ANNOUNCED (4 * TB_MAX_MESSAGES)

enum {
  GRAPH_CHANGED,
  RESULTS_CHANGED,
  CHANNELS_CHANGED,
  PLOTS_CHANGED,
  REPLAY_CHANGED,
  MESSAGE,
  N_SIGNALS,
};

static guint signals[N_SIGNALS];

struct _TbDocument {
  GObject parent_instance;

  TbClock *own_clock;
  TbUndoStack *versions;
  TbRunner *runner;
  GHashTable *announced; /* the texts of messages */

  GArray *channels;
  GArray *wanted; /* the plots asked for, which may not exist yet; NULL leaves the choice here */
  GArray *plots;
  TbChannelId selected;
  gboolean has_chosen_selection; /* until then it is the first plot, which may still change */

  TbReplay replay;
  gboolean has_chosen_speed;
  GSource *timer;
};

G_DEFINE_FINAL_TYPE (TbDocument, tb_document, G_TYPE_OBJECT)

static void announce_replay (TbDocument *self);

static gboolean
on_frame (gpointer user_data)
{
  TbDocument *self = user_data;

  tb_replay_tick (&self->replay);
  announce_replay (self);
  return G_SOURCE_CONTINUE;
}

static void
stop_timer (TbDocument *self)
{
  if (self->timer)
    g_source_destroy (self->timer);
  g_clear_pointer (&self->timer, g_source_unref);
}

/* A stream that is followed moves by its rows, and needs no timer. */
static void
announce_replay (TbDocument *self)
{
  if (!self->replay.is_playing || self->replay.is_at_end)
    stop_timer (self);
  else if (!self->timer)
    self->timer = tb_clock_new_timer (self->replay.clock, FRAME_PERIOD_NS, on_frame, self);
  g_signal_emit (self, signals[REPLAY_CHANGED], 0);
}

/* Consumes @ids, and returns whether they differ. */
static gboolean
replace_ids (GArray **field, GArray *ids)
{
  g_autoptr (GArray) previous = *field;

  *field = ids;
  return previous->len != ids->len ||
         (ids->len > 0 && memcmp (previous->data, ids->data, ids->len * sizeof (TbChannelId)) != 0);
}

static GArray *
new_ids (void)
{
  return g_array_new (FALSE, FALSE, sizeof (TbChannelId));
}

static gboolean
update_channels (TbDocument *self)
{
  g_autoptr (GPtrArray) all = tb_results_dup_series (tb_document_get_results (self), NULL);
  GArray *ids = new_ids ();

  for (guint i = 0; i < all->len; i++) {
    const TbChannelId id = tb_channel_id_of (all->pdata[i]);
    g_array_append_val (ids, id);
  }
  return replace_ids (&self->channels, ids);
}

static GArray *
dup_plots (TbDocument *self)
{
  const TbResults *results = tb_document_get_results (self);
  g_autoptr (GArray) ids = new_ids ();

  for (guint i = 0; self->wanted && i < self->wanted->len; i++) {
    const TbSeries *series =
        tb_results_find_series (results, g_array_index (self->wanted, TbChannelId, i));
    const TbChannelId id = series ? tb_channel_id_of (series) : (TbChannelId){ 0 };
    if (series && tb_channel_ids_find (ids, id) < 0)
      g_array_append_val (ids, id);
  }
  /* A view that names only what is not there must not leave the window empty. */
  if (!self->wanted || (self->wanted->len > 0 && ids->len == 0))
    return tb_results_choose_channels (results, NULL, TB_FIRST_PLOTS);
  return g_steal_pointer (&ids);
}

static gboolean
update_plots (TbDocument *self)
{
  const TbChannelId previous = self->selected;
  const gboolean has_changed = replace_ids (&self->plots, dup_plots (self));

  if (!self->has_chosen_selection || tb_channel_ids_find (self->channels, self->selected) < 0)
    self->selected =
        self->plots->len > 0 ? g_array_index (self->plots, TbChannelId, 0) : (TbChannelId){ 0 };
  return has_changed || !tb_channel_id_equal (previous, self->selected);
}

/* From here on the plots and the selection change only when the user says so. */
static void
fix_plots (TbDocument *self)
{
  g_clear_pointer (&self->wanted, g_array_unref);
  self->wanted = g_array_copy (self->plots);
  self->has_chosen_selection = TRUE;
}

static void
announce_messages (TbDocument *self)
{
  g_autoptr (GArray) messages = tb_results_dup_messages (tb_document_get_results (self));

  for (guint i = 0; i < messages->len; i++) {
    const TbMessage *message = &g_array_index (messages, TbMessage, i);
    if (!message->is_routine &&
        (message->is_error || g_hash_table_size (self->announced) < MAX_ANNOUNCED) &&
        g_hash_table_add (self->announced, g_strdup (message->text)))
      g_signal_emit (self, signals[MESSAGE], 0, message->text, message->is_error);
  }
}

static void
on_results_changed (gpointer user_data)
{
  g_autoptr (TbDocument) self = g_object_ref (user_data);
  const gboolean has_finished = tb_document_get_status (self)->has_finished;
  const TbExtent extent =
      tb_history_get_extent (tb_results_get_history (tb_document_get_results (self)));
  const gboolean has_new_channels = update_channels (self);
  const gboolean has_new_plots = update_plots (self);

  tb_replay_set_extent (&self->replay, extent, !has_finished);
  if (!self->has_chosen_speed && (has_finished || extent.is_live))
    tb_replay_set_speed (&self->replay, tb_replay_suggest_speed (extent));

  if (has_new_channels)
    g_signal_emit (self, signals[CHANNELS_CHANGED], 0);
  if (has_new_plots)
    g_signal_emit (self, signals[PLOTS_CHANGED], 0);
  announce_replay (self);
  g_signal_emit (self, signals[RESULTS_CHANGED], 0);
  announce_messages (self);
}

static void
tb_document_finalize (GObject *object)
{
  TbDocument *self = TB_DOCUMENT (object);

  stop_timer (self);
  g_clear_pointer (&self->runner, tb_runner_free);
  g_clear_pointer (&self->own_clock, tb_clock_free);
  g_clear_pointer (&self->versions, tb_undo_stack_free);
  g_clear_pointer (&self->wanted, g_array_unref);
  g_hash_table_unref (self->announced);
  g_array_unref (self->channels);
  g_array_unref (self->plots);
  G_OBJECT_CLASS (tb_document_parent_class)->finalize (object);
}

static void
tb_document_class_init (TbDocumentClass *klass)
{
  static const char *const names[] = {
    [GRAPH_CHANGED] = "graph-changed",       [RESULTS_CHANGED] = "results-changed",
    [CHANNELS_CHANGED] = "channels-changed", [PLOTS_CHANGED] = "plots-changed",
    [REPLAY_CHANGED] = "replay-changed",
  };

  G_OBJECT_CLASS (klass)->finalize = tb_document_finalize;
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    signals[i] = g_signal_new (names[i], TB_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);
  signals[MESSAGE] = g_signal_new ("message", TB_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_BOOLEAN);
}

static void
tb_document_init (TbDocument *self)
{
  self->announced = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->channels = new_ids ();
  self->plots = new_ids ();
}

TbDocument *
tb_document_new (const TbGraph *graph, TbClock *clock, GError **error)
{
  g_autoptr (TbDocument) self = g_object_new (TB_TYPE_DOCUMENT, NULL);
  g_autoptr (GArray) plots = tb_view_dup_plots (graph->view);

  if (!clock)
    clock = self->own_clock = tb_clock_new_system ();
  tb_replay_init (&self->replay, clock);
  if (tb_view_get_speed (graph->view) > 0)
    tb_document_set_speed (self, tb_view_get_speed (graph->view));
  if (plots->len > 0)
    self->wanted = g_steal_pointer (&plots);
  self->versions = tb_undo_stack_new (tb_graph_dup (graph));
  self->runner = tb_runner_new (clock, TB_DEFAULT_HISTORY_BYTES, on_results_changed, self);
  return tb_runner_run (self->runner, graph, error) ? g_steal_pointer (&self) : NULL;
}

const TbGraph *
tb_document_get_graph (TbDocument *self)
{
  return tb_undo_stack_peek (self->versions, 0);
}

gboolean
tb_document_apply (TbDocument *self, const TbGraph *graph, const char *gesture, GError **error)
{
  if (!tb_runner_run (self->runner, graph, error))
    return FALSE;
  if (!self->wanted && self->plots->len > 0)
    fix_plots (self);
  tb_undo_stack_push (self->versions, tb_graph_dup (graph), gesture);
  g_signal_emit (self, signals[GRAPH_CHANGED], 0);
  return TRUE;
}

void
tb_document_end_gesture (TbDocument *self)
{
  tb_undo_stack_end_gesture (self->versions);
}

gboolean
tb_document_can_undo (TbDocument *self)
{
  return tb_undo_stack_peek (self->versions, -1) != NULL;
}

gboolean
tb_document_can_redo (TbDocument *self)
{
  return tb_undo_stack_peek (self->versions, 1) != NULL;
}

static void
step (TbDocument *self, int offset)
{
  const TbGraph *graph = tb_undo_stack_peek (self->versions, offset);
  g_autoptr (GError) error = NULL;

  if (!graph)
    return;
  if (!tb_runner_run (self->runner, graph, &error)) {
    g_signal_emit (self, signals[MESSAGE], 0, error->message, TRUE);
    return;
  }
  tb_undo_stack_move (self->versions, offset);
  g_signal_emit (self, signals[GRAPH_CHANGED], 0);
}

void
tb_document_undo (TbDocument *self)
{
  step (self, -1);
}

void
tb_document_redo (TbDocument *self)
{
  step (self, 1);
}

gboolean
tb_document_is_modified (TbDocument *self)
{
  return tb_undo_stack_is_modified (self->versions);
}

gboolean
tb_document_save (TbDocument *self, const char *path, GError **error)
{
  const TbGraph *graph = tb_document_get_graph (self);
  g_autoptr (GVariant) view =
      tb_view_dup_with (graph->view, self->wanted ? self->wanted : self->plots, self->replay.speed);

  if (!tb_save_graph (graph, view, path, error))
    return FALSE;
  tb_undo_stack_mark_saved (self->versions);
  g_signal_emit (self, signals[GRAPH_CHANGED], 0);
  return TRUE;
}

TbResults *
tb_document_get_results (TbDocument *self)
{
  return tb_runner_get_results (self->runner);
}

gboolean
tb_document_has_current_results (TbDocument *self)
{
  return tb_runner_is_current (self->runner);
}

const TbRunStatus *
tb_document_get_status (TbDocument *self)
{
  return tb_runner_get_status (self->runner);
}

const GArray *
tb_document_get_channels (TbDocument *self)
{
  return self->channels;
}

const GArray *
tb_document_get_plots (TbDocument *self)
{
  return self->plots;
}

void
tb_document_set_plotted (TbDocument *self, TbChannelId id, gboolean is_plotted)
{
  const int index = tb_channel_ids_find (self->plots, id);

  if (is_plotted == (index >= 0))
    return;
  fix_plots (self);
  if (is_plotted)
    g_array_append_val (self->wanted, id);
  else
    g_array_remove_index (self->wanted, index);
  update_plots (self);
  g_signal_emit (self, signals[PLOTS_CHANGED], 0);
}

TbChannelId
tb_document_get_selected (TbDocument *self)
{
  return self->selected;
}

void
tb_document_select (TbDocument *self, TbChannelId id)
{
  self->has_chosen_selection = TRUE;
  if (tb_channel_id_equal (id, self->selected) || tb_channel_ids_find (self->channels, id) < 0)
    return;
  self->selected = id;
  tb_document_end_gesture (self);
  g_signal_emit (self, signals[PLOTS_CHANGED], 0);
}

const TbReplay *
tb_document_get_replay (TbDocument *self)
{
  return &self->replay;
}

void
tb_document_set_playing (TbDocument *self, gboolean is_playing)
{
  if (is_playing)
    tb_replay_play (&self->replay);
  else
    tb_replay_pause (&self->replay);
  announce_replay (self);
}

void
tb_document_set_speed (TbDocument *self, double speed)
{
  self->has_chosen_speed = TRUE;
  tb_replay_set_speed (&self->replay, speed);
  announce_replay (self);
}

void
tb_document_seek (TbDocument *self, gint64 time_ns)
{
  tb_replay_seek (&self->replay, time_ns);
  announce_replay (self);
}
