# The sanitizers run the program without its window, so that both kinds of it are tested.
program = get_option('b_sanitize') == 'none' ? flamediff : headless

test_environment = {
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_DEBUG': 'fatal-warnings',
  'GSETTINGS_BACKEND': 'memory',
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(meson.current_source_dir() / 'support/leaks.supp'),
  'FLAMEDIFF': program.full_path(),
}

support_sources = files(
  'support/fd-test-binary.c',
  'support/fd-test-findings.c',
  'support/fd-test-json.c',
  'support/fd-test-leaks.c',
  'support/fd-test-library.c',
  'support/fd-test-reader.c',
  'support/fd-test-record.c',
  'support/fd-test-run.c',
  'support/fd-test-times.c',
  'support/fd-test.c',
)
support_dep = declare_dependency(
  link_with: static_library('support', support_sources,
    dependencies: core_dep.partial_dependency(compile_args: true, includes: true),
  ),
  dependencies: core_dep,
  include_directories: include_directories('.'),
)

test_depends = [program]
subdir('programs')
subdir('record')

unit_tests = [
  'test-address-space',
  'test-art',
  'test-builder',
  'test-call-graph',
  'test-call-recorder',
  'test-callgrind',
  'test-changes',
  'test-chart',
  'test-command-line',
  'test-cpuprofile',
  'test-ctf',
  'test-findings',
  'test-flamegraph-svg',
  'test-folded',
  'test-folders',
  'test-frame-style',
  'test-function-diff',
  'test-function-list',
  'test-gecko',
  'test-input',
  'test-jfr',
  'test-json',
  'test-layout',
  'test-line-costs',
  'test-matching',
  'test-metrics',
  'test-order-file',
  'test-perf-code',
  'test-perf-data',
  'test-perf-script',
  'test-perfetto',
  'test-portal',
  'test-pprof',
  'test-pstats',
  'test-query',
  'test-ranges',
  'test-search',
  'test-short-name',
  'test-simpleperf-data',
  'test-simpleperf-proto',
  'test-speedscope',
  'test-stack-check',
  'test-stack-counts',
  'test-steps',
  'test-stopping',
  'test-stored-files',
  'test-symbols',
  'test-sysprof',
  'test-trace-event',
  'test-transforms',
  'test-units',
  'test-unwinder',
  'test-verdict',
  'test-verdict-properties',
  'test-xctrace',
]
cli_tests = [
  'test-bisect',
  'test-corpus',
  'test-corpus-tools',
  'test-export',
  'test-history',
  'test-library',
  'test-library-prompts',
  'test-library-safety',
  'test-locale',
  'test-microbenchmark',
  'test-perf-recordings',
  'test-query-flags',
  'test-record',
  'test-record-runtimes',
  'test-report',
  'test-runs',
  'test-same-workload',
  'test-sending',
  'test-top',
]

# These and the window's tests begin first, so that none is left to run alone.
longest_tests = ['test-bisect', 'test-corpus', 'test-corpus-tools', 'test-record', 'test-record-runtimes']

# The cases of many programs are compiled as one library, so that they share a precompiled header. The sanitizers see
# more where nothing is optimized away.
case_options = get_option('b_sanitize') == 'none' ? [] : ['optimization=0']

foreach suite, names : {'unit': unit_tests, 'cli': cli_tests}
  sources = []
  foreach name : names
    sources += suite / name + '.c'
  endforeach
  cases = static_library(suite + '-cases', sources,
    c_pch: get_option('pch') ? '../app/base/pch/core.h' : [],
    dependencies: core_dep.partial_dependency(compile_args: true, includes: true),
    override_options: case_options,
  )
  foreach name : names
    objects = cases.extract_objects(suite / name + '.c')
    test(name, executable(suite + '-' + name, objects: objects, dependencies: support_dep),
      suite: suite, env: test_environment, depends: test_depends, protocol: 'tap', timeout: 600,
      priority: name in longest_tests ? 1 : 0)
  endforeach
endforeach

subdir('fuzz')
subdir('project')
subdir('browser')
subdir('desktop')
subdir('ui')
subdir('bench')
