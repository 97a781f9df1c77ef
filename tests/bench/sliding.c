/* What a sliding aggregate costs per row at two lengths, and whether it drifts in a long run.
 * Fails on drift only: the times are for the reader. An argument replaces the long run's rows. */
#include <time.h>

#include "support/harness.h"

#define SHORT_LENGTH 100
#define LONG_LENGTH 100000
#define TIMED_ROWS 3000000
#define DRIFT_ROWS 100000000
#define DRIFT_LENGTH 1000
/* In standard deviations of the noise. One step of a double is 1.2e-7 at this offset. */
#define OFFSET "1e9"
#define MAX_DRIFT 1e-6

static const char *const functions[] = { "sum", "mean", "slope", "min", "max" };

typedef struct {
  double readings[DRIFT_LENGTH]; /* the last ones, by their row modulo the length */
  guint64 n_readings;
  double results[G_N_ELEMENTS (functions)];
} Tail;

static void
on_rows (gpointer user_data, const char *node_id, const TbBatch *batch)
{
  Tail *tail = user_data;
  const guint n_rows = tb_batch_count_rows (batch);

  for (guint row = 0; *node_id == '_' && row < n_rows; row++)
    tail->readings[tail->n_readings++ % DRIFT_LENGTH] =
        tb_channel_number (batch->channels, TB_LANE_VALUE, row);
  for (guint i = 0; n_rows > 0 && i < G_N_ELEMENTS (functions); i++)
    if (g_str_equal (node_id, functions[i]))
      tail->results[i] = tb_channel_number (batch->channels, TB_LANE_VALUE, n_rows - 1);
}

/* Returns the processor time per row, in nanoseconds. Without a function it is the source's. */
static double
run (const char *function, guint length, guint64 n_rows, Tail *tail)
{
  g_autoptr (GString) nodes = g_string_new (NULL);
  g_autoptr (TbEngine) engine =
      tb_engine_new (&(TbEngineOptions){ 0 }, &(TbObserver){ .rows = on_rows }, tail);
  g_autoptr (TbGraph) graph = NULL;
  g_autoptr (GError) error = NULL;
  const clock_t start = clock ();

  g_string_printf (nodes,
                   "{'id': '_', 'op': 'simulate', 'duration': %" G_GUINT64_FORMAT ", 'signals': "
                   "{'x': {'level': " OFFSET ", 'amplitude': 20, 'noise': 1}}}",
                   n_rows);
  if (function)
    g_string_append_printf (nodes,
                            ", {'id': '%s', 'op': 'aggregate', 'in': ['_'], 'function': '%s', "
                            "'length': %u, 'step': 1}",
                            function, function, length);
  graph = tb_test_graph_new (TB_CALIBRATED, nodes->str, &error);
  g_assert_no_error (error);
  tb_engine_run (engine, graph, &error);
  g_assert_no_error (error);
  tb_engine_wait (engine);
  return (double) (clock () - start) / CLOCKS_PER_SEC * 1e9 / (double) n_rows;
}

/* The least of three, since other work on the machine only ever adds. */
static double
measure_cost_ns (const char *function, guint length)
{
  double least = INFINITY;

  for (int i = 0; i < 3; i++)
    least = fmin (least, run (function, length, TIMED_ROWS, &(Tail){ 0 }));
  return least;
}

/* How far the last result is from the same figure computed directly. A sum's is per reading. */
static double
measure_drift (const Tail *tail, guint function)
{
  long double sum = 0, moment = 0, spread = 0, min = INFINITY, max = -INFINITY;

  for (guint i = 0; i < DRIFT_LENGTH; i++) {
    const long double reading = tail->readings[(tail->n_readings + i) % DRIFT_LENGTH];
    const long double seconds = i - (DRIFT_LENGTH - 1) / 2.0L;

    sum += reading;
    moment += seconds * (reading - tail->readings[0]);
    spread += seconds * seconds;
    min = fminl (min, reading);
    max = fmaxl (max, reading);
  }
  const long double direct[] = { sum, sum / DRIFT_LENGTH, moment / spread, min, max };
  return (double) fabsl (tail->results[function] - direct[function]) /
         (function == 0 ? DRIFT_LENGTH : 1);
}

int
main (int argc, char **argv)
{
  const guint64 n_rows = argc > 1 ? g_ascii_strtoull (argv[1], NULL, 10) : DRIFT_ROWS;
  const double source_ns = measure_cost_ns (NULL, 0);
  gboolean has_drifted = FALSE;

  g_print ("Without the source's %.0f ns per row; drift after %" G_GUINT64_FORMAT " rows\n",
           source_ns, n_rows);
  g_print ("function  ns at %d  ns at %d  ratio  drift\n", SHORT_LENGTH, LONG_LENGTH);
  for (guint i = 0; i < G_N_ELEMENTS (functions); i++) {
    const double short_ns = measure_cost_ns (functions[i], SHORT_LENGTH) - source_ns;
    const double long_ns = measure_cost_ns (functions[i], LONG_LENGTH) - source_ns;
    Tail tail = { 0 };
    double drift;

    run (functions[i], DRIFT_LENGTH, n_rows, &tail);
    drift = measure_drift (&tail, i);
    has_drifted |= tail.n_readings != n_rows || !(drift <= MAX_DRIFT);
    g_print ("%-8s  %9.0f  %12.0f  %5.2f  %.1e\n", functions[i], short_ns, long_ns,
             long_ns / short_ns, drift);
  }
  return has_drifted;
}
