/* Runs a graph on true and on disturbed streams, and measures how well its bands hold. This is the
 * method of Klein and Lehner's section 6. */
#pragma once

#include "core/graph.h"
#include "document/evaluation/score.h"

/* `calibrated` and `paper`, which index by their TbPropagation. */
#define TB_N_EVALUATED_MODES 2

/* The most values that one run may hold. */
#define TB_MAX_EVALUATED_VALUES 20000000

typedef struct {
  char *node_id, *channel;
  gboolean is_truth_interpolated; /* see truth.h */
  TbScores modes[TB_N_EVALUATED_MODES];
} TbFinding;

typedef struct {
  GPtrArray *findings; /* TbFinding, in the order of the nodes and their channels */
  GPtrArray *warnings; /* char *: those of the `calibrated` run */
} TbEvaluation;

typedef struct {
  const char *node_id; /* NULL for every node */
  const char *channel; /* NULL for every channel */
  gboolean skips_paper;
  GCancellable *cancellable;
  /* Optional. Gets the share that is done, on the calling thread. */
  void (*progressed) (double fraction, gpointer user_data);
  gpointer user_data;
} TbEvaluationOptions;

/* Blocks until it is done. The graph's own `propagation` plays no part. */
TbEvaluation *tb_evaluate (const TbGraph *graph, const TbEvaluationOptions *options,
                           GError **error);
void tb_evaluation_free (TbEvaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbEvaluation, tb_evaluation_free)
