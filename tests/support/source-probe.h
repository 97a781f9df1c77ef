/* Runs one source without an engine, on the calling thread, and keeps what it emits as text.
 *
 * A row reads "time text… value…", and rows are joined by "; ". A missing cell is "?", and one
 * that is not due, or has no text, is "_". */
#pragma once

#include "core/node.h"
#include "support/basics.h"

/* 2024-01-01T00:00:00Z, where a probe's clock starts. */
#define TB_PROBE_START_NS G_GINT64_CONSTANT (1704067200000000000)

typedef struct {
  TbNode *node;
  gboolean is_live;
  TbClock *clock; /* manual */
  GCancellable *cancellable;
  TbBatch *rows;     /* all so far, with the last watermark; NULL before the first batch */
  GString *warnings; /* one on each line */
  GString *text;
} TbSourceProbe;

/* Starts the source. @values is GVariant text of an a{sv}. */
TbSourceProbe *tb_source_probe_new (const TbOperator *op, const char *values);
void tb_source_probe_free (TbSourceProbe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbSourceProbe, tb_source_probe_free)

/* Reads, or runs the main context, until the source has ended. */
void tb_source_probe_run (TbSourceProbe *probe);
/* Moves the clock, and lets the timers fire. */
void tb_source_probe_advance (TbSourceProbe *probe, gint64 duration_ns);

/* Both are lent until the next call. The second gives names, with any unit in brackets. */
const char *tb_source_probe_get_rows (TbSourceProbe *probe);
const char *tb_source_probe_get_columns (TbSourceProbe *probe);

void tb_test_append_rows (GString *text, const TbBatch *batch);
void tb_test_append_columns (GString *text, const TbSchema *schema);
