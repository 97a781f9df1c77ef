foreach name : ['axes', 'drawing', 'history']
  unit_tests += [['plot', name, plot_dep]]
endforeach
