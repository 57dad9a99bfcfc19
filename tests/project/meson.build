foreach name : ['test-count-tests', 'test-layers', 'test-translations']
  test(name, find_program(name + '.py'), suite: 'project', env: test_environment, protocol: 'tap')
endforeach
