core_sources += files(
  'calls/fd-call-graph-scene.c',
  'calls/fd-call-looks.c',
  'calls/fd-diagram.c',
  'calls/fd-graphviz.c',
  'calls/fd-scene.c',
  'fd-captions.c',
  'fd-font.c',
  'fd-frame-facts.c',
  'fd-frame-style.c',
  'fd-graph.c',
  'fd-layout.c',
  'fd-legend.c',
  'fd-painter.c',
  'fd-palette.c',
  'fd-viewport.c',
  'page/fd-page-cairo.c',
  'page/fd-page.c',
  'page/fd-svg.c',
  'time/fd-chart-view.c',
  'time/fd-time-marks.c',
)

core_sources += gnome.compile_resources('fd-render-resources', 'render.gresource.xml', c_name: 'fd_render')
