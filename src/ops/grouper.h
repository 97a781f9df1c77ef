/* Cuts a stream into groups, by rows or by time, and has each summarised. */
#pragma once

#include "ops/buckets.h"

/* The lengths are all numbers of rows, or none is. */
typedef struct {
  TbLength length, step;
  /* Groups grow by a step at a time, and start again after @length, or never if that is none. */
  gboolean is_landmark;
} TbGrouping;

typedef struct TbGrouper TbGrouper;

/* @summary is borrowed. */
TbGrouper *tb_grouper_new (TbSummary *summary, TbGrouping grouping);
void tb_grouper_free (TbGrouper *grouper);

/* As tb_buckets_configure(). */
void tb_grouper_configure (TbGrouper *grouper, const TbSchema *input,
                           const TbGroupColumns *columns);

/* Both append the groups that are complete to @output, and set its watermark. */
gboolean tb_grouper_push (TbGrouper *grouper, const TbBatch *batch, TbBatch *output,
                          GError **error);
void tb_grouper_finish (TbGrouper *grouper, TbBatch *output);
