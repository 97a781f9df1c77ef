foreach name : ['aggregate', 'alarm', 'every-operator', 'fill', 'filter', 'formula', 'join', 'reducing', 'resample', 'size-control', 'spectrum']
  unit_tests += [['ops', name, [harness_dep]]]
endforeach
