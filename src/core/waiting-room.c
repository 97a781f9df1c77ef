#include "core/waiting-room.h"

typedef struct {
  TbPool *pool;
  GArray *windows; /* TbWindow: closed, and not wholly released before the last pass */
  guint cursor;
  guint n_dimensions;
} Track;

struct TbWaitingRoom {
  TbPropagation propagation;
  TbBatch *held;
  GPtrArray *tracks;
  guint64 first_released_row; /* of the batch last returned */
  guint64 first_held_row;
};

static void
window_clear (gpointer data)
{
  g_free ((gpointer) ((TbWindow *) data)->dimensions);
}

static void
keep_window (const TbWindow *window, gpointer user_data)
{
  Track *track = user_data;
  TbWindow kept = *window;

  kept.dimensions = g_memdup2 (window->dimensions, track->n_dimensions * sizeof (double));
  g_array_append_val (track->windows, kept);
}

static void
track_free (gpointer data)
{
  Track *track = data;

  tb_pool_free (track->pool);
  g_array_unref (track->windows);
  g_free (track);
}

static void
add_track (TbWaitingRoom *room, const TbChannelInfo *info, guint64 n_rows_passed)
{
  Track *track = g_new0 (Track, 1);

  track->pool = tb_pool_new (room->propagation, keep_window, track);
  track->windows = g_array_new (FALSE, FALSE, sizeof (TbWindow));
  track->n_dimensions = info->dimensions->len;
  g_array_set_clear_func (track->windows, window_clear);
  tb_pool_skip (track->pool, n_rows_passed);
  g_ptr_array_add (room->tracks, track);
}

TbWaitingRoom *
tb_waiting_room_new (TbPropagation propagation)
{
  TbWaitingRoom *room = g_new0 (TbWaitingRoom, 1);

  room->propagation = propagation;
  room->tracks = g_ptr_array_new_with_free_func (track_free);
  return room;
}

void
tb_waiting_room_free (TbWaitingRoom *room)
{
  if (!room)
    return;
  tb_batch_free (room->held);
  g_ptr_array_unref (room->tracks);
  g_free (room);
}

static void
forget_released_windows (Track *track, guint64 first_held_row)
{
  guint count = 0;

  while (count < track->windows->len &&
         g_array_index (track->windows, TbWindow, count).end_row <= first_held_row)
    count++;
  if (count > 0)
    g_array_remove_range (track->windows, 0, count);
  track->cursor = 0;
}

TbBatch *
tb_waiting_room_pass (TbWaitingRoom *room, const TbBatch *batch)
{
  guint64 end_row;

  if (!room->held && !batch)
    return NULL;
  if (!room->held)
    room->held = tb_batch_new (batch->schema);
  if (batch) {
    for (guint i = room->tracks->len; i < tb_batch_count_channels (batch); i++)
      add_track (room, batch->channels[i].info,
                 room->first_held_row + tb_batch_count_rows (room->held));
    tb_batch_extend (room->held, batch);
  }

  end_row = room->first_held_row + tb_batch_count_rows (room->held);
  for (guint i = 0; i < room->tracks->len; i++) {
    Track *track = room->tracks->pdata[i];
    TbWindow open;

    forget_released_windows (track, room->first_held_row);
    if (batch)
      tb_pool_push (track->pool, batch, i);
    else
      tb_pool_flush (track->pool);
    if (tb_pool_peek (track->pool, &open))
      end_row = MIN (end_row, open.first_row);
  }

  room->first_released_row = room->first_held_row;
  room->first_held_row = end_row;
  return tb_batch_take_front (room->held, (guint) (end_row - room->first_released_row));
}

const TbWindow *
tb_waiting_room_get_window (TbWaitingRoom *room, guint channel, guint row)
{
  Track *track = room->tracks->pdata[channel];

  for (; track->cursor < track->windows->len; track->cursor++) {
    const TbWindow *window = &g_array_index (track->windows, TbWindow, track->cursor);
    if (window->end_row > room->first_released_row + row)
      return window;
  }
  g_return_val_if_reached (NULL);
}
