/* The monitor's part of a graph file's `view` key. What is wrong in it is passed over, since it
 * changes no result, and keys that others have put there are kept. */
#pragma once

#include "document/channels.h"

/* TbChannelId; empty if the view names no plot. */
GArray *tb_view_dup_plots (GVariant *view);
/* 0 if the view has none. */
double tb_view_get_speed (GVariant *view);

/* @view, which may be NULL in all three, with these plots and this speed. */
GVariant *tb_view_dup_with (GVariant *view, const GArray *plots, double speed);
