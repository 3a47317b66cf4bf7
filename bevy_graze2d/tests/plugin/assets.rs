use crate::game::*;
use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::asset::{AssetLoadFailedEvent, AssetPlugin};
use bevy::prelude::*;
use bevy_graze2d::prelude::*;
use std::path::Path;

const NAME: &str = "ball.json";

fn save(folder: &Dir, radius: f32) {
    let part = format!(r#"{{"type": "circle", "center": [0, 0], "radius": {radius}}}"#);
    let frames = format!(r#"[{{"name": "ball", "parts": [{part}]}}]"#);
    let text =
        format!("\u{feff}{{\"format\": \"graze2d\",\r\n\"version\": 1, \"frames\": {frames}}}");
    folder.insert_asset_text(Path::new(NAME), &text);
}

pub fn reading(folder: &Dir) -> App {
    let (mut app, root) = (App::new(), folder.clone());
    let source =
        AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    app.register_asset_source(AssetSourceId::Default, source);
    app
}

fn spawn(game: &mut Game) -> AssetServer {
    let server = game.world().resource::<AssetServer>().clone();
    game.spawn(Collider::from_file(server.load(NAME)));
    server
}

#[test]
fn a_reloaded_file_changes_its_colliders_and_a_broken_one_leaves_them() {
    let folder = Dir::default();
    save(&folder, 2.0);
    let mut game = Game::with(reading(&folder), Graze2dPlugin::default());
    let server = spawn(&mut game);
    game.until(|game| game.is_solid([1.0, 0.0]));
    assert!(!game.is_solid([4.0, 0.0]));

    // This is the call that Bevy's file watcher makes.
    save(&folder, 5.0);
    server.reload(NAME);
    game.until(|game| game.is_solid([4.0, 0.0]));

    save(&folder, -1.0);
    server.reload(NAME);
    game.until(|game| !game.drain::<AssetLoadFailedEvent<ColliderFile>>().is_empty());
    game.update();
    assert!(game.is_solid([4.0, 0.0]));
    assert_eq!(warnings(), [""; 0]);
}

#[test]
fn a_broken_file_warns_with_the_cause_and_works_once_mended() {
    let folder = Dir::default();
    save(&folder, -1.0);
    let mut game = Game::with(reading(&folder), Graze2dPlugin::default());
    let server = spawn(&mut game);
    game.until(|_| warnings().iter().any(|text| text.contains(NAME) && text.contains("radius")));
    save(&folder, 2.0);
    server.reload(NAME);
    game.until(|game| game.is_solid([1.0, 0.0]));
}

#[test]
fn the_plugin_may_come_before_bevys() {
    let folder = Dir::default();
    save(&folder, 2.0);
    let mut game = Game(reading(&folder));
    game.add_plugins((Graze2dPlugin::default(), MinimalPlugins, AssetPlugin::default())).finish();
    spawn(&mut game);
    game.until(|game| game.is_solid([1.0, 0.0]));
}

#[test]
fn a_folder_loads_with_its_collider_file_and_other_json() {
    let folder = Dir::default();
    let frames =
        r#"[{"name": "ball", "parts": [{"type": "circle", "center": [0, 0], "radius": 2}]}]"#;
    let text = format!(r#"{{"format": "graze2d", "version": 1, "frames": {frames}}}"#);
    folder.insert_asset_text(Path::new("art/colliders.json"), &text);
    folder.insert_asset_text(Path::new("art/sheet.json"), r#"{"frames": {}}"#);
    let mut game = Game::with(reading(&folder), Graze2dPlugin::default());
    let server = game.world().resource::<AssetServer>().clone();
    let art = server.load_folder("art");
    game.until(|_| server.is_loaded_with_dependencies(&art));
    game.spawn(Collider::from_file(server.get_handle("art/colliders.json").unwrap()));
    game.update();
    assert!(game.is_solid([1.0, 0.0]));
}
