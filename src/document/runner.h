/* Runs graphs on an engine, and says which run's results to show: those of the last run stay until
 * the next has caught up with them. It belongs to the thread that made it, and never waits. */
#pragma once

#include "document/results.h"

/* Over all nodes; rows are those of the sources. */
typedef struct {
  guint64 counters[TB_N_COUNTERS];
  double progress;     /* of the newest run, 0…1; NaN when it cannot be known */
  gboolean is_live;    /* a live source is running */
  gboolean is_waiting; /* a node waits for a channel that has not been sent yet */
  gboolean has_finished;
  gboolean is_outdated; /* what is shown has been waiting a noticeable time for a newer run */
} TbRunStatus;

typedef struct TbRunner TbRunner;

/* @changed is called from the thread's default main context, at most about 30 times a second. */
TbRunner *tb_runner_new (TbClock *clock, gsize history_bytes, void (*changed) (gpointer),
                         gpointer user_data);
void tb_runner_free (TbRunner *runner);

gboolean tb_runner_run (TbRunner *runner, const TbGraph *graph, GError **error);

/* Lent until @changed is next called. NULL before the first run. */
TbResults *tb_runner_get_results (const TbRunner *runner);
const TbRunStatus *tb_runner_get_status (const TbRunner *runner);
/* Whether the results are those of the graph that was last given. */
gboolean tb_runner_is_current (const TbRunner *runner);
