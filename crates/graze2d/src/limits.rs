//! The largest values that the library accepts. Anything past them is an [`Error`](crate::Error).

/// The magnitude of a coordinate, radius or move, after scaling.
pub const COORDINATE: f32 = 16_777_216.0;

/// The magnitude of the turn in one motion, in radians: 32 full circles.
pub const TURN: f32 = 64.0 * core::f32::consts::PI;

/// The edges in one shape. A circle counts as one.
pub const EDGES: usize = 1 << 20;

/// The bodies in one world.
pub const BODIES: usize = 1 << 24;

/// The pixels along a side of a terrain, or of a mask that is painted on one.
pub const TERRAIN_SIDE: u32 = 1 << 14;

/// The length of the outline of one brush or picture on a terrain, in pixels across plus pixels down.
/// A sweep that turns has an outline for each step of 3° or less.
pub const TERRAIN_OUTLINE: usize = 1 << 25;
