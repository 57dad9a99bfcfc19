<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/flamediff/Flamediff">
    <file alias="fd-svg-viewer.js">page/fd-svg-viewer.js</file>
  </gresource>
</gresources>
