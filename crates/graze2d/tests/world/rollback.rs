//! Worlds with equal hashes continue alike, whatever their pasts.

use crate::common::{add, ball, shape, step};
use graze2d::{Body, Filter, Motion, Part, Pose, Shape, Slid, Slide, Tile, TileMap, Vec2, World};

fn stored(world: &World) -> World {
    serde_json::from_str(&serde_json::to_string(world).unwrap()).unwrap()
}

/// Two respawn in each frame, mostly into others, from which they must be freed.
#[test]
fn a_crowd_slides_alike_in_a_copy_that_is_loaded_every_frame() {
    let mut seed = 1u32;
    let mut random = |size: f32| {
        Vec2::from([0, 1].map(|_| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            ((seed >> 8) as f32 / 16_777_216.0 - 0.5) * size
        }))
    };
    let (unit, mut world) = (shape(Part::capsule([0.0, -4.0], [0.0, 4.0], 6.0)), World::new());
    let at = |index: u8| [index % 10, index / 10].map(|step| f32::from(step) * 24.0 - 120.0);
    let ids =
        Vec::from_iter((0..100).map(|i| world.insert(Body::new(&unit, ()).at(at(i))).unwrap()));
    let mut slid = Slid::new();
    for frame in 0..600 {
        let mut peer = stored(&world);
        for (index, &id) in ids.iter().enumerate() {
            let spawn = ((index + frame * 7) % 100 < 2).then(|| random(200.0));
            let by = random(4.0) - world.pose(id).unwrap().position() * 0.01;
            for world in [&mut world, &mut peer] {
                spawn.into_iter().for_each(|at| world.place_at(id, at).unwrap());
                world.view().slide(id, Slide::new(by), &mut slid).unwrap();
                world.apply_slide(id, &slid).unwrap();
            }
        }
        assert_eq!(world.state_hash(), peer.state_hash(), "frame {frame}");
    }
}

#[test]
fn a_push_out_of_tiles_owes_nothing_to_a_large_tile_that_is_gone() {
    let shapes = [shape(Part::circle([4.0, 4.0], 5.0)), shape(Part::rect([-400.0; 2], [400.0; 2]))];
    let mut map = TileMap::new([70, 70], [8.0; 2], shapes).unwrap();
    let mut rng = fastrand::Rng::with_seed(2);
    map.set([0, 0], Some(Tile::new(1))).unwrap();
    for cell in (0..70 * 70).map(|index| [index % 70, index / 70]) {
        map.set(cell, (rng.u8(..3) == 0).then_some(Tile::new(0))).unwrap();
    }
    let (mut world, mover) = (World::new(), shape(Part::capsule([0.0, -4.0], [0.0, 4.0], 6.0)));
    world.insert(Body::tiles(map, ())).unwrap();
    let mut copy = stored(&world);
    for _ in 0..400 {
        let mover = mover.at([0, 1].map(|_| 220.0 + 70.0 * rng.f32())).unwrap();
        assert_eq!(
            world.view().push_out(mover, Filter::ALL),
            copy.view().push_out(mover, Filter::ALL)
        );
    }
}

/// A point is lent a width that follows the size of what it meets. So it is blocked just outside a
/// large body's box, which an index that remembers a motion would offer and another would not.
#[test]
fn a_point_is_blocked_alike_whatever_box_the_index_has_kept() {
    let mut world = World::new();
    let wall = shape(Part::polyline([[0.0, -4000.0], [0.0, 4000.0]]));
    let id = world.insert(Body::new(&wall, ()).at([-8.0, 0.0])).unwrap();
    world.move_by(id, [8.0, 0.0]).unwrap();
    world.view();
    world.clear_motions();
    let (mut copy, point, mut blocks) = (stored(&world), ball(0.0), 0);
    for gap in (1..40).map(|step| step as f32 * 0.0005) {
        let [ours, theirs] = [&mut world, &mut copy].map(|world| {
            world.view().blocking_sweep(
                point.at([-1.0, 0.0]).unwrap(),
                [1.0 - gap, 0.0],
                Filter::ALL,
            )
        });
        assert_eq!(ours, theirs, "{gap}");
        blocks += u32::from(ours.unwrap().is_some());
    }
    assert!((1..39).contains(&blocks), "{blocks} test too little");
}

/// A long spin near a surface may be reported early. That must not reach past the spinner's box.
#[test]
fn a_long_spin_beside_a_large_wall_ends_alike_whatever_box_the_index_has_kept() {
    let mut world = World::new();
    let wall = shape(Part::rect([0.0, -90_000.0], [9.0, 90_000.0]));
    let id = world.insert(Body::new(&wall, ()).at([-40.0, 0.0])).unwrap();
    world.move_by(id, [40.0, 0.0]).unwrap();
    world.view();
    world.clear_motions();
    let (mut copy, blade) = (stored(&world), shape(Part::rect([-10.0, -1.0], [10.0, 1.0])));
    for y in [0.0, 300.0, 60_000.0] {
        for x in 11..30u8 {
            let (blade, spin) =
                (blade.at([-f32::from(x), y]).unwrap(), Motion::NONE.turning(200.0));
            let [ours, theirs] =
                [&mut world, &mut copy].map(|world| world.view().sweep(blade, spin, Filter::ALL));
            assert_eq!(ours, theirs, "{x}, {y}");
        }
    }
}

/// The mover is deep in a low ceiling, and is freed off the edge of its floor.
#[test]
fn a_character_slides_alike_after_a_far_body_has_moved_and_been_placed() {
    let mut world = World::new();
    let mut block = |min, max| world.insert(Body::new(&shape(Part::rect(min, max)), ())).unwrap();
    block([-50.0, 4.0], [-2.0, 40.0]);
    block([-50.0, -9.0], [-3.0, 0.0]);
    block([-3.0, -9.0], [50.0, -1.0]);
    let far = block([900.0, 0.0], [901.0, 1.0]);
    let hero = block([-4.0, 0.0], [4.0, 8.0]);
    world.move_by(far, Motion::new([1.0, 0.0])).unwrap();
    world.place_at(far, [0.0, 0.0]).unwrap();
    let [ours, theirs] = [stored(&world), world].map(|mut world| {
        let (slide, mut slid) = (Slide::new([1.0, 0.0]).with_up([0.0, 1.0]), Slid::new());
        world.view().slide(hero, slide.with_snap(2.0), &mut slid).unwrap();
        slid
    });
    assert_eq!(ours, theirs);
}

#[test]
fn the_hash_covers_all_that_an_end_will_report() {
    let limb = |name: &str, x: f32| Part::circle([x, 0.0], 4.0).named(name);
    let usual = Shape::new([limb("fist", 0.0), limb("foot", 99.0)]).unwrap();
    let reordered = Shape::new([limb("foot", 99.0), limb("fist", 0.0)]).unwrap();
    // They differ only in where, or in which frame, the fist last touched.
    let [plain, elsewhere, relabelled] =
        [(&usual, 6.0), (&usual, -6.0), (&reordered, 6.0)].map(|(frame, x)| {
            let mut world = World::new();
            world.set_part_events(true);
            let red = add(&mut world, "red", frame, [x, 0.0]);
            add(&mut world, "blue", &ball(4.0), [0.0, 0.0]);
            assert_eq!(step(&mut world), ["+red blue", "+red.fist blue.?"]);
            world.set_shape(red, &usual).unwrap();
            world.place(red, Pose::new([50.0, 0.0])).unwrap();
            world.state_hash()
        });
    assert!(plain != elsewhere && plain != relabelled);
}
