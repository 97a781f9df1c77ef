unit_tests += [
  ['formats', 'number', [formats_dep]],
  ['formats', 'timestamp', [formats_dep]],
]
