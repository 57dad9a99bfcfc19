<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.flamediff.Flamediff" path="/org/flamediff/Flamediff/">
    <key name="window-width" type="i"><default>1400</default></key>
    <key name="window-height" type="i"><default>860</default></key>
    <key name="window-maximized" type="b"><default>false</default></key>
    <key name="show-library" type="b"><default>true</default></key>
    <key name="library-width" type="i"><default>248</default></key>
    <key name="show-inspector" type="b"><default>true</default></key>
    <key name="inspector-width" type="i"><default>288</default></key>
    <key name="tabs" type="a(sbv)">
      <default>[]</default>
      <summary>The tabs of the window that was closed last: a title, whether it was selected, and what to open</summary>
    </key>
    <key name="recent-files" type="aaay">
      <default>[]</default>
      <summary>The files of each trace that was opened lately, the latest first</summary>
    </key>
    <key name="search-folder" type="ay">
      <default>b''</default>
      <summary>The build folder that was searched last</summary>
    </key>
    <key name="search-pattern" type="s">
      <default>''</default>
      <summary>The file names that were searched for last; empty for Microbenchmark’s</summary>
    </key>
    <key name="lower-pane" type="s">
      <default>''</default>
      <summary>The page of the lower pane, or nothing if it is folded away</summary>
    </key>
    <key name="show-timeline" type="b"><default>false</default></key>
    <key name="root-at-bottom" type="b"><default>false</default></key>
    <key name="export-zoomed" type="b">
      <default>true</default>
      <summary>Whether an export holds only the part of the graph that is zoomed to</summary>
    </key>
    <key name="export-dense" type="b">
      <default>false</default>
      <summary>Whether a PNG has twice the pixels each way</summary>
    </key>
    <key name="export-dark" type="b"><default>false</default></key>
    <key name="source-folders" type="aay">
      <default>[]</default>
      <summary>Where to look for the source files that a trace names, the latest choice first</summary>
    </key>
  </schema>
</schemalist>
