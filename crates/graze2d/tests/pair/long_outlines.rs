//! Pushes of long outlines, which skip curves by their deep vertices, against a closed form.

use fastrand::Rng;
use graze2d::{Part, Shape, contact};

/// The heights of a rough hill, at each whole x.
fn hill(rng: &mut Rng, edges: usize) -> Vec<f32> {
    let (roughness, bend) = ([0.0, 0.3, 2.0][rng.usize(..3)], 60.0 * rng.f32());
    let height = |x: usize| {
        let share = 2.0 * x as f32 / edges as f32 - 1.0;
        roughness * rng.f32() - bend * share * share
    };
    (0..=edges).map(height).collect()
}

/// The solid under the heights, or with a `side` of -1 its mirror image.
fn solid(heights: &[f32], side: f32) -> Shape {
    let top = heights.iter().enumerate().map(|(x, &y)| [x as f32, side * y]);
    let base = [heights.len() - 1, 0].map(|x| [x as f32, side * -400.0]);
    Shape::new([Part::polygon(top.chain(base))]).unwrap()
}

/// The least height at which the mirrored `upper`, moved across by `x`, clears `lower`.
fn clearance(lower: &[f32], upper: &[f32], x: f64) -> f64 {
    let at = |heights: &[f32], x: f64| {
        let [left, right] = *heights.get(x as usize..).filter(|_| x >= 0.0)?.first_chunk()?;
        Some(f64::from(left) + f64::from(right - left) * x.fract())
    };
    let highest = |own: &[f32], other: &[f32], shift: f64| {
        let sums = (0..)
            .zip(own)
            .filter_map(|(i, &y)| Some(f64::from(y) + at(other, f64::from(i) + shift)?));
        sums.fold(f64::MIN, f64::max)
    };
    highest(upper, lower, x).max(highest(lower, upper, -x))
}

#[test]
fn the_push_of_two_rough_hills_is_the_shortest() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let [lower, upper] =
            [rng.usize(200..700), rng.usize(20..700)].map(|edges| hill(rng, edges));
        let x = (lower.len() as f32 - upper.len() as f32) / 2.0 + rng.f32();
        let depth = [0.3, 3.0, 12.0][rng.usize(..3)];
        let y = (clearance(&lower, &upper, x.into()) - depth) as f32;
        let (a, b) = (solid(&upper, -1.0), solid(&lower, 1.0));
        let found = contact(a.at([x, y]).unwrap(), b.at([0.0; 2]).unwrap()).unwrap();

        let rise = |across: f64| {
            (clearance(&lower, &upper, f64::from(x) + across) - f64::from(y)).max(0.0)
        };
        let samples = (-500..=500).map(|step| depth * f64::from(step) / 500.0);
        let shortest = samples.map(|across| across.hypot(rise(across))).fold(depth, f64::min);
        let epsilon = 1e-5 * f64::from(a.reach() + b.reach());
        assert!(
            rise(found.push.x.into()) <= f64::from(found.push.y).max(0.0) + epsilon,
            "seed {seed}"
        );
        assert!(
            found.shortest && f64::from(found.depth) <= shortest + epsilon,
            "seed {seed}: {found:?}"
        );
    }
}
