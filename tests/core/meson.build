foreach name : ['batch', 'graph', 'intake', 'quantities', 'window']
  unit_tests += [['core', name, [harness_dep]]]
endforeach
