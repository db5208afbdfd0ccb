<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/thresher/Thresher/record">
    <file preprocess="xml-stripblanks">event-row.ui</file>
    <file preprocess="xml-stripblanks">event-tree.ui</file>
    <file preprocess="xml-stripblanks">recipe-form.ui</file>
    <file preprocess="xml-stripblanks">record-dialog.ui</file>
  </gresource>
</gresources>
