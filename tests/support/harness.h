/* Runs one operator by name on given rows, or a whole graph through the engine. JSON is written
 * with single quotes. */
#pragma once

#include <math.h>

#include "core/engine.h"
#include "core/registry.h"
#include "core/window.h"
#include "support/basics.h"
#include "support/rows.h"

#define TB_CALIBRATED TB_PROPAGATION_CALIBRATED
#define TB_PAPER TB_PROPAGATION_PAPER

/* @parameters is the inside of a JSON object, and @inputs ends with NULL; the nodes behind them are
 * a, b, c…. It runs them whole and row by row, and asserts that both give the same rows. */
TbBatch *tb_test_apply (const char *op_id, const char *parameters, TbPropagation propagation,
                        const TbBatch *const *inputs);
#define TB_APPLY(op_id, parameters, propagation, ...)                                              \
  tb_test_apply (op_id, parameters, propagation, (const TbBatch *[]){ __VA_ARGS__, NULL })

/* The program's operators, and the source `rows`, whose `times`, `x` and `y` are as in rows.h. */
const TbRegistry *tb_test_get_registry (void);

/* @nodes is the inside of the list of nodes. */
TbGraph *tb_test_graph_new (TbPropagation propagation, const char *nodes, GError **error);

typedef struct {
  GMutex mutex;
  GCond changed;
  TbPropagation propagation;
  GHashTable *rows;  /* node id → TbBatch, all of its rows */
  GString *warnings; /* one on each line */
  GError *error;     /* the first */
  guint run;
} TbOutcome;

/* Fills a TbOutcome, and asserts that no row comes before a watermark. */
extern const TbObserver tb_outcome_observer;

TbOutcome *tb_outcome_new (void);
void tb_outcome_free (TbOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbOutcome, tb_outcome_free)

/* A graph that is refused gives an outcome with that error. */
TbOutcome *tb_test_run (TbPropagation propagation, guint batch_rows, const char *nodes);

const TbBatch *tb_outcome_get_rows (TbOutcome *outcome, const char *node_id);
/* Waits until the node has emitted this many rows in the run of that number. */
void tb_outcome_wait (TbOutcome *outcome, guint run, const char *node_id, guint n_rows);
char *tb_outcome_dup_csv (TbOutcome *outcome, const char *node_id);

/* Asserts one field of each window; n_expected is a window's length. */
void tb_test_check_windows (const char *place, const TbBatch *batch, const char *name,
                            TbPropagation propagation, double (*get) (const TbWindow *),
                            const char *expected);
double tb_window_n_expected (const TbWindow *window);
double tb_window_accuracy (const TbWindow *window);
double tb_window_confidence (const TbWindow *window);
double tb_window_completeness (const TbWindow *window);
double tb_window_volume (const TbWindow *window);
#define tb_assert_windows(batch, name, propagation, field, expected)                               \
  tb_test_check_windows (G_STRLOC, batch, name, propagation, tb_window_##field, expected)

/* Asserts that the graph is refused or fails, with a message that has @part in it. */
void tb_test_check_fails (const char *place, TbPropagation propagation, const char *nodes,
                          const char *part);
#define tb_assert_fails(nodes, part) tb_test_check_fails (G_STRLOC, TB_CALIBRATED, nodes, part)

/* Adds a test that takes a TbPropagation, once for `calibrated` and once for `paper`. */
void tb_test_add_for_both (const char *path, void (*test) (TbPropagation propagation));
