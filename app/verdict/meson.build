core_sources += files(
  'fd-call-blame.c',
  'fd-candidates.c',
  'fd-change-test.c',
  'fd-comparability.c',
  'fd-cost-table.c',
  'fd-culprit-search.c',
  'fd-finding.c',
  'fd-gate.c',
  'fd-reasons.c',
  'fd-run-scales.c',
  'fd-verdict-words.c',
  'fd-verdict.c',
)
