core_sources += files(
  'fd-history-chart.c',
  'fd-history-report.c',
  'fd-history.c',
)
