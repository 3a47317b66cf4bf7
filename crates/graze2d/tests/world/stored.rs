//! Stored forms. The files in `tests/data` are of version 1, and must open for good.

use crate::common::{ball, level, shape, step};
use graze2d::{Body, BodyId, Filter, Motion, Part, Pose, Shape, Tile, TileMap, World};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

const SHAPE: &str = include_str!("../data/shape-1.json");
const TILE_MAP: &str = include_str!("../data/tile-map-1.json");
const WORLD: &str = include_str!("../data/world-1.json");
const SHAPE_BYTES: &[u8] = include_bytes!("../data/shape-1.postcard");
const TILE_MAP_BYTES: &[u8] = include_bytes!("../data/tile-map-1.postcard");
const WORLD_BYTES: &[u8] = include_bytes!("../data/world-1.postcard");

/// Reads a value that other data follows, as in a game's own save file.
fn from_postcard<T: DeserializeOwned>(bytes: &[u8]) -> T {
    let (value, next) = postcard::from_bytes::<(T, u8)>(&[bytes, &[77]].concat()).unwrap();
    assert_eq!(next, 77);
    value
}

fn every_kind_of_part() -> Shape {
    Shape::new([
        Part::circle([0.0, 0.0], 4.0).named("head").with_layers(3).with_mask(5),
        Part::capsule([0.0, 0.0], [9.0, 0.0], 1.0).named("sword"),
        Part::rect([-2.0, 4.0], [2.0, 8.0]).rounded(0.5).sensor(true),
        Part::polygon([[-9.0, -9.0], [-3.0, -9.0], [-9.0, -3.0]]).with_hole([
            [-8.0, -8.0],
            [-7.0, -8.0],
            [-8.0, -7.0],
        ]),
        Part::polyline([[0.0, -9.0], [4.0, -9.0], [6.0, -7.0]]).one_way([0.0, -1.0]),
    ])
    .unwrap()
}

/// Has a run that is longer than one stored run can be, a second chunk and every orientation.
fn every_kind_of_tile() -> TileMap {
    let shapes = [shape(Part::rect([0.0, 0.0], [8.0, 4.0])), every_kind_of_part()];
    let mut map = TileMap::new([300, 40], [8.0, 4.0], shapes).unwrap();
    (0..300).for_each(|x| map.set([x, 39], Some(Tile::new(0))).unwrap());
    for x in 0..8 {
        let tile = Tile::new(1).flip_x(x & 1 != 0).flip_y(x & 2 != 0).transposed(x & 4 != 0);
        map.set([x + 30, 2], Some(tile)).unwrap();
    }
    map
}

/// Caught in mid-step, with an overlap that stays, one that ends and one owed to a removed body.
fn every_kind_of_state() -> World<String> {
    let mut world = World::wrapping(Some(320.0), None).unwrap();
    world.set_part_events(true);
    let mut map = level(&["  / ", "####"]);
    map.set([3, 0], Some(Tile::new(1).flip_x(true).transposed(true))).unwrap();
    let (coin, pose) =
        (ball(1.0), Pose::new([100.0, 0.0]).with_angle(0.25).with_scale(2.0).with_flip(true));
    let [_, _, hero, gone, leaving] = [
        Body::tiles(map, "map".to_owned()).with_layers(6),
        Body::new(&coin, "resting".into()).at([8.0, 15.5]).one_way([1.0, 0.0]),
        Body::new(&every_kind_of_part(), "hero".into()).at(pose).with_mask(7),
        Body::new(&coin, "gone".into()).at([104.0, 0.0]).sensor(true),
        Body::new(&coin, "leaving".into()).at([97.0, 0.0]).sensor(true),
    ]
    .map(|body| world.insert(body).unwrap());
    world.set_part_enabled(hero, "sword", false).unwrap();
    world.set_part_enabled(hero, 3, false).unwrap();
    step(&mut world);
    world.remove(gone).unwrap();
    world.move_by(leaving, Motion::new([-150.0, 0.0]).turning(1.0)).unwrap();
    world
}

#[test]
fn a_version_1_shape_opens_whole() {
    assert_eq!(serde_json::from_str::<Shape>(SHAPE).unwrap(), every_kind_of_part());
    assert_eq!(from_postcard::<Shape>(SHAPE_BYTES), every_kind_of_part());
}

#[test]
fn a_version_1_tile_map_opens_whole() {
    let built = every_kind_of_tile();
    for stored in
        [serde_json::from_str::<TileMap>(TILE_MAP).unwrap(), from_postcard(TILE_MAP_BYTES)]
    {
        assert_eq!((stored.size(), stored.cell_size()), (built.size(), built.cell_size()));
        assert_eq!(stored.shapes(), built.shapes());
        for cell in (0..300).flat_map(|x| (0..40).map(move |y| [x, y])) {
            assert_eq!(stored.get(cell), built.get(cell), "{cell:?}");
        }
    }
}

/// JSON pins the names of the fields, and postcard their order.
#[test]
fn what_version_1_can_hold_is_written_as_it_was() {
    fn check(value: &impl serde::Serialize, text: &str, bytes: &[u8]) {
        assert_eq!(serde_json::to_string(value).unwrap(), text.trim_end());
        assert_eq!(postcard::to_allocvec(value).unwrap(), bytes);
    }
    check(&every_kind_of_part(), SHAPE, SHAPE_BYTES);
    check(&every_kind_of_tile(), TILE_MAP, TILE_MAP_BYTES);
    check(&every_kind_of_state(), WORLD, WORLD_BYTES);
}

#[test]
fn a_version_1_world_opens_whole_and_continues() {
    continues_as_built(serde_json::from_str(WORLD).unwrap());
    continues_as_built(from_postcard(WORLD_BYTES));
}

fn continues_as_built(mut stored: World<String>) {
    let mut built = every_kind_of_state();
    assert_eq!(stored.state_hash(), built.state_hash());
    let events = step(&mut stored);
    assert_eq!(events, step(&mut built));
    assert_eq!(events[..4], ["+map leaving", "-map leaving", "-hero gone", "-hero leaving"]);
    assert!(events.contains(&"-hero.head gone.?".into()));
    let [a, b] =
        [stored, built].map(|mut world| world.insert(Body::new(&ball(1.0), String::new())));
    assert_eq!(a, b);
}

#[test]
fn a_restored_map_has_the_same_bounds() {
    let tall = shape(Part::rect([0.0, -30.0], [8.0, 8.0]));
    let mut world = World::new();
    let id =
        world.insert(Body::tiles(TileMap::new([4, 4], [8.0; 2], [tall]).unwrap(), ())).unwrap();
    for tile in [Some(Tile::new(0)), None] {
        world.set_tile(id, [0, 0], tile).unwrap();
        let restored: World = serde_json::from_value(json!(world)).unwrap();
        assert_eq!(restored.bounds(id), world.bounds(id));
    }
}

fn with(pointer: &str, value: &Value) -> serde_json::Result<World<String>> {
    let mut stored: Value = serde_json::from_str(WORLD).unwrap();
    *stored.pointer_mut(pointer).expect(pointer) = value.clone();
    serde_json::from_value(stored)
}

#[test]
fn a_damaged_world_is_refused_with_the_reason() {
    let damage = [
        ("/version", json!(2), "newer version"),
        ("/periods/0", json!(-1), "period"),
        ("/periods/0", json!(8), "period"),
        ("/shapes/0/0/radius", json!(-1), "radius"),
        ("/slots/0/1/collider/tiles/size/0", json!(2), "outside"),
        ("/slots/1/1/collider/shape", json!(9), "contradicts"),
        ("/slots/1/1", json!(null), "contradicts"),
        ("/slots/2/0", json!(5), "contradicts"),
        ("/free", json!([3, 3]), "contradicts"),
        ("/parts_off/0/0", json!(77), "contradicts"),
        ("/overlaps", json!([]), "contradicts"),
        ("/overlaps/0/1/slot", json!(0), "contradicts"),
        ("/departed", json!([]), "contradicts"),
    ];
    for (pointer, value, reason) in damage {
        let error = with(pointer, &value).expect_err(pointer).to_string();
        assert!(error.contains(reason), "{pointer}: {error}");
    }
    for end in (0..WORLD.len() - 2).step_by(97) {
        assert!(serde_json::from_str::<World<String>>(&WORLD[..end]).is_err());
    }
    for end in 0..WORLD_BYTES.len() {
        assert!(postcard::from_bytes::<World<String>>(&WORLD_BYTES[..end]).is_err());
    }
}

fn pointers(value: &Value, path: String, out: &mut Vec<String>) {
    match value {
        Value::Array(items) => (0..)
            .zip(items)
            .for_each(|(i, item): (u32, _)| pointers(item, format!("{path}/{i}"), out)),
        Value::Object(fields) => {
            fields.iter().for_each(|(key, item)| pointers(item, format!("{path}/{key}"), out))
        }
        _ => {}
    }
    out.push(path);
}

#[test]
fn whatever_damage_gets_through_leaves_a_world_that_works() {
    let mut all = Vec::new();
    pointers(&serde_json::from_str(WORLD).unwrap(), String::new(), &mut all);
    let values =
        [json!(0), json!(3), json!(-1e7), json!(1e39), json!(u32::MAX), json!(null), json!([])];
    for (pointer, value) in
        all.iter().flat_map(|pointer| values.iter().map(move |value| (pointer, value)))
    {
        let Ok(mut world) = with(pointer, value) else { continue };
        world.validate();
        world.view().k_nearest([0.0, 0.0], 9, Filter::ALL, &mut Vec::new()).unwrap();
        step(&mut world);
        world.insert(Body::new(&ball(0.0), String::new())).unwrap();
        Vec::<BodyId>::from_iter(world.ids())
            .into_iter()
            .for_each(|id| drop(world.remove(id).unwrap()));
        assert!(step(&mut world).iter().all(|event| event.starts_with('-')), "{pointer}: {value}");
        assert!(world.is_empty() && step(&mut world).is_empty(), "{pointer}: {value}");
    }
}
