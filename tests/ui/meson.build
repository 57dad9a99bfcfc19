if not has_gui
  subdir_done()
endif

with_display = find_program('with-display')
drag_source = executable('drag-source', 'drag-source.c', c_args: ui_arguments, dependencies: ui_libraries)
ui_support_dep = declare_dependency(
  link_with: static_library('ui-support', 'support/fd-ui-input.c', 'support/fd-ui-test.c',
    include_directories: '..',
    dependencies: ui_dep.partial_dependency(compile_args: true, includes: true),
  ),
  dependencies: [support_dep, ui_dep],
)

ui_tests = [
  'test-window-calls',
  'test-window-export',
  'test-window-findings',
  'test-window-graph',
  'test-window-history',
  'test-window-library',
  'test-window-opening',
  'test-window-record',
  'test-window-symbols',
  'test-window-tables',
  'test-window-time',
  'test-window-transforms',
]
foreach name : ui_tests
  test(name, with_display, args: executable(name, name + '.c', dependencies: ui_support_dep),
    suite: 'ui', env: test_environment, depends: [test_depends, drag_source], protocol: 'tap', timeout: 600)
endforeach

# German has the longest words, and this is the smallest screen.
test('test-window-scenes', with_display,
  args: executable('test-window-scenes', 'test-window-scenes.c', dependencies: ui_support_dep),
  env: test_environment + {'FLAMEDIFF_SCREEN': '640x600', 'LANGUAGE': 'de'},
  suite: 'ui', depends: [test_depends, translations[0]], protocol: 'tap', timeout: 600)
