//! The benchmark's seeded scenes, and the check that two answers to one agree.
//!
//! Nothing here depends on a collision library, so the check favours no contender.

mod agreement;
pub mod arena;
pub mod bullets;
mod contender;
pub mod crowd;
pub mod field;
mod geometry;
pub mod horde;
pub mod level;
mod movers;
pub mod polygons;
pub mod ships;
pub mod terrain;

pub use agreement::{Pair, Push, Strike};
pub use contender::{Contender, Entry, PLAIN_GRID};
pub use glam::Vec2;
pub use movers::Movers;

/// Things that move, and a question that is asked about them in every frame.
pub trait Scene: Clone + 'static {
    /// One item of the answer.
    type Hit: Copy;

    /// Moves on to the next frame.
    fn advance(&mut self);

    /// Checks two answers for this frame against each other.
    ///
    /// # Errors
    /// Describes the first difference that is not a grazing case.
    fn compare(&self, first: &[Self::Hit], second: &[Self::Hit]) -> Result<(), String>;

    /// As [`compare`](Self::compare), where one answer was read from pixel masks.
    ///
    /// # Errors
    /// Describes the first difference that is more than a pixel from grazing.
    fn compare_to_a_pixel(&self, first: &[Self::Hit], second: &[Self::Hit]) -> Result<(), String> {
        self.compare(first, second)
    }

    /// How many frames are timed together, for scenes where one is too short for the clock.
    fn batch(&self) -> usize {
        1
    }
}
