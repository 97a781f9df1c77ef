#include "support/table-cases.h"

#include <string.h>

static void
check_in_batches_of (const TbTableCase *test, guint max_rows)
{
  const gsize length = test->length > 0 ? test->length : strlen (test->file);
  g_autoptr (GInputStream) stream =
      g_memory_input_stream_new_from_data (test->file, (gssize) length, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (TbTable) table = tb_table_new (stream, (goffset) length, &test->options, NULL, &error);
  g_autoptr (GString) columns = g_string_new (NULL);
  g_autoptr (GString) rows = g_string_new (NULL);
  g_autoptr (GString) warnings = g_string_new (NULL);
  TbBatch *batch;

  while (table && (batch = tb_table_read (table, max_rows, &error)) != NULL) {
    g_assert_cmpuint (tb_batch_count_rows (batch), <=, max_rows);
    tb_test_append_rows (rows, batch);
    tb_batch_free (batch);
  }
  if (test->error) {
    tb_assert_mentions (error ? error->message : rows->str, test->error);
    return;
  }
  g_assert_no_error (error);

  tb_test_append_columns (columns, tb_table_get_schema (table));
  for (guint i = 0; i < tb_table_get_report (table)->warnings->len; i++)
    g_string_append_printf (warnings, "%s\n",
                            (char *) tb_table_get_report (table)->warnings->pdata[i]);
  if (test->columns)
    g_assert_cmpstr (columns->str, ==, test->columns);
  if (test->rows)
    g_assert_cmpstr (rows->str, ==, test->rows);
  if (test->warning && *test->warning)
    tb_assert_mentions (warnings->str, test->warning);
  else if (test->warning)
    g_assert_cmpstr (warnings->str, ==, "");
}

void
tb_table_case_check (const TbTableCase *test)
{
  check_in_batches_of (test, 4096);
  check_in_batches_of (test, 7);
  check_in_batches_of (test, 1);
}

static void
run_case (gconstpointer test)
{
  tb_table_case_check (test);
}

void
tb_table_cases_add (const char *suite, const TbTableCase *cases, guint n_cases)
{
  for (guint i = 0; i < n_cases; i++) {
    g_autofree char *path = g_strconcat (suite, "/", cases[i].name, NULL);
    g_test_add_data_func (path, &cases[i], run_case);
  }
}
