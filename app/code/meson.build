core_sources += files(
  'fd-code-file.c',
  'fd-git.c',
  'fd-traced-code.c',
)
