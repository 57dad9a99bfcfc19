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
  'test-window-scenes',
  'test-window-symbols',
  'test-window-tables',
  'test-window-time',
  'test-window-transforms',
]
sources = []
foreach name : ui_tests
  sources += name + '.c'
endforeach
cases = static_library('cases', sources,
  c_pch: get_option('pch') ? '../../app/ui/pch/ui.h' : [],
  include_directories: '..',
  dependencies: ui_dep.partial_dependency(compile_args: true, includes: true),
  override_options: case_options,
)

# German has the longest words, and this is the smallest screen.
environments = {'test-window-scenes': {'FLAMEDIFF_SCREEN': '640x600', 'LANGUAGE': 'de'}}

foreach name : ui_tests
  test(name, with_display,
    args: executable(name, objects: cases.extract_objects(name + '.c'), dependencies: ui_support_dep),
    env: test_environment + environments.get(name, {}),
    depends: [test_depends, drag_source, schemas, translations[0]],
    suite: 'ui', protocol: 'tap', timeout: 600, priority: 1)
endforeach
