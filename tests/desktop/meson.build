desktop_tests = {'test-completion': [], 'test-debian': [], 'test-man-page': []}
if has_gui
  desktop_tests += {'test-install': [], 'test-instances': [], 'test-metadata': [desktop_file, metainfo_file, mime_file]}
endif

# Outside CI, test-install builds the app.
foreach name, arguments : desktop_tests
  test(name, find_program(name + '.py'), args: arguments, suite: 'desktop', env: python_environment,
    depends: flamediff, protocol: 'tap', timeout: 1200)
endforeach
