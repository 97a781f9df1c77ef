/* An evaluation's results as a picture: coverage and width, with a line for each experiment or
 * channel and a mark for each trial. */
#pragma once

#include "document/evaluation/trial.h"
#include "plot/picture.h"

/* Shows the trials without bias, which must have run. */
GBytes *tb_trials_render_chart (const GArray *trials, TbPictureFormat format, GError **error);

GBytes *tb_evaluation_render_chart (const TbEvaluation *evaluation, double probability,
                                    TbPictureFormat format, GError **error);
