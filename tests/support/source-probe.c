#include "support/source-probe.h"

#include "formats/number.h"
#include "formats/timestamp.h"

void
tb_test_append_rows (GString *text, const TbBatch *batch)
{
  char cell[MAX (TB_TIME_TEXT_SIZE, TB_NUMBER_TEXT_SIZE)];

  for (guint row = 0; row < tb_batch_count_rows (batch); row++) {
    tb_time_format (cell, tb_batch_time (batch, row), batch->schema->has_date);
    g_string_append_printf (text, text->len > 0 ? "; %s" : "%s", cell);
    for (guint i = 0; i < batch->schema->texts->len; i++) {
      const char *label = tb_column_text (&batch->texts[i], row);
      g_string_append_printf (text, " %s", label ? label : "_");
    }
    for (guint i = 0; i < tb_batch_count_channels (batch); i++) {
      const TbCell state = tb_channel_cell (&batch->channels[i], row);
      tb_number_format (cell, tb_channel_number (&batch->channels[i], TB_LANE_VALUE, row));
      g_string_append_printf (text, " %s",
                              state == TB_CELL_MEASURED  ? cell
                              : state == TB_CELL_MISSING ? "?"
                                                         : "_");
    }
  }
}

void
tb_test_append_columns (GString *text, const TbSchema *schema)
{
  for (guint i = 0; i < schema->texts->len; i++)
    g_string_append_printf (text, "%s|", (char *) schema->texts->pdata[i]);
  for (guint i = 0; i < schema->channels->len; i++) {
    const TbChannelInfo *info = tb_schema_get_channel (schema, i);
    g_string_append_printf (text, i > 0 ? "|%s" : "%s", info->name);
    if (*info->unit)
      g_string_append_printf (text, "[%s]", info->unit);
  }
}

static void
on_emit (TbBatch *batch, gpointer user_data)
{
  g_autoptr (TbBatch) owned = batch;
  TbSourceProbe *probe = user_data;
  gint64 earliest_ns;

  if (!probe->rows)
    probe->rows = tb_batch_new (owned->schema);
  earliest_ns = probe->rows->watermark_ns;
  for (guint row = 0; row < tb_batch_count_rows (owned); row++) {
    g_assert_cmpint (tb_batch_time (owned, row), >=, earliest_ns);
    earliest_ns = tb_batch_time (owned, row);
  }
  g_assert_cmpint (owned->watermark_ns, >=, earliest_ns);
  tb_batch_extend (probe->rows, owned);
}

static void
on_warn (const char *message, gpointer user_data)
{
  g_string_append_printf (((TbSourceProbe *) user_data)->warnings, "%s\n", message);
}

TbSourceProbe *
tb_source_probe_new (const TbOperator *op, const char *values)
{
  TbSourceProbe *probe = g_new0 (TbSourceProbe, 1);
  g_autoptr (GError) error = NULL;
  g_autoptr (GVariant) parsed =
      g_variant_parse (G_VARIANT_TYPE_VARDICT, values, NULL, NULL, &error);
  char *no_inputs[] = { NULL };
  const TbGraphNode spec = { "source", op, no_inputs, parsed };
  const TbSettings settings = tb_graph_node_get_settings (&spec);

  g_assert_no_error (error);
  tb_settings_check (&settings, &error);
  g_assert_no_error (error);

  probe->clock = tb_clock_new_manual (TB_PROBE_START_NS);
  probe->cancellable = g_cancellable_new ();
  probe->warnings = g_string_new (NULL);
  probe->text = g_string_new (NULL);
  probe->node = tb_node_new (&spec, &(TbNodeHost){ .clock = probe->clock,
                                                   .cancellable = probe->cancellable,
                                                   .emit = on_emit,
                                                   .warn = on_warn,
                                                   .user_data = probe });
  probe->is_live = op->read == NULL;
  tb_node_start (probe->node);
  return probe;
}

static void
run_pending (void)
{
  while (g_main_context_iteration (NULL, FALSE))
    continue;
}

void
tb_source_probe_free (TbSourceProbe *probe)
{
  tb_node_free (probe->node);
  run_pending ();
  tb_clock_free (probe->clock);
  g_object_unref (probe->cancellable);
  tb_batch_free (probe->rows);
  g_string_free (probe->warnings, TRUE);
  g_string_free (probe->text, TRUE);
  g_free (probe);
}

void
tb_source_probe_run (TbSourceProbe *probe)
{
  while (!tb_node_has_ended (probe->node)) {
    if (probe->is_live)
      g_main_context_iteration (NULL, TRUE);
    else
      tb_node_read (probe->node, 2);
  }
}

void
tb_source_probe_advance (TbSourceProbe *probe, gint64 duration_ns)
{
  tb_clock_advance (probe->clock, duration_ns);
  run_pending ();
}

const char *
tb_source_probe_get_rows (TbSourceProbe *probe)
{
  g_string_truncate (probe->text, 0);
  if (probe->rows)
    tb_test_append_rows (probe->text, probe->rows);
  return probe->text->str;
}

const char *
tb_source_probe_get_columns (TbSourceProbe *probe)
{
  g_string_truncate (probe->text, 0);
  if (probe->rows)
    tb_test_append_columns (probe->text, probe->rows->schema);
  return probe->text->str;
}
