<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="thresher">
  <!-- The values are those of AdwColorScheme. -->
  <enum id="org.thresher.Thresher.ColorScheme">
    <value nick="system" value="0"/>
    <value nick="light" value="1"/>
    <value nick="dark" value="4"/>
  </enum>
  <schema id="org.thresher.Thresher" path="/org/thresher/Thresher/">
    <key name="color-scheme" enum="org.thresher.Thresher.ColorScheme">
      <default>'system'</default>
      <summary>Light or dark style</summary>
    </key>
    <key name="window-state" type="(iib)">
      <default>(1440, 900, false)</default>
      <summary>Width and height of the window, and whether it is maximized</summary>
    </key>
    <key name="graph-share" type="d">
      <range min="0" max="1"/>
      <default>0.6</default>
      <summary>Share of the height that the graph takes</summary>
    </key>
    <key name="tabs-share" type="d">
      <range min="0" max="1"/>
      <default>0.75</default>
      <summary>Share of the width that the list and the other tabs take</summary>
    </key>
    <key name="filters-share" type="d">
      <range min="0" max="1"/>
      <default>0.2</default>
      <summary>Share of the width that the Filters dialog takes while it is docked</summary>
    </key>
    <key name="float-filters" type="b">
      <default>false</default>
      <summary>Whether the Filters dialog opens as a window of its own</summary>
    </key>
    <key name="name-width" type="i">
      <default>190</default>
      <summary>Width of the graph’s column of names, in pixels</summary>
    </key>
    <key name="show-details" type="b">
      <default>true</default>
      <summary>Whether the details pane is shown</summary>
    </key>
    <key name="graph-follows-list" type="b">
      <default>true</default>
      <summary>Whether the graph moves to show the selected event</summary>
    </key>
    <key name="restore-at-start" type="b">
      <default>false</default>
      <summary>Whether the last workspace opens when there is no file to open</summary>
    </key>
    <key name="recent-files" type="as">
      <default>[]</default>
      <summary>URIs of recently opened files, the latest first</summary>
    </key>
  </schema>
</schemalist>
