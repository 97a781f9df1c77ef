#include "ops/grouper.h"

#include <glib/gi18n.h>

#include "ops/spans.h"

/* More empty spans in a row than this become one missing row that counts the others as absent. */
#define MAX_EMPTY_SPANS 1024

typedef struct {
  guint index; /* in the input */
  gint64 interval_ns;
  TbAccumulator *accumulator;
  gint64 first_due_ns; /* TB_TIME_MAX before it */
} Track;

/* A text is passed on where it is the same throughout a group. */
typedef struct {
  TbColumn latest;
  gint64 last_other; /* the time, or the number, of the last row with another text */
} Text;

struct TbGrouper {
  TbSummary summary;
  TbSpans spans;
  gboolean counts_rows, is_sliding, is_live;
  GArray *tracks, *texts;
  gint64 row_interval_ns;

  gint64 n_rows; /* so far */
  gint64 first_ns, last_ns, last_end_ns;

  /* The oldest open group, and where it starts and ends: in rows, or in time. */
  gint64 number, start, end;
  TbColumn start_times; /* of the open groups of rows */
};

static void
track_clear (gpointer data)
{
  tb_accumulator_free (((Track *) data)->accumulator);
}

static void
text_clear (gpointer data)
{
  tb_column_clear (&((Text *) data)->latest);
}

static void
open_group (TbGrouper *grouper, gint64 number)
{
  grouper->number = number;
  grouper->start = grouper->counts_rows ? number * grouper->spans.step.count
                                        : tb_spans_get_start_ns (&grouper->spans, number);
  grouper->end = grouper->counts_rows ? grouper->start + grouper->spans.length.count
                                      : tb_spans_get_end_ns (&grouper->spans, number);
}

TbGrouper *
tb_grouper_new (const TbSummary *summary, TbLength length, TbLength step)
{
  TbGrouper *grouper = g_new0 (TbGrouper, 1);

  grouper->summary = *summary;
  grouper->spans = (TbSpans){ length, step, NULL };
  grouper->counts_rows = length.unit == TB_LENGTH_ROWS;
  grouper->is_sliding = summary->overlap > 1;
  grouper->tracks = g_array_new (FALSE, FALSE, sizeof (Track));
  grouper->texts = g_array_new (FALSE, FALSE, sizeof (Text));
  g_array_set_clear_func (grouper->tracks, track_clear);
  g_array_set_clear_func (grouper->texts, text_clear);
  if (grouper->counts_rows)
    open_group (grouper, 0);
  return grouper;
}

void
tb_grouper_free (TbGrouper *grouper)
{
  if (!grouper)
    return;
  g_array_unref (grouper->tracks);
  g_array_unref (grouper->texts);
  g_clear_pointer (&grouper->spans.zone, g_time_zone_unref);
  tb_column_clear (&grouper->start_times);
  g_free (grouper);
}

static Track *
get_track (const TbGrouper *grouper, guint index)
{
  return &g_array_index (grouper->tracks, Track, index);
}

/* Where the last row lies, in the terms of the groups. */
static gint64
get_last_place (const TbGrouper *grouper)
{
  if (grouper->n_rows == 0)
    return G_MININT64;
  return grouper->counts_rows ? grouper->n_rows - 1 : grouper->last_ns;
}

void
tb_grouper_configure (TbGrouper *grouper, const TbSchema *input, const TbSchema *output,
                      const GArray *channels)
{
  if (input->zone && !grouper->spans.zone)
    grouper->spans.zone = g_time_zone_ref (input->zone);
  grouper->is_live = input->is_live;
  grouper->row_interval_ns = 0;

  for (guint i = 0; i < channels->len; i++) {
    const guint index = g_array_index (channels, guint, i);
    const TbChannelInfo *info = tb_schema_get_channel (input, index);

    if (i == grouper->tracks->len) {
      TbAccumulator *accumulator = tb_accumulator_new (info, grouper->summary.quality->propagation,
                                                       tb_summary_needs_rows (&grouper->summary));
      g_array_append_vals (grouper->tracks, &(Track){ index, 0, accumulator, TB_TIME_MAX }, 1);
    }
    get_track (grouper, i)->interval_ns = info->interval_ns;
    if (info->interval_ns > 0 &&
        (grouper->row_interval_ns == 0 || info->interval_ns < grouper->row_interval_ns))
      grouper->row_interval_ns = info->interval_ns;
  }
  while (grouper->texts->len < output->texts->len)
    g_array_append_vals (grouper->texts,
                         &(Text){ { .is_text = TRUE, .length = 1 }, get_last_place (grouper) }, 1);
}

static void
follow_text (const TbGrouper *grouper, Text *text, const TbBatch *batch, const TbColumn *column,
             guint first, guint end)
{
  guint row = end - 1;

  while (row > first &&
         g_strcmp0 (tb_column_text (column, row - 1), tb_column_text (column, row)) == 0)
    row--;
  if (row > first)
    text->last_other =
        grouper->counts_rows ? grouper->n_rows + (row - 1 - first) : tb_batch_time (batch, row - 1);
  else if (g_strcmp0 (tb_column_text (&text->latest, 0), tb_column_text (column, row)) != 0)
    text->last_other = get_last_place (grouper);
  tb_column_set_constant (&text->latest, tb_column_get (column, row), 1);
}

/* Rows between two groups only pass; the others are @grouped. */
static void
take_rows (TbGrouper *grouper, const TbBatch *batch, guint first, guint end, gboolean grouped)
{
  for (guint i = 0; i < grouper->tracks->len; i++) {
    Track *track = get_track (grouper, i);
    const TbChannel *channel = &batch->channels[track->index];

    for (guint row = first; track->first_due_ns == TB_TIME_MAX && row < end; row++)
      if (tb_channel_cell (channel, row) != TB_CELL_NOT_DUE)
        track->first_due_ns = tb_batch_time (batch, row);
    if (grouped)
      tb_accumulator_add (track->accumulator, channel, &batch->time, first, end - first);
  }
  for (guint i = 0; i < grouper->texts->len; i++)
    follow_text (grouper, &g_array_index (grouper->texts, Text, i), batch, &batch->texts[i], first,
                 end);

  grouper->n_rows += end - first;
  grouper->last_ns = tb_batch_time (batch, end - 1);
  grouper->last_end_ns = batch->schema->has_end
                             ? tb_batch_time_end (batch, end - 1)
                             : grouper->last_ns + MAX (1, grouper->row_interval_ns);
}

static void
emit_row (const TbGrouper *grouper, gint64 start_ns, gint64 end_ns, TbBatch *output)
{
  tb_column_push (&output->time, TB_WHOLE (start_ns));
  tb_column_push (&output->duration, TB_WHOLE (end_ns - start_ns));
  tb_column_push (&output->selection, TB_WHOLE (TB_ROW_KEPT));
  for (guint i = 0; i < grouper->texts->len; i++) {
    const Text *text = &g_array_index (grouper->texts, Text, i);
    const gboolean is_uniform =
        text->last_other < grouper->start && get_last_place (grouper) >= grouper->start;
    tb_column_push (&output->texts[i],
                    is_uniform ? tb_column_get (&text->latest, 0) : TB_TEXT (NULL));
  }
}

static void
move_to_group (TbGrouper *grouper, gint64 number)
{
  open_group (grouper, number);
  for (guint i = 0; i < grouper->tracks->len; i++) {
    TbAccumulator *accumulator = get_track (grouper, i)->accumulator;

    if (!grouper->is_sliding)
      tb_accumulator_remove_all (accumulator);
    else if (grouper->counts_rows)
      tb_accumulator_remove (accumulator, (guint) MAX (0, tb_accumulator_count_rows (accumulator) -
                                                              (grouper->n_rows - grouper->start)));
    else
      tb_accumulator_remove_before (accumulator, grouper->start);
  }
}

static void
close_group_of_rows (TbGrouper *grouper, TbBatch *output)
{
  TbGroup group = {
    .start_ns = tb_column_whole (&grouper->start_times, 0),
    .end_ns = grouper->last_end_ns,
    .share_of_length =
        (double) (grouper->n_rows - grouper->start) / (double) grouper->spans.length.count,
  };

  for (guint i = 0; i < grouper->tracks->len; i++) {
    const Track *track = get_track (grouper, i);

    /* Readings absent before its first row lower the completeness of the group that follows them.
     */
    group.interval_ns = track->interval_ns;
    group.n_before = (double) tb_accumulator_get_statistics (track->accumulator).sums->first_absent;
    tb_summary_emit (&grouper->summary, track->accumulator, &group, &output->channels[i]);
  }
  emit_row (grouper, group.start_ns, group.end_ns, output);
  tb_column_drop_front (&grouper->start_times, 1);
  move_to_group (grouper, grouper->number + 1);
}

static void
push_by_rows (TbGrouper *grouper, const TbBatch *batch, TbBatch *output)
{
  const guint n_rows = tb_batch_count_rows (batch);
  const gint64 step = grouper->spans.step.count;

  for (guint first = 0, end; first < n_rows; first = end) {
    const gboolean grouped = grouper->n_rows >= grouper->start;
    const gint64 until =
        MIN (grouped ? grouper->end : grouper->start, (grouper->n_rows / step + 1) * step);

    end = first + (guint) MIN (until - grouper->n_rows, n_rows - first);
    if (grouper->n_rows % step == 0)
      tb_column_push (&grouper->start_times, TB_WHOLE (tb_batch_time (batch, first)));
    take_rows (grouper, batch, first, end, grouped);
    if (grouper->n_rows == grouper->end)
      close_group_of_rows (grouper, output);
  }
}

/* How many readings of the span were lost before its first cell and after its last. A cell's own
 * count of absent readings, where it is at hand, keeps jitter from looking like a loss. */
static void
count_lost_at_edges (const Track *track, const TbBatch *next, guint next_row, TbGroup *group)
{
  const TbSums *sums = tb_accumulator_get_statistics (track->accumulator).sums;
  const gint64 interval_ns = track->interval_ns;
  const gboolean is_next_known =
      next && tb_channel_cell (&next->channels[track->index], next_row) != TB_CELL_NOT_DUE;
  gint64 before, after;

  group->is_expected = interval_ns > 0 && interval_ns <= group->end_ns - group->start_ns &&
                       track->first_due_ns < group->end_ns;
  if (interval_ns == 0 || sums->n_due == 0)
    return;

  before = (sums->first_ns - group->start_ns) / interval_ns;
  if (sums->first_ns != track->first_due_ns)
    before = MIN (before, sums->first_absent);
  after = MAX (0, group->end_ns - 1 - sums->last_ns - (is_next_known ? 0 : interval_ns / 4)) /
          interval_ns;
  if (is_next_known)
    after = MIN (after, tb_channel_whole (&next->channels[track->index], TB_LANE_ABSENT, next_row));
  group->n_before = (double) before;
  group->n_after = (double) after;
}

/* @next has the row that closes it, if a row does. @n_absent spans before it get no row. */
static void
close_span (TbGrouper *grouper, const TbBatch *next, guint next_row, gint64 n_absent,
            TbBatch *output)
{
  const guint row = tb_batch_count_rows (output);
  const gboolean is_full = grouper->start > grouper->first_ns - MAX (1, grouper->row_interval_ns);
  const gboolean is_void =
      get_last_place (grouper) < grouper->start && grouper->row_interval_ns == 0;
  const gboolean is_too_short = get_last_place (grouper) < grouper->start &&
                                grouper->row_interval_ns > grouper->end - grouper->start;

  if ((is_full || !grouper->is_sliding) && !is_void && !is_too_short) {
    for (guint i = 0; i < grouper->tracks->len; i++) {
      const Track *track = get_track (grouper, i);
      TbGroup group = { grouper->start, grouper->end, track->interval_ns, .share_of_length = 1 };

      count_lost_at_edges (track, next, next_row, &group);
      tb_summary_emit (&grouper->summary, track->accumulator, &group, &output->channels[i]);
      if (group.is_expected)
        tb_channel_put_whole (&output->channels[i], TB_LANE_ABSENT, row, n_absent);
    }
    emit_row (grouper, grouper->start, grouper->end, output);
  }
  move_to_group (grouper, grouper->number + 1);
}

static void
close_spans_until (TbGrouper *grouper, gint64 time_ns, const TbBatch *next, guint next_row,
                   TbBatch *output)
{
  while (grouper->end <= time_ns) {
    gint64 n_absent = 0;

    if (get_last_place (grouper) < grouper->start)
      n_absent = tb_spans_find_first_open (&grouper->spans, time_ns) - 1 - grouper->number;
    if (n_absent >= MAX_EMPTY_SPANS)
      move_to_group (grouper, grouper->number + n_absent);
    close_span (grouper, next, next_row, n_absent >= MAX_EMPTY_SPANS ? n_absent : 0, output);
  }
}

/* A sliding window reports only when it is full, so earlier ones need not be opened. */
static void
open_first_span (TbGrouper *grouper, gint64 time_ns)
{
  const gint64 lead_ns =
      grouper->is_sliding
          ? MAX (0, tb_length_to_ns (grouper->spans.length) -
                        4 * TB_DAY_NS * (grouper->spans.length.unit >= TB_LENGTH_DAYS) -
                        grouper->row_interval_ns - 1)
          : 0;

  grouper->first_ns = time_ns;
  open_group (grouper, tb_spans_find_first_open (&grouper->spans, time_ns + lead_ns));
}

static void
push_by_time (TbGrouper *grouper, const TbBatch *batch, TbBatch *output)
{
  const guint n_rows = tb_batch_count_rows (batch);

  if (grouper->n_rows == 0 && n_rows > 0)
    open_first_span (grouper, tb_batch_time (batch, 0));

  for (guint first = 0, end; first < n_rows; first = end) {
    gboolean grouped;

    close_spans_until (grouper, tb_batch_time (batch, first), batch, first, output);
    grouped = tb_batch_time (batch, first) >= grouper->start;
    end = first + 1;
    while (end < n_rows && tb_batch_time (batch, end) < (grouped ? grouper->end : grouper->start))
      end++;
    take_rows (grouper, batch, first, end, grouped);
  }
  /* In a recording the next row is sure to come, and knows more than the watermark. */
  if (grouper->is_live && grouper->n_rows > 0)
    close_spans_until (grouper, batch->watermark_ns, NULL, 0, output);
}

/* Rows in which none of the channels is due do not count. NULL if there are none such. */
static TbBatch *
dup_due_rows (const TbGrouper *grouper, const TbBatch *batch)
{
  g_autoptr (GArray) rows = NULL;
  TbBatch *due;

  for (guint row = 0; row < tb_batch_count_rows (batch); row++) {
    gboolean is_due = FALSE;

    for (guint i = 0; !is_due && i < grouper->tracks->len; i++)
      is_due =
          tb_channel_cell (&batch->channels[get_track (grouper, i)->index], row) != TB_CELL_NOT_DUE;
    if (!is_due && !rows) {
      rows = g_array_new (FALSE, FALSE, sizeof (guint));
      for (guint earlier = 0; earlier < row; earlier++)
        g_array_append_val (rows, earlier);
    } else if (is_due && rows) {
      g_array_append_val (rows, row);
    }
  }
  if (!rows)
    return NULL;
  due = tb_batch_new (batch->schema);
  due->watermark_ns = batch->watermark_ns;
  if (rows->len > 0)
    tb_batch_gather (due, batch, &g_array_index (rows, guint, 0), rows->len);
  return due;
}

gboolean
tb_grouper_push (TbGrouper *grouper, const TbBatch *batch, TbBatch *output, GError **error)
{
  g_autoptr (TbBatch) due = dup_due_rows (grouper, batch);

  (grouper->counts_rows ? push_by_rows : push_by_time) (grouper, due ? due : batch, output);
  if (grouper->counts_rows)
    output->watermark_ns = grouper->start_times.length > 0
                               ? tb_column_whole (&grouper->start_times, 0)
                               : batch->watermark_ns;
  else if (grouper->n_rows > 0)
    output->watermark_ns = grouper->start;

  if (grouper->tracks->len > 0 &&
      tb_accumulator_count_rows (get_track (grouper, 0)->accumulator) > TB_MAX_KEPT_ROWS)
    return tb_fail (
        error, TB_ERROR_LIMIT,
        _ ("a slope or a sliding window can hold %d rows. Take means of shorter lengths first"),
        TB_MAX_KEPT_ROWS);
  return TRUE;
}

void
tb_grouper_finish (TbGrouper *grouper, TbBatch *output)
{
  if (grouper->n_rows == 0)
    return;
  if (!grouper->counts_rows)
    close_spans_until (grouper, grouper->last_ns + grouper->row_interval_ns, NULL, 0, output);
  if (grouper->is_sliding || get_last_place (grouper) < grouper->start)
    return;
  if (grouper->counts_rows)
    close_group_of_rows (grouper, output);
  else
    close_span (grouper, NULL, 0, 0, output);
}
