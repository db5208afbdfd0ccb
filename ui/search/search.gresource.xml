<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/thresher/Thresher/search">
    <file>search-bar.ui</file>
  </gresource>
</gresources>
