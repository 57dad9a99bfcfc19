core_sources += gnome.compile_resources('fd-render-resources', 'render.gresource.xml', c_name: 'fd_render')
