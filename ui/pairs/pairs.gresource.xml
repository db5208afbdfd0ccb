<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/thresher/Thresher/pairs">
    <file>pairs-dialog.ui</file>
    <file>pairs-panel.ui</file>
    <file>side-chooser.ui</file>
  </gresource>
</gresources>
