core_sources += files(
  'fd-bisect.c',
  'fd-build-stamp.c',
  'fd-builds.c',
  'fd-checkout-paths.c',
  'fd-checkout.c',
  'fd-history-chart.c',
  'fd-history-fill.c',
  'fd-history-record.c',
  'fd-history-report.c',
  'fd-history.c',
  'fd-opened-files.c',
)
