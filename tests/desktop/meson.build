if has_gui
  test('test-metadata', find_program('test-metadata.py'), args: [desktop_file, metainfo_file, mime_file],
    suite: 'desktop', env: python_environment, depends: flamediff, protocol: 'tap')
endif
