project('flamediff', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c17', 'buildtype=debugoptimized', 'warning_level=2'],
)

app_id = 'org.flamediff.Flamediff'
has_gui = get_option('gui')
cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

add_project_arguments(
  cc.get_supported_arguments(
    '-Wcast-align', '-Wconversion', '-Wdouble-promotion', '-Wformat=2', '-Wimplicit-fallthrough',
    '-Wmissing-prototypes', '-Wshadow', '-Wstrict-prototypes', '-Wundef', '-Wvla', '-Wwrite-strings',
    '-Wno-format-nonliteral', # Translated formats are not literals.
    '-Wno-unused-parameter', # Callbacks have fixed signatures.
  ),
  '-D_GNU_SOURCE',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGETTEXT_PACKAGE="flamediff"',
  '-DFD_APP_ID="@0@"'.format(app_id),
  '-DFD_VERSION="@0@"'.format(meson.project_version()),
  language: 'c',
)

# Before version 15, clang takes a variable that is there for its cleanup for an unused one.
if cc.get_id() == 'clang' and cc.version().version_compare('< 15')
  add_project_arguments('-Wno-unused-variable', language: 'c')
endif

# GLib calls a callback through a wider type than its own, which UBSan reports since clang 17.
if get_option('b_sanitize').contains('undefined')
  add_project_arguments(cc.get_supported_arguments('-fno-sanitize=function'), language: 'c')
endif

subdir('app')
subdir('data')
subdir('po')
if get_option('tests')
  subdir('tests')
endif
