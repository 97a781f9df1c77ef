document_deps = [plot_dep]
document_lib = static_library(
  'tb-document',
  'channels.c',
  'document.c',
  'replay.c',
  'results.c',
  'runner.c',
  'save.c',
  'tuning.c',
  'undo-stack.c',
  'view-key.c',
  dependencies: document_deps,
)
document_dep = declare_dependency(link_with: document_lib, dependencies: document_deps)
