unit_tests += [
  ['document', 'document', document_dep],
  ['document', 'evaluation', harness_dep],
  ['document', 'replay', document_dep],
]
