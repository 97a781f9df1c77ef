<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/trueband/examples">
    <file>hydraulic.trueband</file>
  </gresource>
</gresources>
