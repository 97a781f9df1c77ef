/* The operator contract: one constant descriptor per operator, and the node that it runs in.
 *
 * Every callback runs on the engine's thread. What an operator has emitted must depend only on
 * the rows that it has been given, never on how they were cut into batches. Errors need not name
 * the node: the engine does. */
#pragma once

#include <gio/gio.h>

#include "core/batch.h"
#include "core/clock.h"
#include "core/error.h"
#include "core/parameter.h"
#include "core/quality.h"

typedef enum {
  TB_CLASS_SOURCE,
  TB_CLASS_MODIFYING,
  TB_CLASS_GENERATING,
  TB_CLASS_REDUCING,
  TB_CLASS_MERGING, /* its rows form new windows */
  TB_CLASS_CONTROL,
} TbOperatorClass;

typedef struct TbNode TbNode;

typedef struct {
  const char *id;
  const char *title; /* untranslated, like @help */
  const char *help;
  TbOperatorClass operator_class;
  guint min_inputs, max_inputs;
  const TbParameter *parameters; /* a source also has tb_source_parameters */
  gboolean reads_quality;        /* it is an error under `off` */
  gsize state_size;

  /* Optional. Checks what the declaration cannot, such as an expression's syntax or how
   * parameters go together, before anything runs. */
  gboolean (*check) (const TbSettings *settings, GError **error);

  /* Optional. Reads the settings into the zeroed state. A source opens its input here, and one
   * with @read emits an empty batch that announces its channels. */
  gboolean (*start) (TbNode *node, GError **error);

  /* Returns the output's schema. Called before the first rows and whenever the schema of an input
   * changes; each call's result must be a newer schema of the same stream (see schema.h). */
  TbSchema *(*configure) (TbNode *node, const TbSchema *const *inputs, GError **error);

  /* Takes rows, or none and a later watermark. */
  gboolean (*push) (TbNode *node, guint port, const TbBatch *batch, GError **error);

  /* Optional. The input on @port has ended; after the last one, emit all that is held. For a live
   * source: it is being stopped, so emit what is held and let go of the connection. */
  void (*finish) (TbNode *node, guint port);

  /* Optional. Frees what the state holds, also after a failed start. */
  void (*clear) (TbNode *node);

  /* A source that can be read at any pace: emits about @max_rows rows, or calls tb_node_end().
   * A source without it is live, and emits from the thread's default main context.
   *
   * Sources emit values only (see tb_batch_pad()), in time order and never before their last
   * watermark. The engine marks gaps and adds the quality. */
  gboolean (*read) (TbNode *node, guint max_rows, GError **error);

  /* A controller, instead of @push: appends to @sizes the window size that it wants from each
   * row on. Rows pass through it unchanged. It governs the sensors behind the channel that it
   * names with tb_node_watch() in @configure. */
  void (*judge) (TbNode *node, const TbBatch *batch, TbColumn *sizes);
  /* Optional, for a controller: whether it looks at accuracy or confidence. */
  gboolean (*judges_bands) (const TbSettings *settings);
} TbOperator;

/* `window`, `interval` and `sensors`. */
extern const TbParameter tb_source_parameters[];

const char *tb_operator_class_name (TbOperatorClass operator_class);
/* @values under the operator's declaration. */
TbSettings tb_operator_get_settings (const TbOperator *op, GVariant *values);

typedef enum {
  TB_COUNTER_ROWS,      /* emitted; the node counts these itself */
  TB_COUNTER_SKIPPED,   /* lines or messages that could not be read */
  TB_COUNTER_REORDERED, /* out of order, and put right */
  TB_COUNTER_REPEATED,  /* wholly identical to another row, and left out */
  TB_COUNTER_LATE,      /* too late to be put in order, and left out */
  TB_COUNTER_DROPPED,   /* lost to a buffer's bound */
  TB_N_COUNTERS,
} TbCounter;

gpointer tb_node_get_state (TbNode *node);
const char *tb_node_get_id (TbNode *node);
const TbSettings *tb_node_get_settings (TbNode *node);
/* Not for sources, which emit values only and may outlive a change of the propagation. */
const TbQuality *tb_node_get_quality (TbNode *node);
guint tb_node_count_inputs (TbNode *node);
const char *tb_node_get_input_id (TbNode *node, guint port);
/* What @configure last returned; NULL before that. */
const TbSchema *tb_node_get_schema (TbNode *node);
/* The index of the channel that the parameter @name names, or -1 with an error. */
int tb_node_find_channel (TbNode *node, const TbSchema *schema, const char *name, GError **error);
/* The indexes, as guint, of those that it lists; of all channels if it is not set. */
GArray *tb_node_find_channels (TbNode *node, const TbSchema *schema, const char *name,
                               GError **error);
/* A path parameter, resolved against the graph file's folder. "-" stays as it is. */
char *tb_node_dup_path (TbNode *node, const char *name);

/* Sends rows on, and consumes @batch. */
void tb_node_emit (TbNode *node, TbBatch *batch);
/* Tells the user of something that does not stop the node. */
void tb_node_warn (TbNode *node, const char *format, ...) G_GNUC_PRINTF (2, 3);
void tb_node_count (TbNode *node, TbCounter counter, guint64 count);

/* For sources. */
TbClock *tb_node_get_clock (TbNode *node);
/* Cancelled when the engine stops or moves on to another graph; for sources with @read. */
GCancellable *tb_node_get_cancellable (TbNode *node);
void tb_node_set_progress (TbNode *node, double fraction);
/* No more rows will come; because of @error, if it is not NULL. */
void tb_node_end (TbNode *node, const GError *error);

/* For controllers. */
void tb_node_watch (TbNode *node, const TbChannelInfo *channel);
