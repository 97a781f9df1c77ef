stream_server_dep = declare_dependency(
  link_with: static_library(
    'tb-stream-server',
    'stream-server.c',
    include_directories: test_include,
    dependencies: soup_dep,
  ),
  dependencies: soup_dep,
)

source_probe_dep = declare_dependency(
  link_with: static_library(
    'tb-source-probe',
    'source-probe.c',
    'table-cases.c',
    include_directories: test_include,
    dependencies: formats_dep,
  ),
  dependencies: formats_dep,
)

harness_dep = declare_dependency(
  link_with: static_library(
    'tb-harness',
    'harness.c',
    'program.c',
    'rows.c',
    include_directories: test_include,
    dependencies: document_dep,
  ),
  dependencies: document_dep,
)
