#include "support/rows.h"

#include <math.h>
#include <string.h>

#include "core/cadence.h"
#include "core/length.h"

GStrv
tb_test_split (const char *text)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) words = g_strsplit (text, " ", -1);

  for (guint i = 0; words[i]; i++) {
    char *star = strchr (words[i], '*');
    const guint64 count = star ? g_ascii_strtoull (star + 1, NULL, 10) : *words[i] != '\0';

    if (star)
      *star = '\0';
    for (guint64 k = 0; k < count; k++)
      g_strv_builder_add (builder, words[i]);
  }
  return g_strv_builder_end (builder);
}

static double
read_number (const char *word)
{
  return *word == '?' || *word == '_' ? NAN : g_ascii_strtod (word, NULL);
}

static void
fill_channel (TbChannel *channel, const TbColumn *time, const TbTestChannel *spec)
{
  g_auto (GStrv) words = tb_test_split (spec->values);
  TbCadence cadence = { channel->info->interval_ns };

  g_assert_cmpuint (g_strv_length (words), ==, time->length);
  for (guint row = 0; words[row]; row++) {
    const TbCell cell = *words[row] == '_'   ? TB_CELL_NOT_DUE
                        : *words[row] == '?' ? TB_CELL_MISSING
                                             : TB_CELL_MEASURED;

    tb_channel_put_number (channel, TB_LANE_VALUE, row, read_number (words[row]));
    tb_channel_put_whole (channel, TB_LANE_STATE, row, cell);
    tb_channel_put_whole (
        channel, TB_LANE_ABSENT, row,
        cell == TB_CELL_NOT_DUE ? 0 : tb_cadence_arrive (&cadence, tb_column_whole (time, row)));
    tb_channel_put_whole (channel, TB_LANE_WINDOW_SIZE, row, 20);
    tb_channel_put_number (channel, TB_LANE_ACCURACY, row, spec->accuracy);
    tb_channel_put_number (channel, TB_LANE_CONFIDENCE, row, spec->confidence);
  }
}

TbBatch *
tb_test_rows_new (const char *times, const TbTestChannel *channels)
{
  g_autoptr (TbSchema) schema = tb_schema_new ();
  g_auto (GStrv) words = tb_test_split (times ? times : channels[0].values);
  TbBatch *batch;

  schema->interval_ns = TB_SECOND_NS;
  for (const TbTestChannel *spec = channels; spec->name; spec++) {
    TbChannelInfo *info = tb_channel_info_new (spec->name, spec->unit);

    info->interval_ns =
        spec->interval == 0 ? TB_SECOND_NS : llround (MAX (0, spec->interval) * TB_SECOND_NS);
    g_array_append_vals (
        info->sensors, &(GQuark){ g_quark_from_string (spec->sensor ? spec->sensor : spec->name) },
        1);
    tb_schema_take_channel (schema, info);
  }

  batch = tb_batch_new (schema);
  for (guint row = 0; words[row]; row++) {
    batch->watermark_ns = llround ((times ? read_number (words[row]) : row) * TB_SECOND_NS);
    tb_column_push (&batch->time, TB_WHOLE (batch->watermark_ns));
  }
  for (guint i = 0; channels[i].name; i++)
    fill_channel (&batch->channels[i], &batch->time, &channels[i]);
  tb_batch_pad (batch);
  return batch;
}

const TbChannel *
tb_test_get_channel (const TbBatch *batch, const char *name)
{
  g_autoptr (GError) error = NULL;
  const int index = tb_schema_require_channel (batch->schema, name, &error);

  g_assert_no_error (error);
  return &batch->channels[index];
}

void
tb_test_check_numbers (const char *place, const double *numbers, guint count, const char *expected)
{
  g_auto (GStrv) words = tb_test_split (expected);
  g_autoptr (GString) seen = g_string_new (NULL);
  gboolean is_right = g_strv_length (words) == count;

  for (guint i = 0; i < count; i++) {
    const double wanted = is_right ? read_number (words[i]) : NAN;

    g_string_append_printf (seen, " %.7f", numbers[i]);
    is_right =
        is_right && (*words[i] == '_' || numbers[i] == wanted ||
                     fabs (numbers[i] - wanted) < 1e-6 || (isnan (wanted) && isnan (numbers[i])));
  }
  if (!is_right)
    g_error ("%s: expected %s, got%s", place, expected, seen->str);
}

void
tb_test_check_lane (const char *place, const TbBatch *batch, const char *name, guint lane,
                    const char *expected)
{
  const TbChannel *channel = tb_test_get_channel (batch, name);
  const guint n_rows = tb_batch_count_rows (batch);
  g_autofree double *numbers = g_new0 (double, n_rows + 1);

  for (guint row = 0; row < n_rows; row++) {
    if (lane == TB_LANE_AGE)
      numbers[row] = (double) tb_channel_whole (channel, lane, row) / TB_SECOND_NS;
    else if (lane == TB_LANE_ABSENT || lane == TB_LANE_WINDOW_SIZE)
      numbers[row] = (double) tb_channel_whole (channel, lane, row);
    else
      numbers[row] = tb_channel_number (channel, lane, row);
  }
  tb_test_check_numbers (place, numbers, n_rows, expected);
}

void
tb_test_check_times (const char *place, const TbColumn *times, const char *expected)
{
  g_autofree double *seconds = g_new0 (double, times->length + 1);

  for (guint row = 0; row < times->length; row++)
    seconds[row] = (double) tb_column_whole (times, row) / TB_SECOND_NS;
  tb_test_check_numbers (place, seconds, times->length, expected);
}

void
tb_test_check_cells (const char *place, const TbBatch *batch, const char *name,
                     const char *expected)
{
  g_autoptr (GString) seen = g_string_new (NULL);

  for (guint row = 0; row < tb_batch_count_rows (batch); row++)
    g_string_append_c (seen, "mf?_"[tb_channel_cell (tb_test_get_channel (batch, name), row)]);
  if (!g_str_equal (seen->str, expected))
    g_error ("%s: expected %s, got %s", place, expected, seen->str);
}

void
tb_test_check_texts (const char *place, const TbBatch *batch, const char *name,
                     const char *expected)
{
  g_autoptr (GString) seen = g_string_new (NULL);
  const int index = tb_schema_find_text (batch->schema, name);

  g_assert_cmpint (index, >=, 0);
  for (guint row = 0; row < tb_batch_count_rows (batch); row++) {
    const char *text = tb_column_text (&batch->texts[index], row);
    g_string_append_printf (seen, "%s%s", row > 0 ? " " : "", text ? text : "_");
  }
  if (!g_str_equal (seen->str, expected))
    g_error ("%s: expected %s, got %s", place, expected, seen->str);
}

static gboolean
has_meaning (const TbChannel *channel, guint lane, guint row)
{
  if (lane == TB_LANE_STATE || tb_channel_has_value (channel, row))
    return TRUE;
  return tb_channel_cell (channel, row) == TB_CELL_MISSING &&
         (lane == TB_LANE_ABSENT || lane == TB_LANE_WINDOW_SIZE || lane == TB_LANE_COMPLETENESS);
}

static void
assert_same_cell (const TbChannel *a, const TbChannel *b, guint row)
{
  for (guint lane = 0; lane < tb_channel_info_count_lanes (a->info); lane++) {
    const gboolean are_unknown = isnan (tb_channel_number (a, lane, row)) &&
                                 isnan (tb_channel_number (b, lane, row)) && lane != TB_LANE_AGE;

    if (has_meaning (a, lane, row) && !are_unknown &&
        tb_channel_whole (a, lane, row) != tb_channel_whole (b, lane, row))
      g_error ("“%s” differs in lane %u of row %u", a->info->name, lane, row);
  }
}

void
tb_assert_same_rows (const TbBatch *a, const TbBatch *b)
{
  g_assert_cmpuint (tb_batch_count_rows (a), ==, tb_batch_count_rows (b));
  g_assert_cmpuint (tb_batch_count_channels (a), ==, tb_batch_count_channels (b));

  for (guint row = 0; row < tb_batch_count_rows (a); row++) {
    g_assert_cmpint (tb_batch_time (a, row), ==, tb_batch_time (b, row));
    g_assert_cmpint (tb_batch_time_end (a, row), ==, tb_batch_time_end (b, row));
    g_assert_cmpint (tb_column_whole (&a->selection, row), ==,
                     tb_column_whole (&b->selection, row));
    for (guint i = 0; i < a->schema->texts->len; i++)
      g_assert_cmpstr (tb_column_text (&a->texts[i], row), ==, tb_column_text (&b->texts[i], row));
    for (guint i = 0; i < tb_batch_count_channels (a); i++)
      assert_same_cell (&a->channels[i], &b->channels[i], row);
  }
}
