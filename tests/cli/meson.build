unit_tests += [['cli', 'inspect', [source_probe_dep]]]
