unit_tests += [
  ['io', 'file', [io_dep, source_probe_dep]],
  ['io', 'http', [io_dep, source_probe_dep, stream_server_dep]],
  ['io', 'live', [io_dep, source_probe_dep]],
  ['io', 'simulate', [harness_dep]],
]
