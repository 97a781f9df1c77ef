unit_tests += [['cli', 'evaluate', harness_dep]]
unit_tests += [['cli', 'inspect', [harness_dep, source_probe_dep]]]
unit_tests += [['cli', 'plot', harness_dep]]
unit_tests += [['cli', 'run', [harness_dep, stream_server_dep]]]
