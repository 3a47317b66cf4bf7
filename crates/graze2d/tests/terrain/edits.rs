//! What an edit leaves alone, its limits, and its memory.

use crate::oracle::Edit;
use crate::*;
use graze2d::{Brush, Error, Motion, Pose, limits};

#[test]
fn editing_twice_is_the_same_as_once() {
    for seed in seeds(30) {
        let (rng, mut terrain) = (&mut Rng::with_seed(seed), ground([150, 100], 40.0));
        for step in 0..12 {
            let edit = Edit::random(rng, [150, 100]).turning(if step == 5 { 1.0 } else { 0.0 });
            let before = hash(&terrain);
            let has_changed = edit.apply(&mut terrain).redraw.is_some();
            let once = hash(&terrain);
            assert_eq!(once != before, has_changed);
            assert_eq!((edit.apply(&mut terrain), hash(&terrain)), (Default::default(), once));
        }
    }
}

#[test]
fn an_edit_changes_no_edge_that_is_a_tile_away() {
    let (rng, mut terrain) = (&mut Rng::with_seed(1), ground([400, 200], 60.0));
    for _ in 0..60 {
        let edges = |terrain: &Terrain| outline(&world_of(terrain).0, world_of(terrain).1);
        let (before, edit) = (edges(&terrain), Edit::random(rng, [400, 200]).apply(&mut terrain));
        let PixelRect { corner, size } = edit.redraw.unwrap_or_default();
        let is_far = |[a, _]: &[Vec2; 2]| {
            (0..2).any(|axis| {
                !(-33.0..size[axis] as f32 + 33.0)
                    .contains(&(a.to_array()[axis] - corner[axis] as f32))
            })
        };
        assert!(before.into_iter().filter(is_far).eq(edges(&terrain).into_iter().filter(is_far)));
    }
}

#[test]
fn brushes_that_abut_leave_no_seam() {
    for (angle, shift) in [(0.0, 0.0), (0.0, 0.5), (0.4, 0.0), (std::f32::consts::FRAC_PI_4, 0.5)] {
        let (pose, mut terrain) =
            (Pose::new([60.0 + shift, 20.0 + shift]).with_angle(angle), ground([160; 2], 0.0));
        for [x, y] in (0..25).map(|at| [at % 5, at / 5].map(|at| 10.0 * at as f32)) {
            let square = rect([0.0; 2], [10.0; 2]);
            terrain.carve(square.at(pose.with_position(pose.to_world([x, y]))).unwrap()).unwrap();
        }
        let inside = rect([0.7; 2], [49.3; 2]);
        assert!(world_of(&terrain).0.view().fits(inside.at(pose).unwrap(), Filter::ALL).unwrap());
    }
}

#[test]
fn a_brush_follows_the_terrain_and_leaves_out_parts_that_are_off() {
    let mut world = World::new();
    let terrain = Terrain::from_shape([64; 2], 0.25, &rect([0.0; 2], [16.0; 2])).unwrap();
    let id = world.insert(Body::terrain(terrain, ()).at([1e4, -50.0])).unwrap();
    let parts =
        [Part::circle([0.0; 2], 2.0).sensor(true), Part::circle([8.0, 0.0], 2.0).named("off")];
    let mut other = World::new();
    let bomb =
        other.insert(Body::new(&Shape::new(parts).unwrap(), ()).at([10_004.0, -42.0])).unwrap();
    other.set_part_enabled(bomb, "off", false).unwrap();
    world.carve(id, other.posed(bomb).unwrap()).unwrap();
    let terrain = world.terrain(id).unwrap();
    assert_eq!(
        [[16, 32], [23, 32], [24, 32], [48, 32]].map(|at| terrain.is_solid(at)),
        [false, false, true, true]
    );
    assert!(
        (ray(&mut world, [10_004.0, -42.0], [10_004.0, 0.0]).unwrap().point.y + 40.0).abs() < 0.03
    );
}

#[test]
fn bad_input_is_an_error_and_changes_nothing() {
    let text = |result: Result<Terrain, Error>| result.unwrap_err().to_string();
    for size in [[0, 5], [5, 16_385], [u32::MAX; 2]] {
        assert!(
            text(Terrain::from_alpha(size, 1.0, |_, _| panic!()))
                .contains("from 1 to 16384 pixels")
        );
    }
    for cell_size in [0.0, -1.0, f32::NAN, 1e-9] {
        assert!(text(Terrain::new([5; 2], cell_size)).contains("cell size"));
    }
    for cell_size in [f32::INFINITY, 1e6] {
        assert!(text(Terrain::new([50; 2], cell_size)).contains("extent of a terrain"));
    }

    let (mut world, id) = world_of(&ground([16_384, 2000], 1990.0));
    let (blade, solid) = (rect([0.0; 2], [1e7, 1.0]), |_, _| 255);
    let other = world.insert(Body::new(&blade, ())).unwrap();
    let (blade, before) = (blade.at([0.0; 2]).unwrap(), world.state_hash());
    for (brush, cause) in [
        (Brush::swept(blade, Motion::new([f32::NAN, 0.0])), "move"),
        (Brush::swept(blade, Motion::NONE.turning(1e3)), "turn"),
        (Brush::swept(blade, Motion::NONE.turning(limits::TURN)), "outline"),
        (Brush::mask([f32::INFINITY, 0.0], [4; 2], &solid), "corner of a mask"),
        (Brush::mask([0.0; 2], [0, 4], &solid), "side of a mask"),
    ] {
        assert!(world.fill(id, brush).unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert!(world.carve(other, blade).unwrap_err().to_string().contains("not a terrain"));
    assert!(world.terrain(other).is_err() && world.tiles(id).is_err() && world.shape(id).is_err());
    assert!(world.set_tile(id, [0; 2], None).is_err() && world.set_shape(id, &ball(1.0)).is_err());
    assert!(world.place(id, Pose::new([0.0; 2]).with_angle(0.1)).is_err());
    assert!(world.move_by(id, Motion::NONE.turning(0.1)).is_err());
    for (corner, size, len) in
        [([16_383, 0], [2, 1], 2), ([u32::MAX, 0], [2, 1], 2), ([0; 2], [2; 2], 3)]
    {
        assert!(
            world
                .terrain(id)
                .unwrap()
                .read_alpha(PixelRect { corner, size }, &mut vec![0; len])
                .is_err()
        );
    }
    assert_eq!(world.state_hash(), before);
    world.remove(id).unwrap();
    assert_eq!(world.carve(id, blade), Err(Error::StaleBody(id)));
}

#[test]
fn brushes_of_any_size_and_place_do_what_they_should() {
    for cell_size in [1e-6, 1.0, 1e4] {
        let mut terrain = Terrain::new([100; 2], cell_size).unwrap();
        let (far, huge) = (limits::COORDINATE, ball(limits::COORDINATE));
        assert_eq!(terrain.fill(huge.at([far, -far]).unwrap()).unwrap().area, 0);
        assert_eq!(terrain.fill(ball(0.0).at([0.5 * cell_size; 2]).unwrap()).unwrap().redraw, None);
        assert_eq!(terrain.fill(huge.at([0.0; 2]).unwrap()).unwrap().area, 10_000);
        assert_eq!(terrain.carve(Shape::default().at([0.0; 2]).unwrap()).unwrap().redraw, None);
        assert_eq!(terrain.carve(huge.at([0.0; 2]).unwrap()).unwrap().area, 10_000);
        assert_eq!(hash(&terrain), hash(&Terrain::new([100; 2], cell_size).unwrap()));
    }
}

#[test]
fn memory_follows_the_surface_and_a_copy_shares_it() {
    fn bytes<T>(make: impl FnOnce() -> T) -> (T, i64) {
        let mut made = None;
        let info = allocation_counter::measure(|| made = Some(make()));
        (made.unwrap(), info.bytes_current)
    }
    let [(_, small), (mut terrain, large)] =
        [2048, 16_384].map(|side| bytes(|| ground([side; 2], 100.0)));
    // The area is 64 times as large, and a bit for each pixel would take 32 MB.
    assert!(large < 12 * small && large < 4 << 20, "{small} and {large}");

    let (copy, cost) = bytes(|| terrain.clone());
    assert_eq!(cost, 0);
    let blast = ball(40.0);
    let (edit, cost) = bytes(|| terrain.carve(blast.at([9000.0, 16_000.0]).unwrap()).unwrap());
    assert!(cost < 32 << 10, "{cost}");
    assert!(edit.area > 5000 && copy.is_solid([9000, 16_000]) && !terrain.is_solid([9000, 16_000]));
    let hit = ray(&mut world_of(&terrain).0, [9000.0, 16_000.0], [9100.0, 16_000.0]).unwrap();
    assert!((hit.point.x - 9040.0).abs() < 0.25);
}
