/* A number with a title: a slider for its usual range, and a field for any value.
 *
 * Signals:
 *   grabbed  the user begins a drag or presses a key, which is a new step to undo
 *   moved    (double value), only when the user changed it */
#pragma once

#include <adwaita.h>

#define TB_TYPE_SLIDER_ROW (tb_slider_row_get_type ())
G_DECLARE_FINAL_TYPE (TbSliderRow, tb_slider_row, TB, SLIDER_ROW, AdwBin)

typedef struct {
  double value;
  double min, max;               /* what may be typed */
  double slider_min, slider_max; /* widened to hold the value */
  gboolean is_whole;             /* a count from 1 up, on a logarithmic slider */
} TbSliderState;

void tb_slider_row_set_title (TbSliderRow *self, const char *title);
/* Passed over during a drag, so that the slider does not move under the pointer. */
void tb_slider_row_set_state (TbSliderRow *self, TbSliderState state);
