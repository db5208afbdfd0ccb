<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/thresher/Thresher">
    <file alias="gtk/menus.ui">menus.ui</file>
    <file>help-dialog.ui</file>
    <file>command-palette.ui</file>
    <file>trace-page.ui</file>
    <file>window.ui</file>
  </gresource>
  <!-- GtkApplication adds this to the icon theme, so that the icon needs no installing. -->
  <gresource prefix="/org/thresher/Thresher/icons/scalable/apps">
    <file>org.thresher.Thresher.svg</file>
  </gresource>
</gresources>
