<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/thresher/Thresher/flame">
    <file>flame-panel.ui</file>
    <file>source-button.ui</file>
  </gresource>
</gresources>
