io_deps = [formats_dep, soup_dep]
io_lib = static_library(
  'tb-io',
  'file.c',
  'http.c',
  'live-rows.c',
  'live.c',
  'sender-clock.c',
  'simulate.c',
  'simulated-signal.c',
  dependencies: io_deps,
)
io_dep = declare_dependency(link_with: io_lib, dependencies: io_deps)
