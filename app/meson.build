core_libraries = [
  cc.find_library('m'),
  cc.find_library('iberty'),
  dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system'),
]
foreach name : [
  'babeltrace2', 'json-glib-1.0', 'libarchive', 'libdw', 'libpcre2-8', 'libxxhash', 'libzstd', 'pangocairo', 'yajl', 'zlib',
]
  core_libraries += dependency(name, include_type: 'system')
endforeach

app_includes = include_directories('.')
core_sources = []
core_arguments = get_option('fuzz') ? ['-fsanitize=fuzzer-no-link'] : []
subdir('base')
subdir('stats')
subdir('model')
subdir('formats')
subdir('verdict')
subdir('analysis')
subdir('render')
subdir('code')
subdir('store')
subdir('library')
subdir('open')
subdir('export')
subdir('record')
subdir('history')
subdir('cli')

core_dep = declare_dependency(
  link_whole: static_library('core', core_sources,
    c_args: core_arguments,
    c_pch: get_option('pch') ? 'base/pch/core.h' : [],
    dependencies: core_libraries,
  ),
  dependencies: core_libraries,
  include_directories: app_includes,
)

face_dep = core_dep
if has_gui
  subdir('ui')
  face_dep = ui_dep
endif

# Only main.c knows the prefix, so that choosing another compiles little again.
locale_argument = '-DFD_LOCALEDIR="@0@"'.format(get_option('prefix') / get_option('localedir'))

flamediff = executable('flamediff', 'main.c',
  c_args: [locale_argument, '-DFD_HAS_GUI=@0@'.format(has_gui.to_int())],
  dependencies: face_dep,
  install: true,
)

# What -Dgui=false gives, for the tests. They start it thousands of times, and relocating what the sanitizers add to it
# would take an eighth of each start.
headless = executable('flamediff-headless', 'main.c',
  c_args: [locale_argument, '-DFD_HAS_GUI=0'],
  link_args: '-no-pie',
  dependencies: core_dep,
  build_by_default: false,
)
