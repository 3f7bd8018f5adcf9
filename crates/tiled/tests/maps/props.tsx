<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="props" tilewidth="40" tileheight="20" tilecount="2" columns="0" objectalignment="bottom">
 <tileoffset x="1" y="-2"/>
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0" type="barrel">
  <image width="12" height="14" source="barrel.png"/>
  <objectgroup>
   <object id="1" x="0" y="4" width="12" height="10"/>
   <object id="2" type="lid" x="4" y="0" width="4" height="4">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
 <tile id="5">
  <image width="40" height="20" source="cart.png"/>
 </tile>
</tileset>
