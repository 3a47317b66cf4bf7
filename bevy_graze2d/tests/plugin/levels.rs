//! Tiled maps and LDtk projects as assets.

use crate::assets::reading;
use crate::game::*;
use bevy::asset::io::memory::Dir;
use bevy::prelude::*;
use bevy_graze2d::prelude::*;
use std::path::Path;

const MAP: &str = r#"<map version="1.10" orientation="orthogonal" width="2" height="2" tilewidth="10" tileheight="10">
 <tileset firstgid="1" source="../sets/cave.tsx"/>
 <layer name="ground" width="2" height="2"><data encoding="csv">0,0,0,1</data></layer>
 <objectgroup name="things"><object id="1" type="Door" x="30" y="0" width="4" height="8"/></objectgroup>
</map>"#;

fn save_tileset(folder: &Dir, top: u32) {
    let shape = format!(r#"<object id="1" x="0" y="{top}" width="10" height="{}"/>"#, 10 - top);
    let text = format!(
        r#"<tileset name="cave" tilewidth="10" tileheight="10" tilecount="1" columns="1">
         <image source="cave.png" width="10" height="10"/>
         <tile id="0" type="Rock"><objectgroup>{shape}</objectgroup></tile></tileset>"#
    );
    folder.insert_asset_text(Path::new("sets/cave.tsx"), &text);
}

/// The class of what a ray strikes on its way down, and the height of that.
fn drop_ray(game: &mut Game, x: f32) -> Option<(String, f32)> {
    let (entity, cell, point) = game.ask(|it| {
        let struck = it.ray(Vec2::new(x, 50.0), Vec2::new(x, -50.0), Filter::ALL).unwrap()?;
        Some((struck.entity, struck.cell, struck.point()))
    })?;
    let label = game.world().get::<LevelPiece>(entity)?.label(cell)?;
    Some((label.class()?.into(), point.y.round()))
}

#[test]
fn a_tiled_map_hangs_below_its_entity_and_follows_a_reload() {
    let folder = Dir::default();
    folder.insert_asset_text(Path::new("maps/one.tmx"), MAP);
    save_tileset(&folder, 6);
    let mut game = Game::with(reading(&folder), Graze2dPlugin::default());
    let server = game.world().resource::<AssetServer>().clone();
    let level = game.spawn((LevelColliders(server.load("maps/one.tmx")), at(100.0, 0.0)));
    assert!(!colliders_ready(game.world()));
    game.settle();
    assert_eq!(drop_ray(&mut game, 105.0), None);
    assert_eq!(drop_ray(&mut game, 115.0), Some(("Rock".into(), -16.0)));
    assert_eq!(drop_ray(&mut game, 132.0), Some(("Door".into(), 0.0)));

    save_tileset(&folder, 2);
    server.reload("maps/one.tmx");
    game.until(|game| drop_ray(game, 115.0) == Some(("Rock".into(), -12.0)));
    assert_eq!(game.ask(|it| it.view().len()), 2);
    game.edit(level).despawn();
    assert_eq!(game.ask(|it| it.view().len()), 0);
}

#[test]
fn an_ldtk_project_loads_with_its_settings() {
    let project = r#"{"jsonVersion": "1.5.3", "worldLayout": "Free",
      "defs": {"entities": [], "tilesets": [], "layers": [{"uid": 1, "identifier": "Map", "__type": "IntGrid",
        "gridSize": 10, "intGridValues": [{"value": 1, "identifier": "moss"}, {"value": 2, "identifier": "wall"}]}]},
      "levels": [{"identifier": "One", "uid": 0, "worldX": 0, "worldY": 0, "pxWid": 20, "pxHei": 20,
        "layerInstances": [{"__identifier": "Map", "__type": "IntGrid", "__cWid": 2, "__cHei": 2,
          "__gridSize": 10, "layerDefUid": 1, "visible": true, "intGridCsv": [0, 2, 1, 0]}]}]}"#;
    let folder = Dir::default();
    folder.insert_asset_text(Path::new("world.ldtk"), project);
    let mut game = Game::with(reading(&folder), Graze2dPlugin::default());
    let server = game.world().resource::<AssetServer>().clone();
    let choose = |settings: &mut LevelSettings| settings.solid = vec!["moss".into()];
    game.spawn(LevelColliders(server.load_builder().with_settings(choose).load("world.ldtk")));
    game.settle();
    assert_eq!([5.0, 15.0].map(|x| drop_ray(&mut game, x)), [Some(("moss".into(), -10.0)), None]);
}
