core_sources += files(
  'fd-microbenchmark.c',
  'fd-newer-version.c',
  'fd-open-path.c',
  'fd-open.c',
  'fd-originals.c',
  'fd-request.c',
  'fd-trace-search.c',
)
