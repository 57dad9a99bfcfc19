test('test-svg-viewer', find_program('test-svg-viewer.py'), suite: 'browser', env: python_environment,
  depends: flamediff, protocol: 'tap', timeout: 300)
