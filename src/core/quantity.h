/* What a channel's name and unit say about the kind of quantity it is. */
#pragma once

#include "core/schema.h"

/* Such as a wind direction or a heading, but not its standard deviation. */
gboolean tb_quantity_is_direction (const TbChannelInfo *info);
/* A full turn in the channel's unit: 2π for radians, else 360. */
double tb_quantity_get_turn (const TbChannelInfo *info);

/* Into 0…period, or into ±period/2 for a channel that @is_signed. */
double tb_wrap_direction (double direction, double period, gboolean is_signed);

/* An amount per row, such as rain. */
gboolean tb_quantity_is_total (const TbChannelInfo *info);
