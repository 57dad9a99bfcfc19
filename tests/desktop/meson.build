desktop_environment = test_environment + {'PYTHONPATH': meson.current_source_dir() / '../project'}

if has_gui
  test('test-metadata', find_program('test-metadata.py'), args: [desktop_file, metainfo_file, mime_file],
    suite: 'desktop', env: desktop_environment, depends: flamediff, protocol: 'tap')
endif
