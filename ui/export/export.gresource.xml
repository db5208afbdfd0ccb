<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/thresher/Thresher/export">
    <file>export-dialog.ui</file>
  </gresource>
</gresources>
