#include "formats/csv-writer.h"

#include <string.h>

#include "core/waiting-room.h"
#include "formats/number.h"
#include "formats/timestamp.h"

/* A window's cells, written once for all of its rows. */
typedef struct {
  GString *text;
  guint64 window_number;
} QualityCells;

struct TbCsvWriter {
  TbPropagation propagation;
  TbWaitingRoom *room;
  TbSchema *header; /* NULL until it is written */
  TbSchema *latest;
  QualityCells *cells;
  guint n_channels_told, n_texts_told;
};

TbCsvWriter *
tb_csv_writer_new (TbPropagation propagation)
{
  TbCsvWriter *writer = g_new0 (TbCsvWriter, 1);

  writer->propagation = propagation;
  if (propagation != TB_PROPAGATION_OFF)
    writer->room = tb_waiting_room_new (propagation);
  return writer;
}

void
tb_csv_writer_free (TbCsvWriter *writer)
{
  if (!writer)
    return;
  for (guint i = 0; writer->header && i < writer->header->channels->len; i++)
    g_string_free (writer->cells[i].text, TRUE);
  g_free (writer->cells);
  g_clear_pointer (&writer->header, tb_schema_unref);
  g_clear_pointer (&writer->latest, tb_schema_unref);
  tb_waiting_room_free (writer->room);
  g_free (writer);
}

static void
append_text (GString *out, const char *text)
{
  const char *first = text + strspn (text, " ");
  /* A spreadsheet would run it; the apostrophe is its own mark for text. */
  const gboolean is_formula = *first != '\0' && strchr ("=+-@\t\r", *first);
  /* A spreadsheet may also split at semicolons and tabs. */
  const gboolean is_quoted = strpbrk (text, ",;\t\"\r\n") != NULL;

  g_string_append (out, is_quoted ? ",\"" : ",");
  if (is_formula)
    g_string_append_c (out, '\'');
  for (; *text; text++) {
    if (*text == '"')
      g_string_append_c (out, '"');
    g_string_append_c (out, *text);
  }
  if (is_quoted)
    g_string_append_c (out, '"');
}

static void
append_number (GString *out, double number)
{
  char text[1 + TB_NUMBER_TEXT_SIZE] = ",";

  g_string_append_len (out, text, (gssize) (1 + tb_number_format (text + 1, number)));
}

static void
append_time (GString *out, gint64 time_ns, gboolean has_date)
{
  char text[TB_TIME_TEXT_SIZE];

  g_string_append_len (out, text, (gssize) tb_time_format (text, time_ns, has_date));
}

static void
append_heading (GString *out, const TbChannelInfo *info, const char *dimension)
{
  g_autofree char *heading = g_strconcat (info->name, ".", dimension, NULL);

  append_text (out, heading);
}

static const char *const dimension_names[] = { "accuracy", "confidence", "completeness", "volume",
                                               "window" };

static void
write_header (TbCsvWriter *writer, GString *out)
{
  const TbSchema *schema = writer->header = tb_schema_ref (writer->latest);

  writer->n_channels_told = schema->channels->len;
  writer->n_texts_told = schema->texts->len;
  writer->cells = g_new (QualityCells, schema->channels->len);

  g_string_append (out, schema->has_end ? "time,time.end" : "time");
  for (guint i = 0; i < schema->texts->len; i++)
    append_text (out, schema->texts->pdata[i]);
  for (guint i = 0; i < schema->channels->len; i++) {
    const TbChannelInfo *info = tb_schema_get_channel (schema, i);

    writer->cells[i] = (QualityCells){ g_string_new (NULL), G_MAXUINT64 };
    append_text (out, info->name);
    if (!writer->room)
      continue;
    for (guint k = 0; k < G_N_ELEMENTS (dimension_names); k++)
      append_heading (out, info, dimension_names[k]);
    if (info->may_correlate)
      append_heading (out, info, "correlation");
    for (guint k = 0; k < info->dimensions->len; k++)
      append_heading (out, info, ((const TbDimension *) info->dimensions->pdata[k])->name);
    if (info->may_flag)
      append_heading (out, info, "flag");
  }
  g_string_append_c (out, '\n');
}

static void
append_quality (TbCsvWriter *writer, const TbBatch *batch, guint index, guint row, GString *out)
{
  const TbChannelInfo *info = tb_schema_get_channel (writer->header, index);
  QualityCells *cells = &writer->cells[index];
  const TbWindow *window;

  if (tb_channel_cell (&batch->channels[index], row) == TB_CELL_NOT_DUE) {
    for (guint i = 0;
         i < G_N_ELEMENTS (dimension_names) + (info->may_correlate != 0) + info->dimensions->len;
         i++)
      g_string_append_c (out, ',');
    return;
  }

  window = tb_waiting_room_get_window (writer->room, index, row);
  if (window->number != cells->window_number) {
    cells->window_number = window->number;
    g_string_truncate (cells->text, 0);
    append_number (cells->text, window->accuracy);
    append_number (cells->text, window->confidence);
    append_number (cells->text, window->completeness);
    append_number (cells->text, window->volume);
    append_number (cells->text, (double) window->number);
    if (info->may_correlate)
      append_number (cells->text, window->correlation);
    for (guint i = 0; i < info->dimensions->len; i++)
      append_number (cells->text, window->dimensions[i]);
  }
  g_string_append_len (out, cells->text->str, (gssize) cells->text->len);
}

static void
append_flags (const TbBatch *batch, guint index, guint row, GString *out)
{
  const gboolean is_stuck =
      (tb_channel_whole (&batch->channels[index], TB_LANE_STATE, row) & TB_CELL_STUCK) != 0;

  g_string_append (out, is_stuck ? ",stuck?" : ",");
  if (tb_column_whole (&batch->selection, row) & TB_ROW_UNSURE)
    g_string_append (out, is_stuck ? "|unsure" : "unsure");
}

static void
write_row (TbCsvWriter *writer, const TbBatch *batch, guint row, GString *out)
{
  const TbSchema *schema = writer->header;

  append_time (out, tb_batch_time (batch, row), schema->has_date);
  if (schema->has_end)
    append_time (g_string_append_c (out, ','), tb_batch_time_end (batch, row), schema->has_date);
  for (guint i = 0; i < schema->texts->len; i++) {
    const char *text = tb_column_text (&batch->texts[i], row);
    append_text (out, text ? text : "");
  }
  for (guint i = 0; i < schema->channels->len; i++) {
    append_number (out, tb_channel_number (&batch->channels[i], TB_LANE_VALUE, row));
    if (writer->room)
      append_quality (writer, batch, i, row, out);
    if (writer->room && tb_schema_get_channel (schema, i)->may_flag)
      append_flags (batch, i, row, out);
  }
  g_string_append_c (out, '\n');
}

void
tb_csv_writer_write (TbCsvWriter *writer, const TbBatch *batch, GString *out)
{
  g_autoptr (TbBatch) settled = writer->room ? tb_waiting_room_pass (writer->room, batch) : NULL;
  const TbBatch *rows = writer->room ? settled : batch;

  if (batch && batch->schema != writer->latest) {
    g_clear_pointer (&writer->latest, tb_schema_unref);
    writer->latest = tb_schema_ref (batch->schema);
  }
  /* As late as can be, since a live stream may still gain channels. */
  if (!writer->header && writer->latest && (!batch || tb_batch_count_rows (rows) > 0))
    write_header (writer, out);
  for (guint row = 0; writer->header && rows && row < tb_batch_count_rows (rows); row++)
    if (!tb_batch_is_left_out (rows, row))
      write_row (writer, rows, row, out);
}

const char *
tb_csv_writer_next_unwritten (TbCsvWriter *writer)
{
  if (!writer->header)
    return NULL;
  if (writer->n_channels_told < writer->latest->channels->len)
    return tb_schema_get_channel (writer->latest, writer->n_channels_told++)->name;
  if (writer->n_texts_told < writer->latest->texts->len)
    return writer->latest->texts->pdata[writer->n_texts_told++];
  return NULL;
}
