core_deps = [gio_dep, m_dep]
core_lib = static_library(
  'tb-core',
  'batch.c',
  'channel.c',
  'column.c',
  'error.c',
  'schema.c',
  include_directories: src_include,
  dependencies: core_deps,
)
core_dep = declare_dependency(
  link_with: core_lib,
  include_directories: src_include,
  dependencies: core_deps,
)
