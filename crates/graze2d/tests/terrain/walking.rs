//! Characters in carved tunnels and on hills: they neither catch nor sink.

use crate::one_shape::joined;
use crate::oracle::{Point, distance_to, is_inside};
use crate::*;
use graze2d::{Brush, Motion, Slid, Slide};

const SIZE: [u32; 2] = [512, 256];

/// A character as the segments of its core, and its radius.
type Figure = (Vec<[Point; 2]>, f64);

fn hero(kind: u64) -> (Shape, Figure) {
    let corners = [[-4.0, -6.0], [4.0, -6.0], [4.0, 6.0], [-4.0, 6.0]];
    match kind % 3 {
        0 => (
            rect([-4.0, -6.0], [4.0, 6.0]),
            ((0..4).map(|at| [corners[at], corners[(at + 1) % 4]]).collect(), 0.0),
        ),
        1 => (
            shape(Part::capsule([0.0, -3.0], [0.0, 3.0], 4.0)),
            (vec![[[0.0, -3.0], [0.0, 3.0]], [[0.0, 3.0], [0.0, -3.0]]], 4.0),
        ),
        _ => (ball(5.0), (vec![[[0.0; 2], [0.0, 1e-9]]], 5.0)),
    }
}

/// How deep a figure is in the solid that some edges bound, or the solid in it.
fn depth((core, radius): &Figure, at: Vec2, edges: &[[Point; 2]]) -> f64 {
    let core = Vec::from_iter(
        core.iter().map(|edge| edge.map(|[x, y]| [x + f64::from(at.x), y + f64::from(at.y)])),
    );
    let signed = |edges: &[[Point; 2]], point: Point| {
        distance_to(edges, point) * if is_inside(edges, point) { 1.0 } else { -1.0 }
    };
    let is_near =
        |[x, y]: &Point| (x - f64::from(at.x)).abs().max((y - f64::from(at.y)).abs()) < 9.0;
    let ours = core.concat().into_iter().map(|corner| signed(edges, corner));
    let theirs =
        edges.iter().map(|edge| edge[0]).filter(is_near).map(|vertex| signed(&core, vertex));
    radius + ours.chain(theirs).fold(f64::MIN, f64::max)
}

fn edges_of(world: &World, id: BodyId) -> Vec<[Point; 2]> {
    outline(world, id).iter().map(|edge| edge.map(|end| end.to_array().map(f64::from))).collect()
}

/// A curve across the level that is never steeper than 32°, and may lie along a seam.
fn curve(rng: &mut Rng) -> impl Fn(f32) -> f32 + use<> {
    let (middle, phase) =
        ([127.5, 128.0, between(rng, 100.0, 150.0)][rng.usize(..3)], 7.0 * rng.f32());
    let (height, waves) = ([0.0, 0.2, 25.0, 25.0][rng.usize(..4)], rng.u8(1..3));
    move |x| middle + height * (phase + x * f32::from(waves) * std::f32::consts::TAU / 512.0).sin()
}

#[test]
fn characters_walk_100_000_frames_without_catching_or_sinking() {
    for seed in seeds(50) {
        let rng = &mut Rng::with_seed(seed);
        let (floor, wraps, (mover, figure)) = (curve(rng), seed % 2 == 0, hero(seed));
        let terrain = match seed % 5 {
            0 => Terrain::from_alpha(SIZE, 1.0, |x, y| {
                if y as f32 + 0.5 > floor(x as f32 + 0.5) { 255 } else { 0 }
            }),
            1 => Terrain::from_alpha(SIZE, 1.0, |x, y| {
                (255.0 * (y as f32 + 1.0 - floor(x as f32 + 0.5))) as u8
            }),
            _ => Ok(ground(SIZE, 0.0)),
        };
        let mut world =
            if wraps { World::wrapping(Some(512.0), None).unwrap() } else { World::new() };
        let id = world.insert(Body::terrain(terrain.unwrap(), ())).unwrap();
        let drill = ball(between(rng, 11.0, 16.0));
        for x in (0..32).map(|step| 16.0 * step as f32).filter(|_| seed % 5 >= 2) {
            let from = drill.at([x, floor(x) - drill.reach()]).unwrap();
            world
                .carve(id, Brush::swept(from, Motion::new([16.0, floor(x + 16.0) - floor(x)])))
                .unwrap();
        }
        let edges = edges_of(&world, id);
        let hero = world.insert(Body::new(&mover, ()).at([200.0, floor(200.0) - 10.0])).unwrap();
        let (mut slid, mut speed) = (Slid::new(), 0.0);
        for frame in 0..2001 {
            let at = world.pose(hero).unwrap().position();
            if frame % 100 == 1 {
                speed = [0.2, 1.0, 3.0, 9.0][rng.usize(..4)]
                    * between(rng, 0.5, 1.0)
                    * [1.0, -1.0][rng.usize(..2)];
            }
            if !wraps && !(30.0..480.0).contains(&(at.x + speed)) {
                speed = -speed;
            }
            let slide =
                Slide::new([speed, if frame == 0 { 20.0 } else { 0.5 }]).with_up([0.0, -1.0]);
            world.view().slide(hero, slide.with_snap(9.0), &mut slid).unwrap();
            world.apply_slide(hero, &slid).unwrap();
            world.clear_motions();
            let gone = (slid.position().x - at.x + 256.0).rem_euclid(512.0) - 256.0;
            let is_free = (gone - speed).abs() < 0.01 && slid.wall().is_none() && !slid.is_stuck();
            assert!(
                is_free && slid.floor().is_some(),
                "seed {seed} from {at:?} at {speed}: {slid:?}"
            );
            assert!(depth(&figure, slid.position(), &edges) < 0.002, "seed {seed}: {slid:?}");
        }
    }
}

#[test]
fn characters_among_craters_stay_out_of_the_ground_and_slide_as_on_one_shape() {
    let (mut walls, mut others) = (0, std::collections::HashSet::new());
    for seed in seeds(30) {
        let (rng, (mover, figure)) = (&mut Rng::with_seed(seed), hero(seed));
        let (mut world, id) = world_of(&ground(SIZE, 60.0));
        let hero = world.insert(Body::new(&mover, ()).at([256.0, 40.0])).unwrap();
        let (mut slid, mut by, mut edges) = (Slid::new(), Vec2::ZERO, Vec::new());
        let mut seamless = World::new();
        for frame in 0..700 {
            let at = world.pose(hero).unwrap().position();
            if frame % 35 == 0 {
                let (blast, place) = (ball(between(rng, 8.0, 30.0)), at + vector(rng, 35.0));
                let brush = Brush::swept(
                    blast.at(place).unwrap(),
                    Motion::new(vector(rng, 30.0) * rng.u8(..2).into()),
                );
                if frame % 105 == 0 { world.fill(id, brush) } else { world.carve(id, brush) }
                    .unwrap();
                (by, edges) = (vector(rng, 4.0), edges_of(&world, id));
                seamless.clear();
                seamless.insert(Body::new(&joined(&outline(&world, id)), ())).unwrap();
            }
            let slide = Slide::new(Vec2::new(by.x, by.y + 1.5));
            let slide = if seed % 2 == 0 {
                slide
            } else {
                slide.with_up([0.0, -1.0]).with_snap(4.0).with_step(3.0)
            };
            world.view().slide(hero, slide, &mut slid).unwrap();
            world.apply_slide(hero, &slid).unwrap();
            world.clear_motions();
            assert!(
                slid.is_stuck() || depth(&figure, slid.position(), &edges) < 0.002,
                "seed {seed}: {slid:?}"
            );
            let (mut wanted, posed) = (Slid::new(), mover.at(at).unwrap());
            seamless.view().slide_shape(posed, slide, &mut wanted).unwrap();
            if (wanted.position() - slid.position()).length() > 0.1 {
                others.insert((seed, frame / 35));
            }
            walls += u32::from(slid.wall().is_some());
            if !(0.0..256.0).contains(&slid.position().y)
                || !(0.0..512.0).contains(&slid.position().x)
            {
                world.place_at(hero, [256.0, 40.0]).unwrap();
            }
        }
    }
    // The one shape has a wider ε, so a slide may take the other way at a corner that it only grazes.
    // That is allowed after one edit in forty.
    assert!(walls > 1000 && others.len() < seeds(30).count() / 2, "{walls} and {others:?}");
}
