datadir = get_option('datadir')

if has_gui
  translations = meson.project_source_root() / 'po'

  desktop_file = i18n.merge_file(input: app_id + '.desktop.in', output: '@BASENAME@', type: 'desktop',
    po_dir: translations, install: true, install_dir: datadir / 'applications')
  metainfo_file = i18n.merge_file(input: app_id + '.metainfo.xml.in', output: '@BASENAME@',
    po_dir: translations, install: true, install_dir: datadir / 'metainfo')
  mime_file = i18n.merge_file(input: app_id + '.xml.in', output: '@BASENAME@',
    po_dir: translations, install: true, install_dir: datadir / 'mime/packages')
  install_subdir('icons', install_dir: datadir)

  gnome.post_install(gtk_update_icon_cache: true, update_desktop_database: true, update_mime_database: true)
endif
