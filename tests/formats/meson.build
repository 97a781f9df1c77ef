unit_tests += [
  ['formats', 'csv-writer', [harness_dep]],
  ['formats', 'json-payload', [source_probe_dep]],
  ['formats', 'number', [formats_dep]],
  ['formats', 'table-layout', [source_probe_dep]],
  ['formats', 'table-rows', [source_probe_dep]],
  ['formats', 'table-time', [source_probe_dep]],
  ['formats', 'timestamp', [formats_dep]],
]
