<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/trueband/Trueband">
    <file>channel-list.ui</file>
    <file>channel-row.ui</file>
    <file alias="gtk/help-overlay.ui">help-overlay.ui</file>
    <file>inspector.ui</file>
    <file>main-window.ui</file>
    <file>message-button.ui</file>
    <file>plot-stack.ui</file>
    <file>replay-bar.ui</file>
    <file>slider-row.ui</file>
    <file>style.css</file>
    <file alias="icons/scalable/apps/org.trueband.Trueband.svg">icons/org.trueband.Trueband.svg</file>
  </gresource>
</gresources>
