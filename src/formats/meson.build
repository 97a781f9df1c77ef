formats_deps = [core_dep, json_dep]
formats_lib = static_library(
  'tb-formats',
  'json-writer.c',
  'number.c',
  'timestamp.c',
  dependencies: formats_deps,
)
formats_dep = declare_dependency(link_with: formats_lib, dependencies: formats_deps)
