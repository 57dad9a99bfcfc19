core_sources += files(
  'fd-atomic-file.c',
  'fd-error.c',
  'fd-file-system.c',
  'fd-id-map.c',
  'fd-json-writer.c',
  'fd-parallel.c',
  'fd-portal.c',
  'fd-span.c',
  'fd-text.c',
  'fd-trie.c',
  'fd-units.c',
)
