plot_deps = [core_dep, cairo_dep, pango_dep]
plot_lib = static_library(
  'tb-plot',
  'alarm-log.c',
  'decimation.c',
  'footer.c',
  'header.c',
  'history.c',
  'key-split.c',
  'lanes.c',
  'painter.c',
  'picture.c',
  'plot.c',
  'series.c',
  'thresholds.c',
  'time-axis.c',
  'trace.c',
  'track.c',
  'value-axis.c',
  'viewport.c',
  'wording.c',
  dependencies: plot_deps,
)
plot_dep = declare_dependency(link_with: plot_lib, dependencies: plot_deps)
