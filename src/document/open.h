/* Turns what the user names into a graph. */
#pragma once

#include "core/graph.h"

/* @location is a graph file; a recording or "-", which gives one `file` node with the id `file`;
 * or an http(s) URL, which gives one `http` node with the id `http`. */
TbGraph *tb_open_graph (const char *location, GError **error);

/* The hydraulic example, which is compiled into the program. */
TbGraph *tb_open_example (GError **error);
