/* The carrier for a cell that lies between two cells of one channel. */
#pragma once

#include "core/channel.h"

/* A cell with a value. */
typedef struct {
  const TbChannel *channel;
  guint row;
  gint64 time_ns;
} TbReading;

static inline double
tb_reading_number (TbReading reading, guint lane)
{
  return tb_channel_number (reading.channel, lane, reading.row);
}

/* How far @time_ns is along the way from @before to @after, 0…1. */
double tb_blend_fraction (TbReading before, TbReading after, gint64 time_ns);

/* Sets a row of @result, or appends one, to a filled cell with a completeness of 0. Its value,
 * bands and volume are interpolated. An existing row keeps its window size and its count of
 * absent readings. @result may be the channel of the readings. */
void tb_blend (TbChannel *result, guint row, gint64 time_ns, TbReading before, TbReading after);
