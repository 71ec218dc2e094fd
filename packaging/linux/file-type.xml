<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-regworkbench">
    <comment>regworkbench project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="regworkbench"/>
    <glob pattern="*.regwb"/>
  </mime-type>
</mime-info>
