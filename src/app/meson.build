app_deps = [document_dep, gtk_dep, adwaita_dep]
app_lib = static_library(
  'tb-app',
  'application.c',
  'dialogs.c',
  'inspector/inspector.c',
  'inspector/slider-row.c',
  'main-window.c',
  'message-button.c',
  'monitor/channel-list.c',
  'monitor/channel-row.c',
  'monitor/monitor.c',
  'monitor/navigator.c',
  'monitor/plot-stack.c',
  'monitor/replay-bar.c',
  'panel.c',
  ui_resources,
  dependencies: app_deps,
)
# Whole, since nothing calls into the resources.
app_dep = declare_dependency(link_whole: app_lib, dependencies: app_deps)
