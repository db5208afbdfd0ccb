<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/thresher/Thresher/navigation">
    <file>bookmark-dialog.ui</file>
    <file>bookmark-list.ui</file>
    <file>go-to-dialog.ui</file>
  </gresource>
</gresources>
