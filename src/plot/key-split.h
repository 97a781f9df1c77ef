/* Divides a keyed channel into one channel per key, named "NAME [KEY]", so that each can be drawn
 * as a line of its own. */
#pragma once

#include "core/batch.h"

/* Further keys show only among the points of the undivided channel. */
#define TB_MAX_DRAWN_KEYS 100

typedef struct {
  guint number;  /* of this channel and key; they run from 0, in order of first appearance */
  TbBatch *rows; /* with that one channel */
} TbKeyPart;

typedef struct TbKeySplit TbKeySplit;

TbKeySplit *tb_key_split_new (void);
void tb_key_split_free (TbKeySplit *split);

/* TbKeyPart, for each key that @batch has. */
GArray *tb_key_split_divide (TbKeySplit *split, const TbBatch *batch, guint channel);
