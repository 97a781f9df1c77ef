/* The graph that gives one node's true values.
 *
 * Running the same graph without noise is not enough, since a band claims more than that: a mean
 * stands for the rows that were lost or sampled away too, and an interpolated row for the signal at
 * its own time. */
#pragma once

#include "core/graph.h"

/* Refuses a graph with a source whose truth is not known. */
gboolean tb_truth_check_sources (const TbGraph *graph, GError **error);

/* @node_id and the nodes before it, changed so that it emits the truth. Sets @is_interpolated if a
 * resampler's input has no truth between its rows, so that the truth is interpolated as well. */
TbGraph *tb_truth_graph_new (const TbGraph *graph, const char *node_id, gboolean *is_interpolated,
                             GError **error);
