examples = gnome.compile_resources(
  'examples',
  meson.project_source_root() / 'data/examples/examples.gresource.xml',
  source_dir: meson.project_source_root() / 'data/examples',
  c_name: 'tb_examples',
)

document_deps = [io_dep, ops_dep, plot_dep]
document_lib = static_library(
  'tb-document',
  'channels.c',
  'document.c',
  'evaluation/chart.c',
  'evaluation/evaluation.c',
  'evaluation/experiments.c',
  'evaluation/json.c',
  'evaluation/score.c',
  'evaluation/tables.c',
  'evaluation/trial.c',
  'evaluation/truth.c',
  'open.c',
  'operators.c',
  'replay.c',
  'results.c',
  'runner.c',
  'save.c',
  'tuning.c',
  'undo-stack.c',
  'view-key.c',
  examples,
  dependencies: document_deps,
)
document_dep = declare_dependency(link_with: document_lib, dependencies: document_deps)
