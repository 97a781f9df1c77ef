/* A node's place in a run. Shared by run.c, which moves the rows, and size-feedback.c. */
#pragma once

#include "core/feed.h"
#include "core/intake.h"
#include "core/waiting-room.h"

typedef struct TbRun TbRun;
typedef struct TbStage TbStage;

typedef struct {
  TbStage *stage;
  guint port;
} TbWire;

struct TbStage {
  TbRun *run;
  const TbGraphNode *spec;
  TbNode *node;        /* a source's belongs to its feed */
  GArray *wires;       /* TbWire: where its rows go */
  TbWaitingRoom *room; /* under `paper`, where its rows form windows */
  gboolean has_ended;

  /* A source. */
  TbFeed *feed;
  TbSettings settings;
  TbIntake *intake;
  GQueue ready; /* batches from the intake, not yet sent */
  gboolean is_drained;
  gboolean is_announced;
  GError *intake_error;

  /* A controller. */
  TbStage *adjacent_source; /* if only controllers lie between */
  TbStage *governed_source; /* that one, if it can act on it with no delay */
  gint64 decided_size;      /* otherwise: what the sources apply, 0 before the first decision */
  gint64 smallest_size;     /* since that decision; 0 if no row was judged */
  gint64 latest_size;
};

/* With a controller further down, sources advance in slices of this many rows, and its decisions
 * apply between slices. Anything that depended on the batch size would not be repeatable. */
#define TB_FEEDBACK_SLICE_ROWS 64

/* Sets up a stage that is a controller. Returns whether it needs the sources to be sliced. */
gboolean tb_feedback_connect (TbStage *controller, TbStage *input, TbPropagation propagation);
/* Lets a controller further down see rows. */
void tb_feedback_observe (TbStage *controller, const TbBatch *batch);
/* Between slices: what the controllers have seen becomes what they ask for. */
void tb_feedback_decide (GPtrArray *controllers);
/* Sets the window sizes of rows that are about to leave @source. The smallest wish wins. */
void tb_feedback_apply (GPtrArray *controllers, const TbStage *source, TbBatch *batch);
