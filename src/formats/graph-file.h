/* The graph file, NAME.trueband. */
#pragma once

#include "core/graph.h"
#include "core/registry.h"

#define TB_GRAPH_FILE_VERSION 1
#define TB_MAX_GRAPH_FILE_BYTES (16 << 20)

/* Reads the text and checks each value that is given. Wiring and required parameters are left to
 * tb_graph_sort(), so that `--set` can still mend them. Errors begin with @name. */
TbGraph *tb_graph_file_parse (const char *text, gsize length, const char *name,
                              const TbRegistry *registry, GError **error);

/* In a stable order, so that it diffs well. */
char *tb_graph_file_dup_text (const TbGraph *graph);

/* Applies "ID.PARAM=VALUE" or "KEY=VALUE". The value is JSON, or else text. */
gboolean tb_graph_file_apply_setting (TbGraph *graph, const char *setting, GError **error);
