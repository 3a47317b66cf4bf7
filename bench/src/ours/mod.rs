//! graze2d on each scene, through its public API.
//!
//! The scenes are valid, so an error from the library is a fault in it, and panics here.

mod arena;
pub mod bullets;
mod crowd;
mod horde;
pub mod level;
pub mod pairs;
pub mod polygons;
pub mod ships;
pub mod terrain;

use graze2d::{Body, Part, Pose, Shape, Tile, TileMap};
use scenes::{Entry, Movers, Scene, Vec2};

pub const GRAZE2D: &str = "graze2d";

/// A scene that graze2d answers.
pub trait Ours: Scene {
    /// The natural ways to ask. As for a peer, the fastest counts.
    fn ours(&self) -> Vec<Entry<Self>>;
}

pub fn circle(radius: f32) -> Shape {
    Shape::new([Part::circle([0.0; 2], radius)]).unwrap()
}

pub fn polygon(outline: &[Vec2]) -> Shape {
    Shape::new([Part::polygon(outline.iter().copied())]).unwrap()
}

/// A map of `side`² cells, with a square `tile` wide in each of these.
fn square_tiles(side: u32, tile: f32, cells: impl Iterator<Item = [u32; 2]>) -> Body<()> {
    let square = Shape::new([Part::rect([0.0; 2], [tile; 2])]).unwrap();
    let mut map = TileMap::new([side; 2], [tile; 2], [square]).unwrap();
    cells.for_each(|cell| map.set(cell, Some(Tile::new(0))).unwrap());
    Body::tiles(map, ())
}

/// The pose of a thing that turns.
#[inline(always)]
pub fn pose(movers: &Movers, index: usize) -> Pose {
    Pose::new(movers.at[index]).with_angle(movers.angle[index])
}
