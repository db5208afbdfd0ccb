<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/thresher/Thresher/filter">
    <file>choice-row.ui</file>
    <file>empty-notice.ui</file>
    <file>expression-entry.ui</file>
    <file>filter-bar.ui</file>
    <file>mask-switches.ui</file>
    <file>rule-dialog.ui</file>
    <file>time-dialog.ui</file>
  </gresource>
</gresources>
