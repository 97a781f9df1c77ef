/* Which column of which input each column of a join is, and what it is called. Columns keep their
 * place and their name when a live input gains more. */
#pragma once

#include "core/operator.h"

typedef struct {
  guint port, index;
  char *name;
} TbJoinColumn;

typedef struct {
  GArray *channels, *texts; /* TbJoinColumn */
  const char *shared; /* a key that all inputs have, and that is taken from the first; or NULL */
} TbJoinColumns;

void tb_join_columns_clear (TbJoinColumns *columns);

/* Adds the inputs' new columns, named INPUT/NAME where they clash, and returns the joined schema.
 */
TbSchema *tb_join_columns_update (TbJoinColumns *columns, TbNode *node,
                                  const TbSchema *const *inputs, GError **error);
