//! Follows turning figures in steps too short for them to meet unseen.

use super::{Convex, Figure, Placement, Point};

#[derive(Clone, Copy)]
pub struct Path {
    pub start: Placement,
    pub shift: Point,
    pub turn: f64,
}

impl Path {
    pub fn at(&self, t: f64) -> Placement {
        let mut placement = self.start;
        placement.at = placement.at + self.shift * t;
        if self.turn != 0.0 {
            placement.heading = placement.heading.times(Point::polar(1.0, self.turn * t));
        }
        placement
    }

    /// The greatest speed that the turn gives to a point of the piece's core.
    fn spin(&self, piece: &Convex) -> f64 {
        self.turn.abs() * self.start.scale * (piece.middle.length() + piece.extent - piece.radius)
    }
}

/// A time up to `until` at which two figures, given in their own frames, are deeper than `epsilon`.
pub fn first_deep_time(
    a: (&Figure, Path),
    b: (&Figure, Path),
    until: f64,
    epsilon: f64,
) -> Option<f64> {
    let mut pairs = a.0.pieces().flat_map(|p| b.0.pieces().map(move |q| (p, q)));
    pairs.find_map(|(p, q)| follow((p, a.1), (q, b.1), until, epsilon))
}

type Moving<'a> = (&'a Convex, Path);

fn follow(a: Moving, b: Moving, until: f64, epsilon: f64) -> Option<f64> {
    let speed = ((a.1.shift - b.1.shift).length() + a.1.spin(a.0) + b.1.spin(b.0)).max(epsilon);
    let extents = a.0.extent * a.1.start.scale + b.0.extent * b.1.start.scale;
    let moment = (40.0 * epsilon / speed).min(5e-4 / (a.1.turn.abs() + b.1.turn.abs()));
    let (mut t, mut close_steps) = (0.0, 0);
    loop {
        let (here, there) = (a.1.at(t), b.1.at(t));
        let mut gap = (here.apply(a.0.middle) - there.apply(b.0.middle)).length() - extents;
        if gap < extents * 0.2 && gap < (until - t) * speed {
            gap = here.piece(a.0).separation(&there.piece(b.0));
            let window = [(t - moment).max(0.0), (t + moment).min(until)];
            let crosses =
                || corner_crosses(a, b, window, epsilon) || corner_crosses(b, a, window, epsilon);
            if gap < -epsilon || (gap < 20.0 * epsilon && crosses()) {
                return Some(t);
            }
            close_steps += i32::from(gap < 300.0 * epsilon);
        }
        if t == until {
            return None;
        }
        // Pieces that stay close would take 100,000 steps; those are sampled ever more thinly.
        let least = 10.0 * epsilon * f64::from(1 + close_steps / 8);
        t = (t + gap.max(least) / speed).min(until);
    }
}

/// Whether a corner of `a` cuts into `b` in a time so short that its path is straight.
fn corner_crosses(a: Moving, b: Moving, window: [f64; 2], epsilon: f64) -> bool {
    let fixed = Placement { heading: Point(1.0, 0.0), at: Point::ZERO, ..b.1.start }.piece(b.0);
    let frames = window.map(|t| (a.1.at(t), b.1.at(t)));
    a.0.core.iter().any(|&corner| {
        let chord = frames.map(|(own, other)| {
            (own.apply(corner) - other.at).times(Point(other.heading.0, -other.heading.1))
        });
        fixed.separation_from(&chord) - a.0.radius * a.1.start.scale < -epsilon
    })
}
