# Programs for tests to record. Whatever the build type, the first is built so that every call is a frame, and the
# second as most programs are.
busy_program = executable('busy', 'busy.c',
  c_args: '-fno-omit-frame-pointer',
  dependencies: dependency('threads'),
  override_options: ['optimization=0', 'debug=true', 'b_sanitize=none', 'b_coverage=false'],
)
winding_program = executable('winding', 'winding.c',
  c_args: '-fomit-frame-pointer',
  dependencies: dependency('threads'),
  override_options: ['optimization=2', 'debug=false', 'b_sanitize=none', 'b_coverage=false'],
)
test_depends += [busy_program, winding_program]
