ops_deps = [core_dep, expr_dep]
ops_lib = static_library(
  'tb-ops',
  'aggregate.c',
  'alarm.c',
  'fill.c',
  'filter-track.c',
  'filter.c',
  'formula.c',
  'gap.c',
  'grouper.c',
  'join-columns.c',
  'join.c',
  'passband.c',
  'readings.c',
  'resample-track.c',
  'resample.c',
  'resampler.c',
  'size-control.c',
  'spans.c',
  'summary.c',
  dependencies: ops_deps,
)
ops_dep = declare_dependency(link_with: ops_lib, dependencies: ops_deps)
