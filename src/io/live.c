#include "io/live.h"

#include <string.h>

#include "formats/message-time.h"
#include "io/live-rows.h"
#include "io/sender-clock.h"

#define TICK_NS (100 * TB_MILLISECOND_NS)
#define WATERMARKS_PER_STALE_AFTER 10
#define MAX_HELD_CELLS 1000000 /* past this, rows leave before their lateness is up */
#define MAX_BATCH_CELLS 250000
#define MAX_COMPARED_ROWS 256 /* of one time, in search of a repeat or a row to merge with */
#define FUTURE_NS TB_DAY_NS
#define FIRST_WARNINGS 3
#define FIRST_UNTIMED_MESSAGES 2

const char *const tb_live_time_units[] = { "ns", "us", "ms", "s", NULL };

struct TbLive {
  TbNode *node;
  TbClock *clock;
  GSource *timer;
  gint64 lateness_ns, stale_after_ns;
  gboolean ignores_times;

  TbMessageTime time;
  TbSenderClock sender;
  TbLiveColumns *columns;
  GPtrArray *notes;

  /* In time order. The first n_sent have left, and stay while a repeat of them may still come. */
  GPtrArray *rows;
  guint n_sent;
  guint n_due; /* up to here they leave with the next flush */
  gsize n_held_cells;
  TbLiveRow *leap; /* far in the future, and not believed until the next is too */

  gint64 newest_ns;
  gint64 watermark_ns;
  gint64 last_arrival_ns;
  gsize n_messages;
  gsize counts[TB_N_COUNTERS];
};

static gboolean
has_own_times (const TbLive *live)
{
  return live->sender.n_messages > 0;
}

static TbLiveRow *
get_row (const TbLive *live, guint index)
{
  return live->rows->pdata[index];
}

/* Returns whether to warn: of the first few, and then at each power of ten. */
static gboolean
count (TbLive *live, TbCounter counter)
{
  gsize rest = ++live->counts[counter];

  tb_node_count (live->node, counter, 1);
  while (rest % 10 == 0)
    rest /= 10;
  return live->counts[counter] <= FIRST_WARNINGS || rest == 1;
}

static void
skip_message (TbLive *live, gsize number, const char *reason)
{
  if (count (live, TB_COUNTER_SKIPPED))
    tb_node_warn (live->node, _ ("message %zu is skipped (%zu so far): %s"), number,
                  live->counts[TB_COUNTER_SKIPPED], reason);
}

void
tb_live_skip (TbLive *live, const char *reason)
{
  skip_message (live, ++live->n_messages, reason);
}

/* The first place whose time is after @time_ns. */
static guint
find_place (const TbLive *live, gint64 time_ns)
{
  guint low = 0, high = live->rows->len;

  while (low < high) {
    const guint middle = low + (high - low) / 2;
    if (get_row (live, middle)->time_ns <= time_ns)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Consumes @row. Readings that arrive together may be equal without being repeats. */
static void
admit (TbLive *live, TbLiveRow *row, gboolean is_timed)
{
  const guint place = find_place (live, row->time_ns);
  guint partner = place;
  gboolean is_repeat = FALSE;

  for (guint i = place; i-- > 0 && place - i <= MAX_COMPARED_ROWS && !is_repeat &&
                        get_row (live, i)->time_ns == row->time_ns;) {
    const TbOverlap overlap = tb_live_row_compare (get_row (live, i), row);
    is_repeat = is_timed && overlap == TB_OVERLAP_REPEAT;
    if (overlap == TB_OVERLAP_NONE && i >= live->n_sent && partner == i + 1)
      partner = i;
  }

  if (is_repeat || row->time_ns < live->watermark_ns) {
    if (is_repeat && count (live, TB_COUNTER_REPEATED))
      tb_node_warn (live->node, _ ("message %zu repeats another and is left out (%zu so far)"),
                    live->n_messages, live->counts[TB_COUNTER_REPEATED]);
    if (!is_repeat && count (live, TB_COUNTER_LATE))
      tb_node_warn (live->node,
                    _ ("message %zu came too late to be put in order and is left out (%zu so "
                       "far); raise “lateness” to wait longer"),
                    live->n_messages, live->counts[TB_COUNTER_LATE]);
    tb_live_row_free (row);
    return;
  }

  if (row->time_ns < live->newest_ns)
    count (live, TB_COUNTER_REORDERED);
  live->newest_ns = MAX (live->newest_ns, row->time_ns);
  live->n_held_cells += row->n_cells;
  if (partner < place) {
    live->rows->pdata[partner] = tb_live_row_merge (get_row (live, partner), row);
  } else {
    g_ptr_array_insert (live->rows, (int) place, row);
    live->n_due += place < live->n_due;
  }
}

/* Done with every message, so that what is late does not depend on how the reads were cut. */
static void
mark_due (TbLive *live, guint end)
{
  for (; live->n_due < end; live->n_due++)
    live->watermark_ns = MAX (live->watermark_ns, get_row (live, live->n_due)->time_ns);
}

static void
admit_timed (TbLive *live, TbLiveRow *row)
{
  tb_sender_clock_observe (&live->sender, row->time_ns, row->arrival_ns);
  admit (live, row, TRUE);
  if (live->newest_ns != TB_TIME_MIN)
    mark_due (live, find_place (live, live->newest_ns - live->lateness_ns - 1));
}

/* One wrong date far ahead would make every later message late. */
static void
screen_leap (TbLive *live, TbLiveRow *row)
{
  const gboolean is_leap = has_own_times (live) && live->time.has_date &&
                           row->time_ns - row->arrival_ns > FUTURE_NS &&
                           row->time_ns - FUTURE_NS > live->newest_ns;
  g_autoptr (TbLiveRow) leap = g_steal_pointer (&live->leap);

  if (is_leap && !leap) {
    live->leap = row;
    return;
  }
  if (is_leap)
    admit_timed (live, g_steal_pointer (&leap));
  else if (leap)
    skip_message (live, live->n_messages - 1, _ ("its time is far ahead of those around it"));
  admit_timed (live, row);
}

/* Messages without a time, such as a greeting, came before the first that has one. Returns
 * whether the stream can still change to the sender's clock. */
static gboolean
change_to_own_times (TbLive *live, gint64 time_ns)
{
  if (live->watermark_ns != TB_TIME_MIN && (time_ns < live->watermark_ns || !live->time.has_date)) {
    tb_node_warn (live->node,
                  _ ("“%s” is behind the arrival times of the messages before it, which had no "
                     "time, so arrival times stay in use"),
                  live->time.field);
    live->ignores_times = TRUE;
    return FALSE;
  }
  for (guint i = live->n_sent; i < live->rows->len; i++)
    get_row (live, i)->time_ns = MIN (get_row (live, i)->time_ns, time_ns);
  live->newest_ns = MIN (live->newest_ns, time_ns);
  tb_live_columns_set_has_date (live->columns, live->time.has_date);
  return TRUE;
}

static TbLiveRow *
make_row (TbLive *live, const TbMessage *message, gboolean *is_timed, GError **error)
{
  const gint64 now_ns = tb_clock_get_now_ns (live->clock);
  gint64 time_ns = 0;
  int time_field = -1;
  TbLiveRow *row;

  if (!live->ignores_times &&
      !tb_message_time_read (&live->time, message, &time_field, &time_ns, error))
    return NULL;
  if (live->time.assumption)
    g_ptr_array_add (live->notes, g_steal_pointer (&live->time.assumption));
  *is_timed = time_field >= 0 && (has_own_times (live) || change_to_own_times (live, time_ns));

  row = tb_live_columns_make_row (live->columns, message, *is_timed ? time_field : -1, live->notes,
                                  error);
  if (row) {
    row->arrival_ns = now_ns;
    row->time_ns =
        *is_timed ? time_ns
                  : MAX (tb_sender_clock_estimate_ns (&live->sender, now_ns), live->watermark_ns);
  }
  return row;
}

void
tb_live_take (TbLive *live, const TbMessage *message)
{
  g_autoptr (GError) error = NULL;
  gboolean is_timed = FALSE;
  TbLiveRow *row = make_row (live, message, &is_timed, &error);

  live->n_messages++;
  for (guint i = 0; i < live->notes->len; i++)
    tb_node_warn (live->node, "%s", (char *) live->notes->pdata[i]);
  g_ptr_array_set_size (live->notes, 0);

  if (!row) {
    skip_message (live, live->n_messages, error->message);
  } else if (row->n_cells == 0) { /* a heartbeat, which must not hide that the sensors are silent */
    tb_live_row_free (row);
  } else {
    live->last_arrival_ns = row->arrival_ns;
    if (is_timed)
      screen_leap (live, row);
    else
      admit (live, row, FALSE);
  }
}

static void
emit (TbLive *live, guint n_rows, gint64 watermark_ns)
{
  TbBatch *batch = tb_live_columns_make_batch (
      live->columns, n_rows > 0 ? (TbLiveRow **) live->rows->pdata + live->n_sent : NULL, n_rows);

  batch->watermark_ns = watermark_ns;
  for (; n_rows > 0; n_rows--)
    live->n_held_cells -= get_row (live, live->n_sent++)->n_cells;
  tb_node_emit (live->node, batch);
}

static void
emit_due (TbLive *live)
{
  const guint max_rows = MAX_BATCH_CELLS / MAX (tb_live_columns_count (live->columns), 1);
  guint n_forgotten;

  while (live->n_sent < live->n_due) {
    const guint n_rows = MIN (live->n_due - live->n_sent, max_rows);
    emit (live, n_rows, get_row (live, live->n_sent + n_rows - 1)->time_ns);
  }
  n_forgotten = live->n_sent - MIN (live->n_sent, MAX_COMPARED_ROWS);
  for (guint i = 0; i < n_forgotten; i++)
    tb_live_row_free (get_row (live, i));
  g_ptr_array_remove_range (live->rows, 0, n_forgotten);
  live->n_due = live->n_sent -= n_forgotten;
}

void
tb_live_flush (TbLive *live)
{
  /* The first messages wait even without a time, in case those that follow them have one. */
  const gboolean need_not_wait =
      !has_own_times (live) && (live->ignores_times || live->n_messages > FIRST_UNTIMED_MESSAGES);
  const gint64 waited_since_ns = tb_clock_get_now_ns (live->clock) - live->lateness_ns;
  guint end = live->n_due;

  while (end < live->rows->len && (need_not_wait || live->n_held_cells > MAX_HELD_CELLS ||
                                   get_row (live, end)->arrival_ns <= waited_since_ns))
    end++;
  mark_due (live, end);
  emit_due (live);
}

static gboolean
on_tick (gpointer user_data)
{
  TbLive *live = user_data;
  const gint64 now_ns = tb_clock_get_now_ns (live->clock);
  const gint64 patience_ns = MAX (live->stale_after_ns, live->lateness_ns);
  gint64 passed_ns;

  tb_live_flush (live);
  /* Before the first row, there is no telling which clock the stream has. */
  if (live->watermark_ns == TB_TIME_MIN || now_ns - live->last_arrival_ns < patience_ns)
    return G_SOURCE_CONTINUE;
  passed_ns = has_own_times (live)
                  ? tb_sender_clock_get_passed_ns (&live->sender, now_ns, patience_ns)
                  : now_ns;
  if (passed_ns >= live->watermark_ns + MAX (patience_ns / WATERMARKS_PER_STALE_AFTER, 1)) {
    live->watermark_ns = passed_ns;
    emit (live, 0, passed_ns);
  }
  return G_SOURCE_CONTINUE;
}

static void
stop_timer (TbLive *live)
{
  if (live->timer)
    g_source_destroy (live->timer);
  g_clear_pointer (&live->timer, g_source_unref);
}

void
tb_live_finish (TbLive *live)
{
  stop_timer (live);
  if (live->leap)
    admit_timed (live, g_steal_pointer (&live->leap));
  mark_due (live, live->rows->len);
  emit_due (live);
}

static gboolean
read_zone (const TbSettings *settings, GTimeZone **zone, GError **error)
{
  g_autofree char *name = tb_settings_dup_text (settings, "timezone");

  *zone = name ? tb_zone_new (name, error) : NULL;
  return !name || *zone;
}

gboolean
tb_live_check (const TbSettings *settings, GError **error)
{
  g_autoptr (GTimeZone) zone = NULL;

  return read_zone (settings, &zone, error);
}

static void
declare_sensors (TbLive *live, const TbSettings *settings)
{
  g_autoptr (GVariant) sensors = tb_settings_dup_value (settings, "sensors");

  for (gsize i = 0; sensors && i < g_variant_n_children (sensors); i++) {
    g_autofree char *name = NULL;
    g_variant_get_child (sensors, i, "{sv}", &name, NULL);
    if (!strpbrk (name, "*?"))
      tb_live_columns_declare (live->columns, name);
  }
  if (tb_live_columns_count (live->columns) > 0)
    emit (live, 0, TB_TIME_MIN);
}

TbLive *
tb_live_new (TbNode *node, GError **error)
{
  static const gint64 units_ns[] = { 0, 1, 1000, TB_MILLISECOND_NS, TB_SECOND_NS };
  const TbSettings *settings = tb_node_get_settings (node);
  GTimeZone *zone;
  TbLive *live;

  if (!read_zone (settings, &zone, error))
    return NULL;
  live = g_new0 (TbLive, 1);
  live->node = node;
  live->clock = tb_node_get_clock (node);
  live->lateness_ns = tb_settings_get_duration_ns (settings, "lateness");
  live->stale_after_ns = tb_settings_get_duration_ns (settings, "stale_after");
  live->time.zone = zone;
  live->time.field = tb_settings_dup_text (settings, "time_field");
  live->time.unit_ns = units_ns[1 + tb_settings_get_choice (settings, "time_unit")];
  live->ignores_times = g_strcmp0 (live->time.field, "none") == 0;
  live->columns = tb_live_columns_new (zone);
  live->notes = g_ptr_array_new_with_free_func (g_free);
  live->rows = g_ptr_array_new ();
  live->newest_ns = live->watermark_ns = TB_TIME_MIN;

  /* After a busy spell, the messages that wait to be read come before any talk of silence. */
  live->timer = tb_clock_new_timer (live->clock, TICK_NS, on_tick, live);
  g_source_set_priority (live->timer, G_PRIORITY_DEFAULT_IDLE);
  declare_sensors (live, settings);
  return live;
}

void
tb_live_free (TbLive *live)
{
  stop_timer (live);
  g_ptr_array_set_free_func (live->rows, (GDestroyNotify) tb_live_row_free);
  g_ptr_array_unref (live->rows);
  g_clear_pointer (&live->leap, tb_live_row_free);
  g_ptr_array_unref (live->notes);
  tb_live_columns_free (live->columns);
  tb_message_time_clear (&live->time);
  g_free (live);
}
