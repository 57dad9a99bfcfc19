# For the tests that are written in Python, here and in ../browser and ../desktop.
python_environment = test_environment + {'PYTHONPATH': meson.project_source_root() / 'tests/support'}

foreach name : ['test-count-tests', 'test-docs', 'test-layers', 'test-translations']
  test(name, find_program(name + '.py'), suite: 'project', env: python_environment, protocol: 'tap')
endforeach
