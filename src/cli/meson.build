cli_sources = files(
  'arguments.c',
  'evaluate.c',
  'inspect.c',
  'main.c',
  'ops.c',
  'overhead.c',
  'plot.c',
  'run.c',
  'running.c',
)
