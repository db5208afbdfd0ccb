<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/thresher/Thresher">
    <file>banner.ui</file>
    <file>progress-view.ui</file>
    <file>style.css</file>
    <file>tab-pane.ui</file>
  </gresource>
</gresources>
