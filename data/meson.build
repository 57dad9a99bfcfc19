datadir = get_option('datadir')

install_man('flamediff.1')
install_data('completions/flamediff.bash', rename: 'flamediff', install_dir: datadir / 'bash-completion/completions')
install_data('completions/flamediff.fish', install_dir: datadir / 'fish/vendor_completions.d')
install_data('completions/_flamediff', install_dir: datadir / 'zsh/site-functions')

if has_gui
  translations = meson.project_source_root() / 'po'

  desktop_file = i18n.merge_file(input: app_id + '.desktop.in', output: '@BASENAME@', type: 'desktop',
    po_dir: translations, install: true, install_dir: datadir / 'applications')

  # AppStream takes a screenshot only from the web, so without an address they become a comment.
  screenshot_url = get_option('screenshot_url')
  metainfo_source = configure_file(input: app_id + '.metainfo.xml.in', output: '@PLAINNAME@', configuration: {
    'SCREENSHOT_URL': screenshot_url == '' ? 'docs/images' : screenshot_url.strip('/'),
    'SCREENSHOTS_BEGIN': screenshot_url == '' ? '<!--' : '',
    'SCREENSHOTS_END': screenshot_url == '' ? '-->' : '',
  })
  metainfo_file = i18n.merge_file(input: metainfo_source, output: '@BASENAME@',
    po_dir: translations, install: true, install_dir: datadir / 'metainfo')
  mime_file = i18n.merge_file(input: app_id + '.xml.in', output: '@BASENAME@',
    po_dir: translations, install: true, install_dir: datadir / 'mime/packages')
  install_subdir('icons', install_dir: datadir)

  gnome.post_install(gtk_update_icon_cache: true, update_desktop_database: true, update_mime_database: true)
endif
