#include "plot/key-split.h"

struct TbKeySplit {
  GPtrArray *numbers; /* for each channel, a table from its keys to their number plus one */
  GPtrArray *schemas; /* by number */
};

TbKeySplit *
tb_key_split_new (void)
{
  TbKeySplit *split = g_new (TbKeySplit, 1);

  split->numbers = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  split->schemas = g_ptr_array_new_with_free_func ((GDestroyNotify) tb_schema_unref);
  return split;
}

void
tb_key_split_free (TbKeySplit *split)
{
  g_ptr_array_unref (split->numbers);
  g_ptr_array_unref (split->schemas);
  g_free (split);
}

/* -1 for a key that is not drawn. */
static int
find_number (TbKeySplit *split, const TbBatch *batch, guint channel, const char *key)
{
  GHashTable *numbers = split->numbers->pdata[channel];
  const int known = GPOINTER_TO_INT (g_hash_table_lookup (numbers, key)) - 1;
  g_autofree char *name = NULL;
  TbSchema *schema;

  if (known >= 0 || g_hash_table_size (numbers) >= TB_MAX_DRAWN_KEYS)
    return known;

  schema = tb_schema_new_like (batch->schema);
  schema->is_keyed = FALSE;
  name = g_strdup_printf ("%s [%s]", batch->channels[channel].info->name, key);
  tb_schema_take_channel (schema, tb_channel_info_ref (batch->channels[channel].info));
  tb_channel_info_set_name (tb_schema_edit_channel (schema, 0), name);
  g_ptr_array_add (split->schemas, schema);
  g_hash_table_insert (numbers, g_strdup (key), GUINT_TO_POINTER (split->schemas->len));
  return (int) split->schemas->len - 1;
}

static TbBatch *
find_rows (const TbKeySplit *split, GArray *parts, guint number)
{
  for (guint i = 0; i < parts->len; i++)
    if (g_array_index (parts, TbKeyPart, i).number == number)
      return g_array_index (parts, TbKeyPart, i).rows;
  g_array_append_vals (parts, &(TbKeyPart){ number, tb_batch_new (split->schemas->pdata[number]) },
                       1);
  return g_array_index (parts, TbKeyPart, parts->len - 1).rows;
}

static void
part_clear (gpointer data)
{
  tb_batch_free (((TbKeyPart *) data)->rows);
}

GArray *
tb_key_split_divide (TbKeySplit *split, const TbBatch *batch, guint channel)
{
  GArray *parts = g_array_new (FALSE, FALSE, sizeof (TbKeyPart));

  g_array_set_clear_func (parts, part_clear);
  while (split->numbers->len <= channel)
    g_ptr_array_add (split->numbers, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL));

  for (guint row = 0; row < tb_batch_count_rows (batch); row++) {
    const char *key = tb_column_text (&batch->texts[0], row);
    const int number = key ? find_number (split, batch, channel, key) : -1;
    TbBatch *rows = number >= 0 ? find_rows (split, parts, number) : NULL;

    if (!rows)
      continue;
    tb_column_push (&rows->time, tb_column_get (&batch->time, row));
    tb_column_push (&rows->duration, tb_column_get (&batch->duration, row));
    tb_column_push (&rows->selection, tb_column_get (&batch->selection, row));
    tb_channel_append (&rows->channels[0], &batch->channels[channel], row, 1);
  }
  return parts;
}
