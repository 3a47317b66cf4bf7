//! Layouts that strain the indexes, held to trying every body.

use crate::common::{ball, seeds, shape};
use fastrand::Rng;
use graze2d::{Body, BodyId, Events, Filter, Motion, Part, Phase, Pose, Shape, Vec2, World};
use std::collections::BTreeSet;

/// Where a layout puts a body, given two numbers from 0 to 1.
type Layout = fn(f32, f32) -> [f32; 2];

const LAYOUTS: [Layout; 5] = [
    |u, v| [u * 400.0, v * 400.0],
    |u, v| if u < 0.5 { [v * 4000.0 - 2000.0, 0.0] } else { [0.0, v * 40_000.0 - 20_000.0] },
    |u, v| [u * 2000.0 + v * 9.0, u * 2000.0],
    |u, v| if u < 0.02 { [v * 1e7, -u * 4e8] } else { [u * 300.0, v * 300.0] },
    |u, v| if u < 0.1 { [7.0, 7.0] } else { [u * 900.0, v * 200.0] },
];

struct Crowd {
    rng: Rng,
    layout: Layout,
    corner: f32,
    /// Whether positions are whole numbers, so that much touches exactly.
    whole: bool,
    world: World,
    ids: Vec<BodyId>,
}

impl Crowd {
    fn new(seed: u64, with_rods: bool) -> Self {
        let (layout, corner) =
            (LAYOUTS[seed as usize % 5], [0.0, -60_000.0, 2e6][seed as usize % 3]);
        let (rng, whole) = (Rng::with_seed(seed), seed.is_multiple_of(2));
        let mut crowd = Self { rng, layout, corner, whole, world: World::new(), ids: Vec::new() };
        let hook = Part::polygon([[-4.0, -4.0], [4.0, -4.0], [0.0, 0.0], [4.0, 4.0], [-4.0, 4.0]]);
        let small = [ball(3.0), shape(Part::rect([-4.0, -2.0], [4.0, 5.0])), shape(hook)];
        let rods = [
            shape(Part::capsule([-90.0, -90.0], [90.0, 90.0], 1.0)),
            shape(Part::capsule([0.0, 0.0], [3000.0, -2000.0], 0.0)),
            shape(Part::polyline([[-80.0, 0.0], [0.0, 3.0], [80.0, 0.0]])),
            ball(500.0),
        ];
        for index in 0..600 {
            let is_rod = with_rods && index % 11 == 0;
            let shape: &Shape = if is_rod { &rods[index / 11 % 4] } else { &small[index % 3] };
            let angle = if crowd.whole || index % 2 == 0 { 0.0 } else { crowd.rng.f32() * 6.3 };
            let pose = Pose::new(crowd.anywhere()).with_angle(angle);
            crowd.ids.push(crowd.world.insert(Body::new(shape, ()).at(pose)).unwrap());
        }
        crowd
    }

    fn snap(&self, point: [f32; 2]) -> Vec2 {
        point.map(|value| if self.whole { value.round() } else { value }).into()
    }

    fn anywhere(&mut self) -> Vec2 {
        let point = (self.layout)(self.rng.f32(), self.rng.f32());
        self.snap(point.map(|value| value + self.corner))
    }

    fn stride(&mut self, most: f32) -> Vec2 {
        let stride =
            [(); 2].map(|()| if self.rng.u8(..5) == 0 { 0.0 } else { self.rng.f32() - 0.5 });
        self.snap(stride.map(|value| value * 2.0 * most))
    }

    fn all_pairs(&self) -> impl Iterator<Item = [BodyId; 2]> {
        let after = |index: usize| self.ids[index + 1..].iter();
        self.ids.iter().enumerate().flat_map(move |(index, &a)| after(index).map(move |&b| [a, b]))
    }
}

#[test]
fn pairs_are_those_that_overlap_whether_all_or_some_have_moved() {
    let mut checked = 0;
    for seed in seeds(10) {
        let (mut crowd, mut pairs) = (Crowd::new(seed, true), Vec::new());
        for one_in in [600, 7, 40] {
            for id in crowd.ids.clone().into_iter().step_by(one_in) {
                let at = crowd.anywhere();
                crowd.world.place_at(id, at).unwrap();
            }
            crowd.world.pairs(&mut pairs);
            let posed = |id| crowd.world.posed(id).unwrap();
            let overlap = |&[a, b]: &[BodyId; 2]| graze2d::overlap(posed(a), posed(b)).is_some();
            let expected = Vec::from_iter(crowd.all_pairs().filter(overlap));
            checked += expected.len();
            assert!(pairs.iter().map(|pair| [pair.a, pair.b]).eq(expected), "seed {seed}");
        }
    }
    assert!(checked > 3 * 600 * seeds(10).count(), "{checked} pairs test too little");
}

#[test]
fn all_that_meet_on_their_way_begin() {
    for seed in seeds(10).step_by(2) {
        let (mut crowd, mut events) = (Crowd::new(seed, true), Events::new());
        crowd.ids.split_off(300).into_iter().for_each(|id| crowd.world.remove(id).unwrap());
        let before = crowd.world.clone();
        let moves = Vec::from_iter((0..300).map(|_| crowd.stride(30.0)));
        crowd.ids.iter().zip(&moves).for_each(|(&id, &by)| crowd.world.move_by(id, by).unwrap());
        crowd.world.step(&mut events);

        let meet = |&[a, b]: &[BodyId; 2]| {
            let (from_a, from_b) = (before.posed(a).unwrap(), before.posed(b).unwrap());
            graze2d::sweep(from_a, moves[a.slot()], from_b, moves[b.slot()]).unwrap().is_some()
                || graze2d::overlap(crowd.world.posed(a).unwrap(), crowd.world.posed(b).unwrap())
                    .is_some()
        };
        let begins = events.bodies().iter().filter(|event| event.phase == Phase::Begin);
        assert!(
            begins.clone().is_sorted_by_key(|event| (event.t, event.a, event.b)),
            "seed {seed}"
        );
        let mut begun = Vec::from_iter(begins.map(|event| [event.a, event.b]));
        begun.sort();
        assert!(begun.into_iter().eq(crowd.all_pairs().filter(meet)), "seed {seed}");
    }
}

/// A bound on their motions rules out most such pairs unswept, and must keep every graze.
#[test]
fn slow_bodies_that_only_graze_on_their_way_begin_too() {
    let star = [[5.0, 0.0], [1.0, 1.0], [0.0, 5.0], [-1.0, 1.0], [-5.0, 0.0], [0.0, -1.0]];
    let shapes = [
        ball(2.0),
        shape(Part::circle([3.0, 0.0], 1.0)),
        shape(Part::polygon(star)),
        shape(Part::rect([-4.0, -1.0], [3.0, 1.0])),
        shape(Part::capsule([-5.0, 0.0], [5.0, 1.0], 0.1)),
        shape(Part::polyline(star)),
    ];
    let mut grazes = 0;
    for seed in seeds(40) {
        let (mut rng, mut events) = (Rng::with_seed(seed), Events::new());
        let mut world = World::wrapping((seed % 2 == 1).then_some(4096.0), None).unwrap();
        let mut number = |most: f32| (2.0 * rng.f32() - 1.0) * most;
        let bodies = Vec::from_iter((0..300).map(|index| {
            let pose = Pose::new([200.0 + number(50.0), number(50.0)]).with_angle(number(3.0));
            let pose = pose.with_scale(1.0 + number(0.3)).with_flip(index % 5 == 0);
            let turn = [0.0, number(0.1), number(0.4)][seed as usize % 3];
            let (shape, by) = (&shapes[index % 6], [number(2.0), number(2.0)]);
            let (id, motion) = (world.insert(Body::new(shape, ()).at(pose)), Motion::new(by));
            (id.unwrap(), shape.at(pose).unwrap(), motion.turning(turn))
        }));
        bodies.iter().for_each(|&(id, _, motion)| world.move_by(id, motion).unwrap());
        world.step(&mut events);

        let begins = events.bodies().iter().filter(|event| event.phase == Phase::Begin);
        let begun = BTreeSet::from_iter(begins.map(|event| [event.a, event.b]));
        for (index, &(a, from_a, move_a)) in bodies.iter().enumerate() {
            for &(b, from_b, move_b) in &bodies[index + 1..] {
                let impact = graze2d::sweep(from_a, move_a, from_b, move_b).unwrap();
                let touches = graze2d::overlap(world.posed(a).unwrap(), world.posed(b).unwrap());
                let meets = impact.is_some() || touches.is_some();
                assert_eq!(begun.contains(&[a, b]), meets, "seed {seed}, {a:?} and {b:?}");
                grazes += u32::from(touches.is_none() && impact.is_some_and(|it| it.t > 0.0));
            }
        }
    }
    assert!(grazes > 200, "{grazes} grazes test too little");
}

#[test]
fn rays_in_bulk_find_the_first_of_all_hits() {
    for seed in seeds(10) {
        let (mut crowd, mut firsts) = (Crowd::new(seed, false), Vec::new());
        let mut ray = |length: f32| {
            let from = crowd.anywhere() + crowd.stride(length);
            [from.to_array(), (from + crowd.stride(2.0 * length)).to_array()]
        };
        let rays = Vec::from_iter([3.0, 40.0, 700.0, 1e5].repeat(100).into_iter().map(&mut ray));
        crowd.world.view().rays(&rays, Filter::ALL, &mut firsts).unwrap();
        assert!(firsts.iter().flatten().count() > 40, "seed {seed} tests too little");
        for (&[from, to], first) in rays.iter().zip(&firsts) {
            let hit = |&id: &BodyId| {
                let impact = graze2d::ray(crowd.world.posed(id).unwrap(), from, to).unwrap()?;
                Some((impact.t, id, impact.normal))
            };
            let expected = crowd.ids.iter().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0));
            let found = first.map(|hit| (hit.t, hit.body, hit.normal));
            // Where a ray meets two bodies at once, the world gives the normal of their seam.
            let at_once = |hit: &(f32, _, _)| Some(hit.0) == first.map(|first| first.t);
            let is_at_seam = crowd.ids.iter().filter_map(hit).filter(at_once).count() > 1;
            let [found, expected] = [found, expected]
                .map(|hit| hit.map(|(t, id, normal)| (t, id, normal.filter(|_| !is_at_seam))));
            assert_eq!(found, expected, "seed {seed}, from {from:?} to {to:?}");
        }
    }
}

#[test]
fn a_long_body_that_leaves_every_layer_loses_its_pairs() {
    let mut world = World::new();
    for index in 0..400u16 {
        let at = [index % 20, index / 20].map(|place| 30.0 * f32::from(place));
        world.insert(Body::new(&ball(4.0), ()).at(at)).unwrap();
    }
    let laser = shape(Part::capsule([0.0, 0.0], [570.0, 570.0], 1.0));
    let laser = world.insert(Body::new(&laser, ())).unwrap();
    assert_eq!(world.iter_pairs().len(), 20);
    world.set_layers(laser, 0).unwrap();
    assert_eq!(world.iter_pairs().len(), 0);
}
