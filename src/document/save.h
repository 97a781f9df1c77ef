/* Writes a graph file. */
#pragma once

#include "core/graph.h"

/* Replaces @path atomically, with @view as its `view` key. Paths in the graph are rewritten so
 * that they name the same files from there. */
gboolean tb_save_graph (const TbGraph *graph, GVariant *view, const char *path, GError **error);
