#include "formats/table-chunk.h"

TbTableChunk *
tb_table_chunk_new (guint n_channels, guint n_texts)
{
  const guint n_columns = 1 + n_channels + n_texts;
  TbTableChunk *chunk = g_malloc0 (sizeof (TbTableChunk) + n_columns * sizeof (TbColumn));

  chunk->n_channels = n_channels;
  chunk->n_columns = n_columns;
  for (guint i = 1 + n_channels; i < n_columns; i++)
    chunk->columns[i].is_text = TRUE;
  return chunk;
}

TbTableChunk *
tb_table_chunk_new_like (const TbTableChunk *chunk)
{
  return tb_table_chunk_new (chunk->n_channels, chunk->n_columns - chunk->n_channels - 1);
}

void
tb_table_chunk_free (TbTableChunk *chunk)
{
  for (guint i = 0; i < chunk->n_columns; i++)
    tb_column_clear (&chunk->columns[i]);
  g_free (chunk);
}

void
tb_table_chunk_append (TbTableChunk *chunk, const TbTableChunk *source, guint first, guint count)
{
  for (guint i = 0; i < chunk->n_columns; i++)
    tb_column_append (&chunk->columns[i], &source->columns[i], first, count);
}

TbBatch *
tb_table_chunk_take_batch (TbTableChunk *chunk, const TbSchema *schema, guint count)
{
  TbBatch *batch = tb_batch_new (schema);

  for (guint i = 0; i < chunk->n_columns; i++) {
    TbColumn *column = i == 0                   ? &batch->time
                       : i <= chunk->n_channels ? &batch->channels[i - 1].lanes[TB_LANE_VALUE]
                                                : &batch->texts[i - 1 - chunk->n_channels];
    tb_column_append (column, &chunk->columns[i], 0, count);
    tb_column_drop_front (&chunk->columns[i], count);
  }
  tb_batch_pad (batch);
  batch->watermark_ns = tb_batch_time (batch, count - 1);
  return batch;
}
