foreach name : ['expression']
  unit_tests += [['expr', name, [harness_dep]]]
endforeach
