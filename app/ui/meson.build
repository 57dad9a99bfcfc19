ui_libraries = [
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  dependency('gtksourceview-5', include_type: 'system'),
]
ui_arguments = [
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
]

ui_sources = run_command('sh', '-c', 'find . -name "*.c" | cut -c3- | sort', check: true).stdout().split()
resource_list = meson.current_build_dir() / 'ui.gresource.xml'
run_command('sh', '-c', '''{ echo '<gresources><gresource prefix="/org/flamediff/Flamediff">'
  find . -name "*.ui" -o -name "*.css" -o -name "*.svg" -o -name "*.zst" | cut -c3- | sort | sed "s|.*|<file>&</file>|"
  (cd ../../data; ls example/*.zst) | sed "s|.*|<file>&</file>|"
  echo '<file alias="icons/scalable/apps/org.flamediff.Flamediff.svg">icons/hicolor/scalable/apps/org.flamediff.Flamediff.svg</file></gresource></gresources>'; } > "$0.new"; cmp -s "$0.new" "$0" || mv "$0.new" "$0"''', resource_list, check: true)
ui_sources += gnome.compile_resources('fd-ui-resources', resource_list, source_dir: ['.', meson.project_source_root() / 'data'], c_name: 'fd_ui')

schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')
install_data(app_id + '.gschema.xml', install_dir: get_option('datadir') / 'glib-2.0/schemas')
gnome.post_install(glib_compile_schemas: true)

ui_dep = declare_dependency(
  link_whole: static_library('ui', ui_sources,
    c_args: ui_arguments,
    dependencies: [core_dep.partial_dependency(compile_args: true, includes: true), ui_libraries],
  ),
  compile_args: ui_arguments,
  dependencies: [core_dep, ui_libraries],
  sources: schemas,
)
