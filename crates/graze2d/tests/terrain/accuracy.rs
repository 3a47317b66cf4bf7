//! The surface after any edits, against polygon booleans.

use crate::oracle::{Edit, Point, Truth, along, distance_to, is_inside, minus};
use crate::*;
use graze2d::Pose;

fn to_f64(point: Vec2) -> Point {
    point.to_array().map(f64::from)
}

/// Checks what holds everywhere, and returns the edges of both surfaces.
#[track_caller]
fn check_to_a_pixel(terrain: &Terrain, truth: &Truth, seed: u64) -> [Vec<[Point; 2]>; 2] {
    let ((mut world, id), true_edges) = (world_of(terrain), truth.edges());
    let edges = Vec::from_iter(outline(&world, id).iter().map(|edge| edge.map(to_f64)));
    for (&[a, b], share) in edges.iter().flat_map(|edge| [0.0, 0.3, 0.6].map(|share| (edge, share)))
    {
        let point = along(a, minus(b, a), share);
        assert!(
            distance_to(&true_edges, point) <= 1.0,
            "seed {seed}: a false surface at {point:?}"
        );
    }
    let (rng, mut found) = (&mut Rng::with_seed(seed), Vec::new());
    for _ in 0..500 {
        let point = Vec2::from(terrain.size().map(|side| between(rng, -3.0, side as f32 + 3.0)));
        world.view().at_point(point, Filter::ALL, &mut found).unwrap();
        let is_right = found.len() == usize::from(is_inside(&true_edges, to_f64(point)));
        assert!(
            is_right || distance_to(&true_edges, to_f64(point)) <= 1.0,
            "seed {seed}: {point:?}"
        );
    }
    [edges, true_edges]
}

#[test]
fn random_edits_agree_with_polygon_booleans() {
    let mut smooth = 0;
    for seed in seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let size = [rng.u32(60..200), [63, 64, 95, 130][rng.usize(..4)]];
        let (mut terrain, mut truth) = (ground(size, 0.0), Truth::new(size, true));
        for step in 1..=24 {
            let (edit, before) = (Edit::random(rng, size), truth.area());
            let area = f64::from(edit.apply(&mut terrain).area);
            truth.apply(edit.rings_at(&[0.0, 1.0]), edit.fills);
            // An edge on a line of samples is counted half a pixel out.
            let true_area = (truth.area() - before).abs();
            assert!((area - true_area).abs() <= 200.0, "seed {seed}: {area} for {true_area}");
            if step % 8 != 0 {
                continue;
            }
            check_to_a_pixel(&terrain, &truth, seed);
            let mut world = world_of(&terrain).0;
            for [point, normal] in truth.smooth_points() {
                let [from, to] =
                    [0.25, -0.25].map(|side| along(point, normal, side).map(|at| at as f32));
                let found = ray(&mut world, from, to).and_then(|hit| hit.normal);
                let found =
                    found.unwrap_or_else(|| panic!("seed {seed}: no surface near {point:?}"));
                // The oracle's own normal is up to 0.71° from a circle's.
                let apart = degrees_apart(found, normal.map(|at| at as f32).into());
                assert!(apart <= 5.71, "seed {seed}: {apart}° at {point:?}");
                smooth += 1;
            }
        }
    }
    assert!(smooth > 40_000, "{smooth}");
}

#[test]
fn a_sweep_that_turns_agrees_with_many_small_steps() {
    for seed in seeds(12) {
        let (rng, size) = (&mut Rng::with_seed(seed), [150; 2]);
        let edit = Edit::random(rng, size).turning(between(rng, -2.0, 2.0));
        let (mut terrain, mut truth) = (ground(size, 0.0), Truth::new(size, !edit.fills));
        if edit.fills {
            terrain = Terrain::new(size, 1.0).unwrap();
        }
        edit.apply(&mut terrain);
        for step in 0..200 {
            truth.apply(
                edit.rings_at(&[step, step + 1].map(|step| f64::from(step) / 200.0)),
                edit.fills,
            );
        }
        check_to_a_pixel(&terrain, &truth, seed);
    }
}

#[test]
fn a_crater_is_round() {
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let radius = [8.0, between(rng, 8.2, 12.0), between(rng, 12.0, 90.0)][seed as usize % 3];
        let center = Vec2::new(100.0, 96.0)
            + if radius == 8.0 {
                Vec2::new(0.5, 0.5) * (seed % 2) as f32
            } else {
                vector(rng, 3.0)
            };
        let mut terrain = ground([200; 2], 0.0);
        let area = terrain.carve(ball(radius).at(center).unwrap()).unwrap().area as f32;
        assert!((area - std::f32::consts::PI * radius * radius).abs() < 2.0 * radius);
        let mut world = world_of(&terrain).0;
        for step in 0..1000 {
            let (sin, cos) = (step as f32 * std::f32::consts::TAU / 1000.0).sin_cos();
            let way = Vec2::new(cos, sin);
            let hit = ray(&mut world, center, center + way * 95.0).unwrap();
            assert!((95.0 * hit.t - radius).abs() <= 0.11, "seed {seed}: {hit:?}");
            assert!(degrees_apart(hit.normal.unwrap(), -way) <= 5.0, "seed {seed}: {hit:?}");
        }
    }
}

#[test]
fn a_disc_that_just_touches_a_sample_on_a_seam_is_round_there() {
    let touch = Vec2::new(63.5, 31.5);
    for (way, fills) in [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]]
        .map(Vec2::from)
        .into_iter()
        .flat_map(|way| [(way, false), (way, true)])
    {
        let (disc, mut terrain) = (ball(10.0), ground([128; 2], if fills { 127.0 } else { 0.0 }));
        let disc = disc.at(touch - way * 10.0).unwrap();
        if fills { terrain.fill(disc) } else { terrain.carve(disc) }.unwrap();
        let out = if fills { way } else { -way };
        let hit = ray(&mut world_of(&terrain).0, touch + out, touch - out).unwrap();
        assert!(degrees_apart(hit.normal.unwrap(), out) <= 5.0, "{way:?}: {hit:?}");
    }
}

#[test]
fn square_corners_stay_within_a_pixel_and_walls_and_gaps_of_two_are_kept() {
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let (thickness, fills) = ([2.0, 30.0][seed as usize % 2], rng.bool());
        let angle = [0.0, std::f32::consts::FRAC_PI_4, 7.0 * rng.f32()][rng.usize(..3)];
        let pose = Pose::new(Vec2::new(64.0, 64.0) + vector(rng, 1.0) * rng.u8(..2).into())
            .with_angle(angle);
        let (wall, mut terrain) =
            (rect([-40.0, 0.0], [40.0, thickness]), Terrain::new([128; 2], 1.0).unwrap());
        if fills {
            terrain.fill(wall.at(pose).unwrap()).unwrap();
        } else {
            terrain = ground([128; 2], 0.0);
            terrain.carve(wall.at(pose).unwrap()).unwrap();
        }
        let (mut world, id) = world_of(&terrain);
        let edges = Vec::from_iter(outline(&world, id).iter().map(|edge| edge.map(to_f64)));
        for corner in [[-40.0, 0.0], [40.0, 0.0], [40.0, thickness], [-40.0, thickness]] {
            assert!(distance_to(&edges, to_f64(pose.to_world(corner))) <= 1.0, "seed {seed}");
        }
        let mut ray =
            |from: [f32; 2], to: [f32; 2]| ray(&mut world, pose.to_world(from), pose.to_world(to));
        match fills {
            true => assert!(
                (-70..70).all(|x| ray([x as f32 * 0.53, 0.2], [x as f32 * 0.53, 0.2]).is_some())
            ),
            false => assert!([0.2, 1.8].iter().all(|&y| ray([-38.0, y], [38.0, y]).is_none())),
        }
    }
}

#[test]
fn thin_layers_add_up_exactly() {
    let mut terrain = ground([100; 2], 80.0);
    for layer in 1..=100 {
        let top = 80.0 - 0.3 * layer as f32;
        assert!(
            terrain
                .fill(rect([0.0, top], [100.0, top + 0.3]).at([0.0; 2]).unwrap())
                .unwrap()
                .redraw
                .is_some()
        );
        let (world, id) = world_of(&terrain);
        let is_on_border = |at: &Vec2| at.x == 0.0 || at.x == 100.0 || at.y == 100.0;
        assert!(
            outline(&world, id)
                .concat()
                .iter()
                .all(|at| is_on_border(at) || (at.y - top).abs() < 0.01)
        );
    }
}
