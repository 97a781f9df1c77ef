ui_resources = gnome.compile_resources(
  'ui-resources',
  'trueband.gresource.xml',
  source_dir: ['.', '../data'],
  c_name: 'tb_ui',
)
