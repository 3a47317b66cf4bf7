<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="cave" tilewidth="16" tileheight="16" tilecount="4" columns="4">
 <image source="cave.png" width="64" height="16"/>
 <tile id="0" type="spikes">
  <properties>
   <property name="damage" type="int" value="3"/>
  </properties>
  <objectgroup>
   <object id="1" name="tip" x="0" y="0" width="8" height="4"/>
  </objectgroup>
 </tile>
 <tile id="1" type="ladder">
  <properties>
   <property name="collides" type="bool" value="true"/>
   <property name="sensor" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="2">
  <objectgroup>
   <object id="1" x="0" y="0">
    <properties>
     <property name="one_way" type="bool" value="true"/>
    </properties>
    <polyline points="0,0 16,0"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="2" duration="30"/>
   <frame tileid="3" duration="90"/>
  </animation>
 </tile>
</tileset>
