<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/flamediff/Flamediff">
    <file>hooks/flamediff_calls.py</file>
    <file>hooks/go-test.sh</file>
    <file>hooks/node.cjs</file>
    <file>hooks/flamediff_sampler.py</file>
    <file>hooks/flamediff_ticks.py</file>
    <file>hooks/sitecustomize.py</file>
  </gresource>
</gresources>
