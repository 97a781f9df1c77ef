unit_tests += [['cli', 'inspect', [source_probe_dep]]]
unit_tests += [['cli', 'plot', document_dep]]
