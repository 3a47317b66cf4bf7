//! Studies of single shapes: the inside test, and very long outlines.

use std::f32::consts::TAU;
use std::hint::black_box;

use graze2d::{Motion, Pose, Posed, Shape, Winding, winding_number};
use scenes::Vec2;
use scenes::polygons::Probes;

use super::trial::{each_frame, interleave};
use crate::clock::thread_ms;
use crate::ours::polygon;
use crate::ours::polygons::points;
use crate::race::Settings;
use crate::report::{Cell, Table};

pub fn winding(settings: Settings) -> Table {
    let mut table = Table::new(["10k points in", "Quadrant ms", "Vector ms", "Speed-up"]);
    for vertices in [16, 64, 1024] {
        let scene = Probes::points(settings.size(10_000), vertices);
        let ring: Vec<[f32; 2]> = scene.outline.iter().map(|point| point.to_array()).collect();
        let (mut hits, mut contains) = (Vec::new(), points(&scene).contender);
        let quadrant = each_frame(scene.clone(), move |probes| {
            hits.clear();
            probes.collect(&mut hits, |at| winding_number(&ring, at).unwrap() != Winding::Turns(0));
            black_box(&hits);
        });
        let vector = each_frame(scene, move |probes| contains.frame(probes));
        let [quadrant, vector] = interleave(settings, [quadrant, vector]).map(|times| times.mean());
        let name = format!("{vertices} vertices");
        table.push([name.into(), quadrant.into(), vector.into(), Cell::Ratio(quadrant / vector)]);
    }
    table
}

/// How far above the lower outline the upper one lies, along the whole of their wavy sides.
const GAP: f32 = 1.0;

/// A query on the upper and the lower outline, which returns whether it found anything.
type Query = fn(Posed, Posed) -> bool;

/// Each query, the height of the upper outline, and what the query must find.
const QUERIES: [(&str, f32, bool, Query); 10] = [
    ("overlap", GAP, false, |a, b| graze2d::overlap(a, b).is_some()),
    ("contains", GAP, false, |_, b| graze2d::contains(b, [0.0, GAP / 2.0]).unwrap().is_some()),
    ("distance", GAP, true, |a, b| graze2d::distance(a, b).is_some()),
    ("push, just apart", GAP, false, |a, b| graze2d::contact(a, b).is_some()),
    ("push, just overlapping", -GAP, true, |a, b| graze2d::contact(a, b).is_some()),
    ("ray, skimming every crest", GAP, false, |_, b| {
        let (end, height) = (b.shape().reach(), AMPLITUDE + GAP);
        graze2d::ray(b, [-end, height], [end, height]).unwrap().is_some()
    }),
    ("sweep, missing", GAP, false, |a, b| sweeps(a, Motion::new([0.0, -GAP / 2.0]), b)),
    ("sweep, hitting", GAP, true, |a, b| sweeps(a, Motion::new([GAP, -2.0 * GAP]), b)),
    ("sweep, turning into a hit", GAP, true, |a, b| sweeps(a, Motion::NONE.turning(0.05), b)),
    ("blocking sweep", GAP, true, |a, b| {
        graze2d::blocking_sweep(a, [GAP, -2.0 * GAP], b, [0.0; 2]).unwrap().is_some()
    }),
];

fn sweeps(a: Posed, motion: Motion, b: Posed) -> bool {
    graze2d::sweep(a, motion, b, Motion::NONE).unwrap().is_some()
}

pub fn outlines(settings: Settings) -> Table {
    let sizes = if settings.small { [100, 150, 200] } else { [100, 1000, 10_000] };
    let shapes = sizes.map(|edges| [wavy_bar(edges, 1.0), wavy_bar(edges, -1.0)]);
    let mut table =
        Table::new(["Query", "100 edges ms", "1,000 edges ms", "10,000 edges ms", "Last tenfold"]);
    for (name, height, expected, query) in QUERIES {
        let [small, medium, large] = shapes.each_ref().map(|[upper, lower]| {
            let (a, b) = (upper.at([0.0, height]).unwrap(), lower.at(Pose::IDENTITY).unwrap());
            assert_eq!(query(a, b), expected, "{name} on {} edges", upper.edge_count());
            ms_a_call(|| query(black_box(a), black_box(b)))
        });
        let growth = Cell::Ratio(large / medium);
        table.push([name.into(), small.into(), medium.into(), large.into(), growth]);
    }
    table
}

const AMPLITUDE: f32 = 3.0;

/// A bar centred on the origin with a sine wave of unit-wide edges for one side. `side` says
/// whether its bulk lies above or below the wave.
fn wavy_bar(edges: u16, side: f32) -> Shape {
    let width = f32::from(edges - 3);
    let wave = (0..=edges - 3).map(|i| {
        let x = f32::from(i) - width / 2.0;
        Vec2::new(x, AMPLITUDE * (TAU * (x / 20.0).fract()).sin())
    });
    let back = [width / 2.0, -width / 2.0].map(|x| Vec2::new(x, side * 20.0));
    polygon(&Vec::from_iter(wave.chain(back)))
}

/// The calls span seven orders of magnitude, so each is repeated until it has run long enough.
fn ms_a_call(call: impl Fn() -> bool) -> f64 {
    let mut calls = 1;
    loop {
        let ms = thread_ms(|| (0..calls).for_each(|_| _ = black_box(call())));
        if ms > 20.0 {
            return ms / f64::from(calls);
        }
        calls *= 4;
    }
}
