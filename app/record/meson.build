core_sources += files(
  'fd-child.c',
  'fd-command-line.c',
  'fd-profiler-callgrind.c',
  'fd-profiler-calls.c',
  'fd-profiler-go.c',
  'fd-profiler-java.c',
  'fd-profiler-node.c',
  'fd-profiler-perf.c',
  'fd-profiler-python.c',
  'fd-profiler.c',
  'fd-record-plan.c',
  'fd-record-save.c',
  'fd-recording.c',
  'fd-round.c',
  'fd-runtime.c',
  'fd-stop-signals.c',
)

core_sources += gnome.compile_resources('fd-record-resources', 'record.gresource.xml', c_name: 'fd_record')

recorder_folder = get_option('libdir') / meson.project_name()

launcher = executable('flamediff-launcher', 'launcher/fd-launcher.c',
  include_directories: app_includes,
  override_options: ['b_sanitize=none', 'b_coverage=false'],
  install: true,
  install_dir: recorder_folder,
)

# The call recorder is loaded into other people's programs, so it needs nothing but libc and is never
# built with a sanitizer. Its symbols are bound at once, because a signal handler may be its first caller.
has_recorder = cc.has_function('_dl_find_object', prefix: '#define _GNU_SOURCE\n#include <dlfcn.h>')
recorder = []
if has_recorder
  recorder = shared_module('flamediff-calls',
    files(
      'preload/fd-arena.c',
      'preload/fd-clock.c',
      'preload/fd-code.c',
      'preload/fd-hooks.c',
      'preload/fd-memo.c',
      'preload/fd-stack.c',
      'preload/fd-store.c',
      'preload/fd-tree.c',
    ),
    c_args: ['-ftls-model=initial-exec', '-fno-tree-vectorize'],
    link_args: ['-Wl,-z,now', '-Wl,-z,defs'],
    include_directories: app_includes,
    gnu_symbol_visibility: 'hidden',
    override_options: ['optimization=2', 'b_sanitize=none', 'b_coverage=false'],
    install: true,
    install_dir: recorder_folder,
  )
endif

# This is loaded into Python, which has the symbols that it lacks.
ticks = shared_module('flamediff-ticks', 'ticks/fd-ticks.c',
  c_args: ['-ftls-model=initial-exec'],
  link_args: ['-Wl,-z,now'],
  override_options: ['b_sanitize=none', 'b_coverage=false'],
  install: true,
  install_dir: recorder_folder,
)

# The program looks for these from its own folder, so that an installed copy can be moved.
way_to_prefix = []
foreach part : get_option('bindir').split('/')
  way_to_prefix += '..'
endforeach
core_arguments += '-DFD_RECORDER_FOLDER="@0@"'.format('/'.join(way_to_prefix) / recorder_folder)
