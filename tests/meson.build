test_environment = {
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'fatal-warnings',
  'GSETTINGS_BACKEND': 'memory',
  'LC_ALL': 'C.UTF-8',
  'FLAMEDIFF': flamediff.full_path(),
}

support_sources = run_command('sh', '-c', 'ls support/*.c', check: true).stdout().split()
support_dep = declare_dependency(
  link_with: static_library('support', support_sources, dependencies: core_dep.partial_dependency(compile_args: true, includes: true)),
  dependencies: core_dep,
  include_directories: include_directories('.'),
)

test_depends = [flamediff]
foreach folder : ['programs', 'record']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach

foreach suite : ['unit', 'cli']
  foreach source : run_command('sh', '-c', 'ls ' + suite + '/test-*.c', check: false).stdout().split()
    name = fs.stem(source)
    test(name, executable(suite + '-' + name, source, dependencies: support_dep),
      suite: suite, env: test_environment, depends: test_depends, protocol: 'tap', timeout: 300)
  endforeach
endforeach

foreach folder : ['fuzz', 'project', 'browser', 'desktop', 'ui', 'bench']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
