//! `World::separate`, in named scenes and against an oracle of convex pieces.

mod oracle;
mod random;
mod scenes;

use crate::common::{Named, level};
use graze2d::{Body, BodyId, World};
use oracle::Point;

const X: [f32; 2] = [1.0, 0.0];

fn at(world: &Named, id: BodyId) -> Point {
    <[f32; 2]>::from(world.pose(id).unwrap().position()).map(f64::from)
}

/// A stage whose floor is y = 0, with walls at x = 0 and x = 160.
fn stage() -> Named {
    let mut world = World::new();
    let mut rows = ["#          #"; 8];
    rows[7] = "############";
    world.insert(Body::tiles(level(&rows), "stage").at([-16.0, -112.0])).unwrap();
    world
}
