/* Counts what the sources' windows cost: Σ(1 + q/ω) values per row, over their channels. */
#pragma once

#include "core/batch.h"
#include "core/graph.h"

typedef struct TbOverhead TbOverhead;

/* @graph is borrowed. NULL unless it has a controller or @is_wanted. */
TbOverhead *tb_overhead_new (const TbGraph *graph, gboolean is_wanted);
void tb_overhead_free (TbOverhead *overhead);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbOverhead, tb_overhead_free)

/* Takes the rows of any node, and counts those of sources. */
void tb_overhead_count (TbOverhead *overhead, const char *node_id, const TbBatch *batch);
/* Closes the open windows, and prints a line for each channel and one for all. */
void tb_overhead_report (TbOverhead *overhead);
