core_sources += files(
  'fd-builder-copy.c',
  'fd-builder-finish.c',
  'fd-builder.c',
  'fd-frame-line.c',
  'fd-function-traits.c',
  'fd-metric-name.c',
  'fd-metrics.c',
  'fd-profile.c',
  'fd-provenance.c',
  'fd-short-name.c',
  'fd-stack-check.c',
  'fd-trace.c',
)
