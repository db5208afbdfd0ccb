<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/thresher/Thresher/statistics">
    <file>sheet-view.ui</file>
  </gresource>
</gresources>
