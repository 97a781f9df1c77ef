cli_sources = files(
  'arguments.c',
  'inspect.c',
  'main.c',
  'ops.c',
  'plot.c',
  'run.c',
  'running.c',
)
