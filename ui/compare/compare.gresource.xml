<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/thresher/Thresher/compare">
    <file>compare-view.ui</file>
  </gresource>
</gresources>
