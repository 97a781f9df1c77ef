unit_tests += [['app', 'window', [app_dep, stream_server_dep]]]
