core_sources += files(
  'fd-document.c',
  'fd-microbenchmark.c',
  'fd-newer-version.c',
  'fd-request.c',
  'fd-source.c',
  'fd-trace-search.c',
)
