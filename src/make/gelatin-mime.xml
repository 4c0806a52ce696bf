<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- Older desktops take every .obj for a TGIF drawing, hence the weight. -->
  <mime-type type="model/obj">
    <comment>OBJ 3D model</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.obj" weight="60"/>
  </mime-type>
  <mime-type type="model/x-ply">
    <comment>PLY 3D model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX 3D model</comment>
    <glob pattern="*.fbx"/>
  </mime-type>
  <mime-type type="model/vnd.collada+xml">
    <comment>Collada 3D model</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.dae"/>
  </mime-type>
  <mime-type type="application/x-gelatin-mesh">
    <comment>Gelatin model</comment>
    <icon name="gelatin"/>
    <glob pattern="*.gelmesh"/>
  </mime-type>
</mime-info>
