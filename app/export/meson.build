core_sources += files(
  'fd-annotation.c',
  'fd-csv.c',
  'fd-export-dot.c',
  'fd-export-folded.c',
  'fd-export-functions.c',
  'fd-export-picture.c',
  'fd-export-pprof.c',
  'fd-export-saved.c',
  'fd-export.c',
  'fd-redactor.c',
  'order/fd-call-clusters.c',
  'order/fd-order-file.c',
)
