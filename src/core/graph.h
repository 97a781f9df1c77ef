/* A graph as the user wrote it: nodes, their parameters and their wires. Plain data; it may be
 * wrong until tb_graph_sort() has accepted it. */
#pragma once

#include "core/operator.h"

#define TB_MAX_NODES 2000

typedef struct {
  char *id;
  const TbOperator *op;
  GStrv inputs;     /* node ids; never NULL */
  GVariant *values; /* a{sv}; never NULL */
} TbGraphNode;

typedef struct {
  GVariant *values; /* a{sv}: the keys of tb_graph_parameters */
  GVariant *view;   /* a{sv} or NULL: positions and plots, which the engine ignores */
  char *folder;     /* what paths are relative to; NULL for the working folder */
  GPtrArray *nodes; /* TbGraphNode, in the file's order */
} TbGraph;

/* `propagation` and `probability`. */
extern const TbParameter tb_graph_parameters[];

TbGraph *tb_graph_new (void);
TbGraph *tb_graph_dup (const TbGraph *graph);
void tb_graph_free (TbGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TbGraph, tb_graph_free)

TbPropagation tb_graph_get_propagation (const TbGraph *graph);
double tb_graph_get_probability (const TbGraph *graph);

/* @inputs may be NULL. A @position of -1 appends. */
TbGraphNode *tb_graph_insert_node (TbGraph *graph, int position, const char *id,
                                   const TbOperator *op, const char *const *inputs);
/* What it fed is wired to its first input. */
void tb_graph_remove_node (TbGraph *graph, const char *id);
/* The error suggests the nearest id. */
TbGraphNode *tb_graph_find_node (const TbGraph *graph, const char *id, GError **error);

/* Checks and sets a parameter, or a top-level key if @id is NULL. A NULL @value goes back to the
 * default, and a floating one is consumed. */
gboolean tb_graph_set (TbGraph *graph, const char *id, const char *name, GVariant *value,
                       GError **error);

static inline TbSettings
tb_graph_node_get_settings (const TbGraphNode *node)
{
  return tb_operator_get_settings (node->op, node->values);
}

/* Validates the whole graph, and returns its nodes, borrowed, each after its inputs. */
GPtrArray *tb_graph_sort (const TbGraph *graph, GError **error);

/* A path parameter against a graph's @folder, which may be NULL. "-" stays as it is. */
char *tb_dup_resolved_path (const char *folder, const char *path);

/* Makes an error say which node it is about. */
void tb_prefix_node (GError **error, const char *id);
