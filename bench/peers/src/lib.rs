//! Other collision libraries, each used at its best on the benchmark's scenes.
//!
//! Where the best usage is not plain, several take part and the fastest counts. Circle and box
//! tests are inlined, so that no library pays for its dynamic dispatch.

mod arena;
mod box2d;
mod bullets;
mod casts;
mod crowd;
mod events;
mod field;
mod grid;
mod horde;
mod index;
mod level;
mod masks;
mod pieces;
mod polygons;
mod rapier;
mod ships;
mod stars;
mod terrain;

use scenes::{Entry, Scene};

const BOX2D: &str = "Box2D";
const GEO: &str = "geo";
const PACKED: &str = "packed_spatial_index";
const PARRY: &str = "parry2d";
const RAPIER: &str = "rapier2d";

/// A scene that other libraries can answer.
pub trait Peers: Scene {
    /// The usages that might be the fastest, and a plain grid where a game would write one.
    fn peers(&self) -> Vec<Entry<Self>>;

    /// The usage that most people pick, where it is known to be far slower.
    fn popular_peer(&self) -> Option<Entry<Self>> {
        None
    }
}
