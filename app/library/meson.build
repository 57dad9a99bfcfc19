core_sources += files(
  'fd-library-edit.c',
  'fd-library-entry.c',
  'fd-library-save.c',
  'fd-library-undo.c',
  'fd-library.c',
  'fd-transform-sets.c',
)
