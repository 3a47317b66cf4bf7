//! Stored forms. The files in `tests/data` are of versions 1 and 2, and must open for good.

use crate::common::{ball, level, shape, step};
use graze2d::{
    Body, BodyId, Events, Filter, Motion, Part, Pose, Shape, Tile, TileMap, Vec2, World,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::collections::BTreeSet;

const SHAPE: &str = include_str!("../data/shape-1.json");
const TILE_MAP: &str = include_str!("../data/tile-map-1.json");
const WORLD: &str = include_str!("../data/world-1.json");
const SHAPE_BYTES: &[u8] = include_bytes!("../data/shape-1.postcard");
const TILE_MAP_BYTES: &[u8] = include_bytes!("../data/tile-map-1.postcard");
const WORLD_BYTES: &[u8] = include_bytes!("../data/world-1.postcard");
const WORLD_2: &str = include_str!("../data/world-2.json");
const WORLD_2_BYTES: &[u8] = include_bytes!("../data/world-2.postcard");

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
    assert_eq!(events[..4], ["-hero gone", "-hero leaving", "+map leaving", "-map leaving"]);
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

/// All that version 1 cannot hold, but for a path, whose very bits a slide may change.
fn every_later_kind_of_state() -> World<String> {
    let mut world = World::new();
    world.set_part_events(true);
    world.set_layers_muted(8, 24, true);
    let belt = shape(Part::rect([-50.0, 5.0], [50.0, 9.0]).conveyor([2.0, 0.0]));
    let limb =
        |name: &str, layers| shape(Part::circle([0.0; 2], 1.0).named(name).with_layers(layers));
    let [_, _, fighter, _, _] = [
        Body::new(&belt, "belt".to_owned()).conveyor([0.0, -1.0]).with_group(3),
        Body::new(&ball(1.0), "hero".into()).character(true),
        Body::new(&limb("fist", 4), "fighter".into()).at([-1.0, 0.0]),
        Body::new(&ball(1.0), "ghost".into()).at([10.0, 4.0]).muted(true),
        Body::new(&ball(1.0), "coin".into()).at([10.0, 3.0]).sensor(true),
    ]
    .map(|body| world.insert(body).unwrap());
    step(&mut world);
    world.set_shape(fighter, &limb("foot", 2)).unwrap();
    world
}

#[test]
fn what_version_2_adds_is_written_as_it_was_and_opens_whole() {
    let built = every_later_kind_of_state();
    assert_eq!(serde_json::to_string(&built).unwrap(), WORLD_2.trim_end());
    assert_eq!(postcard::to_allocvec(&built).unwrap(), WORLD_2_BYTES);
    let opened: [World<String>; 2] =
        [serde_json::from_str(WORLD_2).unwrap(), from_postcard(WORLD_2_BYTES)];
    for mut world in opened {
        assert_eq!(world.state_hash(), built.state_hash());
        assert!(world.ids().all(|id| world.shape(id) == built.shape(id)));
        let mut events = Events::new();
        world.step(&mut events);
        let parts = events.parts().iter().map(|it| (it.part_b.name(), it.layers_b, it.t));
        assert_eq!(Vec::from_iter(parts), [(Some("fist"), 4, 0.0), (Some("foot"), 2, 1.0)]);
    }
}

/// The hero of version 2, on a path that dips to the coin from (-20, 0), and has a step in it.
fn with_a_path() -> Value {
    let mut stored: Value = serde_json::from_str(WORLD_2).unwrap();
    let (hero, at) = (&mut stored["slots"][1][1], |x, y| json!(Vec2::new(x, y)));
    hero["motion"] = json!([at(-20.0, 0.0), 0.0, Motion::new([20.0, 0.0])]);
    hero["collider"]["extended"]["extras"]["corners"] =
        json!([[0.5, at(10.0, -9.0)], [0.5, at(10.0, 2.0)]]);
    stored
}

#[test]
fn a_stored_path_is_met_along_its_legs_though_they_take_no_time() {
    let mut world: World<String> = serde_json::from_value(with_a_path()).unwrap();
    assert_eq!(json!(world)["slots"], with_a_path()["slots"]);
    let mut events = Events::new();
    world.step(&mut events);
    let coin = events.bodies().iter().find(|event| event.data_b == "coin").unwrap();
    assert_eq!((coin.t, coin.normal), (0.5, Some(Vec2::new(0.0, -1.0))));
}

#[test]
fn damage_to_what_version_2_adds_is_refused_with_the_reason() {
    let extras = "/slots/1/1/collider/extended/extras";
    let damage = [
        ("/version".into(), json!(1), "contradicts"),
        ("/since_2/parts_switched/1/0".into(), json!(77), "contradicts"),
        ("/since_2/parts_switched/1/0".into(), json!(0), "contradicts"),
        ("/since_2/part_layers".into(), json!([[1, 1], [1, 1]]), "contradicts"),
        ("/slots/1/1/motion".into(), json!(null), "contradicts"),
        ("/shapes/0/0/geometry/conveyor/by".into(), json!(Vec2::new(1e9, 0.0)), "part 0"),
        (
            "/slots/1/1/collider/extended/collider".into(),
            json!({"extended": "shape"}),
            "no variants",
        ),
        (format!("{extras}/conveyor"), json!(Vec2::new(1e9, 0.0)), "conveyor"),
        (format!("{extras}/corners/1/0"), json!(0.25), "time of a corner"),
        (format!("{extras}/corners/1/0"), json!(1.5), "time of a corner"),
        (format!("{extras}/corners/1/1"), json!(Vec2::new(1e9, 0.0)), "corner"),
    ];
    for (pointer, value, reason) in damage {
        let error = with(&with_a_path(), &pointer, &value).expect_err(&pointer).to_string();
        assert!(error.contains(reason), "{pointer}: {error}");
    }
    for end in 0..WORLD_2_BYTES.len() {
        assert!(postcard::from_bytes::<World<String>>(&WORLD_2_BYTES[..end]).is_err());
    }
}

#[test]
fn the_hash_covers_all_that_version_2_adds() {
    let (stored, extras) = (with_a_path(), "/slots/1/1/collider/extended/extras");
    let changes = [
        ("/version".into(), json!(2)),
        ("/since_2/muted_layers".into(), json!([])),
        ("/since_2/parts_switched".into(), json!([])),
        ("/since_2/part_layers/0/1".into(), json!(1)),
        ("/shapes/0/0/geometry/conveyor/by".into(), json!(Vec2::ZERO)),
        (format!("{extras}/conveyor"), json!(Vec2::new(1.0, 0.0))),
        (format!("{extras}/group"), json!(1)),
        (format!("{extras}/character"), json!(false)),
        (format!("{extras}/muted"), json!(true)),
        (format!("{extras}/corners/1/0"), json!(0.75)),
        (format!("{extras}/corners/1/1"), json!(Vec2::ZERO)),
    ];
    let hashes = changes.iter().map(|(at, value)| with(&stored, at, value).unwrap().state_hash());
    assert_eq!(BTreeSet::from_iter(hashes).len(), changes.len());
}

fn with(stored: &Value, pointer: &str, value: &Value) -> serde_json::Result<World<String>> {
    let mut stored = stored.clone();
    *stored.pointer_mut(pointer).expect(pointer) = value.clone();
    serde_json::from_value(stored)
}

#[test]
fn a_damaged_world_is_refused_with_the_reason() {
    let gone = |slot: u32| json!([{"slot": slot, "generation": 0}, "gone"]);
    let damage = [
        ("/version", json!(3), "newer version"),
        ("/version", json!(2), "contradicts"),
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
        ("/departed", json!([gone(3), gone(u32::MAX)]), "contradicts"),
    ];
    for (pointer, value, reason) in damage {
        let error = with(&serde_json::from_str(WORLD).unwrap(), pointer, &value)
            .expect_err(pointer)
            .to_string();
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
    works_after_any_damage(&serde_json::from_str(WORLD).unwrap());
    works_after_any_damage(&with_a_path());
}

fn works_after_any_damage(stored: &Value) {
    let mut all = Vec::new();
    pointers(stored, String::new(), &mut all);
    let values =
        [json!(0), json!(3), json!(-1e7), json!(1e39), json!(u32::MAX), json!(null), json!([])];
    for (pointer, value) in
        all.iter().flat_map(|pointer| values.iter().map(move |value| (pointer, value)))
    {
        let Ok(mut world) = with(stored, pointer, value) else { continue };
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
