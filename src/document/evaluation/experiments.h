/* The built-in experiments, and the trials that each is run as. */
#pragma once

#include "document/evaluation/evaluation.h"

/* At 99% the standard error of a coverage is then 0.1 points, a fifth of the way to 98.5%. */
#define TB_RESULTS_PER_TRIAL 10000
/* What a band of 99% must cover in a trial, to count as having held. */
#define TB_LEAST_COVERAGE 0.985

typedef enum {
  TB_EXPERIMENT_OPERATOR,   /* on each signal, without and with a bias */
  TB_EXPERIMENT_CHAIN,      /* likewise */
  TB_EXPERIMENT_WINDOW,     /* on the sine at each window size, without and with a bias */
  TB_EXPERIMENT_ASSUMPTION, /* once, with a fault that the rules do not expect */
  TB_N_EXPERIMENT_KINDS,
} TbExperimentKind;

typedef struct {
  const char *name;
  const char *title; /* untranslated */
  double rows_per_result;
  /* A graph file's nodes, with single quotes. A node without `in` follows the one before it, and
   * the last is judged. $signal, $bias, $window, $rows and $seed stand for the trial's. */
  const char *nodes;
  const char *channel; /* NULL for x */
} TbExperiment;

/* By TbExperimentKind. Each list ends with a NULL name. */
extern const TbExperiment *const tb_experiments[TB_N_EXPERIMENT_KINDS];
