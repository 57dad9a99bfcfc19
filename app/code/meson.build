core_sources += files(
  'fd-code-file.c',
  'fd-function-diff.c',
  'fd-git.c',
  'fd-traced-code.c',
)
