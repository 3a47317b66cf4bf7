//! The stored forms of shapes, tile maps, terrains and worlds. What opens must then play.

use graze2d::{
    Body, Bullet, BulletHits, Events, Filter, Part, Shape, Slid, Slide, Terrain, TileMap, World,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

macro_rules! open_as_each_form {
    ($read:path, $bytes:expr) => {{
        if let Ok(shape) = $read($bytes) {
            crate::shapes::ask(&shape);
            assert_kept::<Shape>(&shape);
        }
        let tiles = $read($bytes).ok().map(|map: TileMap| Body::tiles(map, String::new()));
        let ground = $read($bytes).ok().map(|it: Terrain| Body::terrain(it, String::new()));
        for body in tiles.into_iter().chain(ground) {
            let mut world = World::new();
            if world.insert(body).is_ok() {
                play(world);
            }
        }
        if let Ok(world) = $read($bytes) {
            play(world);
        }
    }};
}

pub fn json(bytes: &[u8]) {
    open_as_each_form!(serde_json::from_slice, bytes);
}

pub fn postcard(bytes: &[u8]) {
    open_as_each_form!(postcard::from_bytes, bytes);
}

/// Saves a value, and returns what that opens as, which must save as the same bytes.
pub fn assert_kept<T: Serialize + DeserializeOwned>(value: &T) -> T {
    let bytes = postcard::to_allocvec(value).unwrap();
    let copy = postcard::from_bytes(&bytes).unwrap();
    assert_eq!(postcard::to_allocvec(&copy).unwrap(), bytes);
    copy
}

/// Plays a frame on a world and on its saved copy, which must stay the same.
fn play(world: World<String>) {
    let copy = assert_kept(&world);
    let [ours, theirs] = [world, copy].map(|mut world| {
        world.validate();
        frame(&mut world);
        world.validate();
        let hash = assert_kept(&world).state_hash();
        world.clear();
        world.step(&mut Events::new());
        hash
    });
    assert_eq!(ours, theirs);
}

/// A call may be refused, as in a world that wraps within less than these sizes.
fn frame(world: &mut World<String>) {
    let (mut events, mut slid) = (Events::new(), Slid::new());
    let ball = Shape::new([Part::circle([0.0, 0.0], 3.0)]).unwrap();
    let view = world.view();
    view.cast_pool([Some(Bullet::new([-5.0, 0.0], [120.0, 20.0], 1.0))], &mut BulletHits::new());
    let _ = view.ray([8.0, -9.0], [20.0, 40.0], Filter::ALL);
    let _ = view.nearest([100.0, 5.0], Filter::ALL);
    if let Ok(hero) = world.insert(Body::new(&ball, String::new()).at([8.0, 4.0])) {
        let slide = Slide::new([9.0, 12.0]).with_up([0.0, -1.0]);
        let _ = world
            .view()
            .slide(hero, slide, &mut slid)
            .and_then(|()| world.apply_slide(hero, &slid));
    }
    world.step(&mut events);
    for id in Vec::from_iter(world.ids()) {
        let _ = world.carve(id, ball.at([10.0, 10.0]).unwrap());
        let _ = world.move_by(id, [1.0, 0.5]);
    }
    world.step(&mut events);
}
