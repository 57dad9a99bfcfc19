core_sources += files(
  'fd-statistics.c',
  'fd-steps.c',
)
