config = configuration_data()
config.set_quoted('TB_VERSION', meson.project_version())
config.set_quoted('TB_APP_ID', app_id)
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('TB_LOCALE_DIR', get_option('prefix') / get_option('localedir'))
configure_file(output: 'config.h', configuration: config)

src_include = include_directories('.')

# Each folder is a library, and includes point only up this list.
subdir('core')
subdir('expr')
subdir('ops')
subdir('formats')
subdir('io')
subdir('plot')
subdir('document')
subdir('app')
subdir('cli')
