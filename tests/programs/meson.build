# Programs for tests to record. They are built plainly whatever the build type, so that every call is a frame.
busy_program = executable('busy', 'busy.c',
  c_args: '-fno-omit-frame-pointer',
  dependencies: dependency('threads'),
  override_options: ['optimization=0', 'debug=true', 'b_sanitize=none', 'b_coverage=false'],
)
test_depends += busy_program
