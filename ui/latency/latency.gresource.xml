<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/thresher/Thresher/latency">
    <file>explanation-pane.ui</file>
    <file>latency-view.ui</file>
  </gresource>
</gresources>
