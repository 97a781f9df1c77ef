/* What one run of a graph has given so far: its history and its messages.
 *
 * The engine's thread fills it through tb_results_observer, and any thread may read it. */
#pragma once

#include "core/engine.h"
#include "plot/history.h"

#define TB_MAX_MESSAGES 200

typedef struct {
  char *text;
  gboolean is_error;
  gboolean is_routine; /* true of most recordings: to be listed, but not to interrupt */
} TbMessage;

typedef struct TbResults TbResults;

/* Its user data is a TbResults. */
extern const TbObserver tb_results_observer;

TbResults *tb_results_new (const TbGraph *graph, gsize history_bytes);
TbResults *tb_results_ref (TbResults *results);
void tb_results_unref (TbResults *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbResults, tb_results_unref)

const TbGraph *tb_results_get_graph (const TbResults *results);
TbHistory *tb_results_get_history (const TbResults *results);
gboolean tb_results_has_finished (TbResults *results);

/* TbMessage, oldest first. Warnings past TB_MAX_MESSAGES are counted in a last one. */
GArray *tb_results_dup_messages (TbResults *results);

/* Whether every node that @earlier has rows of has come as far here. */
gboolean tb_results_has_reached (TbResults *results, TbResults *earlier);
