<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/thresher/Thresher/files">
    <file>file-group.ui</file>
    <file>files-dialog.ui</file>
  </gresource>
</gresources>
