# Programs for the tests to record. Profilers cannot run them with a sanitizer in them.
recorded_options = ['optimization=2', 'debug=true', 'b_sanitize=none', 'b_coverage=false', 'b_lto=false']
hooks = ['-finstrument-functions']
frames = ['-fno-omit-frame-pointer']

planted_builds = {
  'planted-before': hooks + frames,
  'planted-after': hooks + frames + ['-DREGRESSION'],
  'planted-plain': ['-fomit-frame-pointer'],
}
foreach name, arguments : planted_builds
  test_depends += executable(name, 'planted.c', c_args: arguments, override_options: recorded_options)
endforeach

foreach name : ['first', 'other']
  test_depends += shared_module(name + '-plugin', 'plugin.c',
    c_args: hooks + ['-DPLUGIN_NAME=' + name], override_options: recorded_options)
endforeach

test_depends += executable('hazards', 'hazards.c',
  c_args: hooks, pie: true, dependencies: dependency('threads'), override_options: recorded_options)
test_depends += [launcher, recorder, ticks]
