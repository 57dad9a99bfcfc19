# The stand-ins come before the core, so theirs are the definitions that the linker keeps.
fuzz_dep = declare_dependency(
  sources: files('fd-fuzz-draw.c', 'fd-fuzz-show.c', 'fd-fuzz-stand-ins.c', 'fd-fuzz-targets.c'),
  link_args: '-Wl,--allow-multiple-definition',
  dependencies: core_dep,
)

test('test-replay', executable('test-replay', 'test-replay.c', dependencies: [fuzz_dep, support_dep]),
  suite: 'unit', env: test_environment, protocol: 'tap', timeout: 300)

if get_option('fuzz')
  executable('fuzzer', 'fuzzer.c', link_args: '-fsanitize=fuzzer', dependencies: fuzz_dep)
endif
