benchmark(
  'sliding',
  executable('bench-sliding', 'sliding.c', include_directories: test_include, dependencies: harness_dep),
  env: test_env,
  timeout: 1800,
  verbose: true,
)
