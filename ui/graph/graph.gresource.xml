<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/thresher/Thresher/graph">
    <file>lanes-dialog.ui</file>
    <file>plot-dialog.ui</file>
  </gresource>
</gresources>
