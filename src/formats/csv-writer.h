/* A stream as CSV, each row with the quality of its windows. docs/command-line.md has the format.
 */
#pragma once

#include "core/batch.h"
#include "core/quality.h"

typedef struct TbCsvWriter TbCsvWriter;

TbCsvWriter *tb_csv_writer_new (TbPropagation propagation);
void tb_csv_writer_free (TbCsvWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbCsvWriter, tb_csv_writer_free)

/* Appends to @out the rows whose windows have closed, after the header if they are the first. A
 * NULL @batch ends the stream and writes the rest. */
void tb_csv_writer_write (TbCsvWriter *writer, const TbBatch *batch, GString *out);

/* The name of a column that appeared after the header and so is not written, each once; else NULL.
 */
const char *tb_csv_writer_next_unwritten (TbCsvWriter *writer);
