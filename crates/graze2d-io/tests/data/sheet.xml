<?xml version="1.0" encoding="UTF-8"?>
<TextureAtlas imagePath="sheet.png" width="5" height="2">
  <SubTexture name="turned" x="0" y="0" width="3" height="2" rotated="true"
              frameX="-1" frameY="-1" frameWidth="4" frameHeight="4" pivotX="1" pivotY="4"/>
  <SubTexture name="fée0000" x="3" y="0" width="2" height="2" pivotX="0.5" pivotY="2"/>
  <SubTexture name="fée0001" x="3" y="0" width="2" height="2"/>
</TextureAtlas>
