/* Finds the numbers, such as -999, that loggers write in place of a reading, and makes them
 * missing. One counts only where it lies far outside its column's other values. */
#pragma once

#include "formats/table-chunk.h"
#include "formats/table-options.h"

typedef struct TbSentinels TbSentinels;

/* If @declared is not NULL, the numbers in it are the sentinels, and none are looked for. */
TbSentinels *tb_sentinels_new (const TbSchema *schema, const char *const *declared);
void tb_sentinels_free (TbSentinels *sentinels);

/* In this order: survey all the rows that are held, settle once, and then blank those rows and
 * any that follow. */
void tb_sentinels_survey (TbSentinels *sentinels, const TbTableChunk *chunk);
void tb_sentinels_settle (TbSentinels *sentinels, TbTableReport *report);
void tb_sentinels_blank (TbSentinels *sentinels, TbTableChunk *chunk, TbTableReport *report);
