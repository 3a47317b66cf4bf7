//! The library's tolerances, each with its unit and the reason for its size. Only the error bounds
//! that follow from a distance field's own layout are kept with it.
//!
//! A pair's *size* is both shapes' reaches plus their moves. The accuracy that the library
//! promises, ε, is [`EPSILON`] of that. In rising order, as shares of the size:
//!
//! ```text
//! SLOP 1e-12 < f32 rounding 6e-8 < SKIN 4e-7 < KERNEL_MARGIN 2e-6 < ε 1e-5 < TURNING_GAP 1e-3
//! ```
//!
//! The first three groups decide results, so a change there changes the determinism hash. The
//! paddings make an index offer more, and [`ROUND_UP`] also eases the limits of a wrapped world.

use core::ops::Range;

// The promise, and the general routines.

/// ε, as a share of the pair's size.
pub const EPSILON: f64 = 1e-5;
/// The thickness of the skin that a shape sheds, in whole or in part, before a test of penetration.
/// As a share of the size it is ε / 25, which is more than the rounding of `f32` inputs.
pub const SKIN: f64 = 4e-7;
/// The thinnest skin, in world units, so that two points have one too.
pub const MIN_SKIN: f64 = 1e-60;
/// A share of the size that is above the rounding of `f64`, and far below the skin.
pub const SLOP: f64 = 1e-12;
/// A radius of up to this many slops is only rounding, and leaves a corner sharp.
pub const SHARP_SLOPS: f64 = 1e3;
/// Times, or lengths, within this share of each other may round to the same `f32`, and so tie.
pub const TIE: f64 = 2e-7;
/// Angles below this, in radians, are the rounding of `f32` vertices.
pub const FLAT: f64 = 1e-5;
/// Unit normals whose dot product is within this of 1 differ only by the rounding of `f64`.
pub const SAME_NORMAL: f64 = 1e-12;
/// A share of a length, or of a unit vector, that is well above the rounding of `f64` operations.
pub const F64_ROUNDING: f64 = 1e-9;
/// The chord error at which a turning sweep stops splitting, as a share of the size: ε / 4.
pub const CHORD_ERROR: f64 = 2.5e-6;
/// The chord error for a sweep that has taken very many casts, as a share of the turning shapes'
/// size: 40 ε, within the 100 ε that a turn is allowed.
pub const RELAXED_CHORD_ERROR: f64 = 4e-4;
/// The chord error that is allowed to a circle which is cast at a turning shape, as a share of its
/// radius and move, if that is within the relaxed error: too little to see, and one cast fewer.
pub const CIRCLE_CHORD_ERROR: f64 = 5e-4;
/// The least step of a walk along a contact curve, as a share of its parameter: a few `f64`
/// spacings.
pub const MIN_WALK_STEP: f64 = 1e-15;
/// The least length, in world units, that a push's first search radius is taken from. Zero would
/// never grow.
pub const MIN_SEARCH_RADIUS: f64 = 1e-50;
/// How far a test leans off a surface at a corner, in radians: well above [`FLAT`].
pub const CORNER_LEAN: f64 = 0.02;
/// How far a test steps away from a corner, in [`skins::SAME_PLACE`]s, to be clear of it.
pub const CORNER_STEP: f64 = 64.0;
/// The share of a mover's size around it that holds all the surfaces at a corner: 10 ε.
pub const CORNER_REGION: f64 = 1e-4;
/// The most that rounded positions put two abutting shapes out of line, as a share of a shape's
/// reach. Where `f32` is coarser than that, a larger step is taken to be meant.
pub const MAX_SEAM_ROUNDING: f64 = 1e-3;
/// Faces within this angle of each other, in radians, are one flat: 100 times [`FLAT`].
pub const SEAM_ANGLE: f64 = 1e-3;
/// How far down a seam, in its widths, a ray that slipped into it is still at its mouth.
pub const SEAM_DEPTH: f64 = 100.0;
/// The search for a smallest enclosing circle stops within this share of the radius, far below
/// `f32`.
pub const ENCLOSING_CIRCLE_ERROR: f64 = 1e-10;

/// A factor that takes a search's bound safely past the exact one.
pub const OVERSHOOT: f64 = 1.01;
/// A factor that keeps the shortest chord safely within its error.
pub const UNDERSHOOT: f64 = 0.99;
/// A factor that takes a move just past where it started, so that rounding cannot hide a touch
/// there.
pub const JUST_PAST: f64 = 1.001;
/// The parameter at which half a circle ends. It is within 2e-9 of the radius from the true end.
pub const ARC_END: f64 = 1e9;

/// Lengths in skins. A line or a point has no skin to shed, and is lent a radius instead.
pub mod skins {
    /// A line or a point of a smaller radius is too thin to shed a skin.
    pub const THIN: f64 = 2.0;
    /// The radius lent to a line or a point at rest. A blocking test takes half of it back.
    pub const LENT_RADIUS: f64 = 3.0;
    /// Two lines can be this far apart and touch.
    pub const LENT_WIDTH: f64 = 2.0 * LENT_RADIUS;
    /// Just over the lent width: a push no longer than this is a mere touch.
    pub const TOUCHING_PUSH: f64 = 6.01;
    /// Surfaces within this distance of each other are met at once, and make a corner.
    pub const SAME_PLACE: f64 = 8.0;
    /// All that is within this distance may be touching, whatever was shed or lent.
    pub const CONTACT: f64 = 16.0;
    /// A blocked vertex this near the end of an edge is at its corner.
    pub const CORNER: f64 = 64.0;
    /// Blocks that are farther apart than this along a move are different blocks: 4 ε.
    pub const OTHER_HIT: f64 = 100.0;
    /// How far past the end of an edge a grazing vertex still counts as on it.
    pub const PAST_EDGE: f64 = 4.0;
    /// How far a push's walk steps out of a blocked region, to be surely past its boundary.
    pub const WALK_STEP: f64 = 0.01;
    /// Of a circle and a box or a circle that each shed a skin, the depth goes down by from 1 + 1/√2
    /// to 2 skins. These bounds leave room for rounding.
    pub const LEAST_SHED: f64 = 1.65;
    pub const MOST_SHED: f64 = 2.05;
    /// A vertex this deep in a part rules out a circle of pushes that is worth a jump.
    pub const DEEP: f64 = 4.0;
    /// The radius that two parts which cannot shed each get at rest, so that they count as free.
    pub const RIGID_GAP: f64 = 0.05;
}

// The kernels.

/// The share of the size within which an `f32` kernel is undecided: about 30 roundings.
pub const KERNEL_MARGIN: f32 = 2e-6;
/// The sizes whose fourth powers stay within `f32`, in the units that a kernel works in.
pub const KERNEL_SIZES: Range<f32> = 1e-5..1e8;
/// The scales that an `f32` kernel can divide by the square of.
pub const KERNEL_SCALES: Range<f32> = 1e-9..1e9;
/// The sizes, in world units, whose margins' squares stay within `f32`.
pub const SQUARABLE_SIZES: Range<f32> = 1e-9..1e12;
/// The least distance between two small polygons' positions, as a share of their size, and the
/// least size in world units. Below these, the areas in their kernel underflow.
pub const MIN_POLYGON_SPAN: f32 = 1e-4;
/// Shapes are clearly apart once their squared distance is this many times their squared reach.
pub const CLEARLY_APART: f32 = 1.001;
/// The least squared length that is divided by, in `f32`: just above the least normal number.
pub const MIN_SQUARED_LENGTH: f32 = 1e-37;
/// The least move, or squared length, whose inverse stays finite when multiplied by a coordinate.
pub const MIN_DIVISOR: f32 = 1e-30;
/// The least coordinate of a unit vector that a slab test divides by. It is far below the margin.
pub const MIN_SLOPE: f32 = 1e-12;
/// An edge that is shorter than this, in its shape's units, has no normal in `f32`.
pub const MIN_EDGE: f64 = 1e-15;
/// The share of its reach by which a shape's inner circle stays inside it: 10 ε.
pub const INNER_CIRCLE_MARGIN: f64 = 1e-4;
/// The least longer side, in its own units, of a polygon with a distance field. It keeps the
/// field's cells to a unit well within `f32`.
pub const MIN_FIELD_SIDE: f32 = 1e-3;

// Slides. Their ε counts the mover's reach and move alone. The rest gap is the largest of the first
// two here, and two `f32` spacings.

/// The rest gap, as a share of the mover's bounding diameter: too little to see.
pub const REST_GAP: f64 = 0.005;
/// The least rest gap, as a share of the size: 4 ε.
pub const MIN_REST_GAP: f64 = 4e-5;
/// The share of ε within which a slide's position differs only by the rounding of `f64`.
pub const SLIDE_NOISE: f64 = 1e-4;
/// A floor within this many rest gaps below holds a character: one gap, and one for rounding.
pub const FLOOR_DEPTH: f64 = 2.0;
/// A corner that juts out by up to this share of the rest gap is a ghost corner. Stepping past it
/// leaves the mover within the rest gap.
pub const GHOST_CORNER: f64 = 0.4;
/// So is one within this many `f32` spacings, which is the rounding of two bodies' positions.
pub const GHOST_CORNER_SPACINGS: f64 = 1.5;
/// The angle, in radians, below which a surface hardly turns a move.
pub const GRAZING: f64 = 0.005;
/// A slope this much steeper than the limit, by its cosine, is the limit as `f32` rounds it.
pub const SLOPE_ROUNDING: f64 = 1e-6;
/// The least share of up in a normal that is not that of a plain wall.
pub const MIN_LEDGE_RISE: f64 = 1e-3;
/// Surfaces whose normals have a greater dot product are one plane, to the rounding of `f32`.
pub const SAME_PLANE: f64 = 1.0 - 1e-6;
/// Surfaces whose normals have a greater dot product are in line: under 1° apart.
pub const IN_LINE: f64 = 0.9999;
/// Surfaces whose normals have a lesser dot product make a corner: over 2.5° apart.
pub const ROUND_A_CORNER: f64 = 0.999;

/// The least half thickness of a ball or a block in the slide's kernel, as a share of the pair's
/// size: 250 skins, so that shedding one leaves the shape as it was.
pub const MIN_BLOCK: f64 = 1e-4;

/// The angle, in radians, of one slice of a turn. Over it a surface tilts by two rest gaps across the
/// mover's radius.
pub const SLICE_ANGLE: f64 = 0.02;
/// Before a body that turns crushes a mover, its slices are cut this many times finer.
pub const FINER_SLICES: f64 = 16.0;
/// The shortest slice, as a share of the step. It bounds the casts for the fastest turns.
pub const MIN_SLICE: f64 = 1.0 / 2048.0;
/// How far a mover that is pushed or lifted goes along a surface before it looks again, as a share of
/// its radius. It is flung past the surface's end by no more.
pub const STRIDE: f64 = 0.5;
/// A stride is longer if a step's moves would hold more than this many.
pub const MAX_STRIDES: f64 = 64.0;
/// How many rest gaps a character sinks when it drops through a floor: one would still hold it.
pub const DROP_DEPTH: f64 = 2.0;
/// The share of the rest gap by which a mover clears the edge of a press that it slips out from.
pub const SLIP_CLEARANCE: f64 = 0.1;
/// The longest way out that counts as near, in the mover's radii.
pub const NEAR_WAY_OUT: f64 = 3.0;
/// The longest way out of a moving solid, as a multiple of the depth in any one body. It is above
/// √2, which frees a mover from a square corner.
pub const SQUEEZED_WAY_OUT: f64 = 1.5;

// Paddings.

/// A share of a coordinate that covers two roundings to `f32`, of up to a spacing each.
pub const F32_ROUNDING: f32 = 3e-7;
/// A share of a length that covers the rounding of a dozen `f32` operations.
pub const F32_ERROR: f32 = 1e-6;
/// A factor that takes a length or a time in `f32` past all its rounding, and a shape's share of ε.
pub const ROUND_UP: f32 = 1.000_01;
/// The padding of a body's AABB, as a share of the sum of its extent's four sides. That is more
/// than the extent's rounding, and than the body's share of a gap at which a hit may be reported.
pub const AABB_PADDING: f32 = 6e-6;
/// The padding of a body's pieces, as a share of its reach: 4 ε, which is more than that of its AABB.
pub const FOOTPRINT_PADDING: f64 = 4e-5;
/// A shape within this share of its reach from a region is an obstacle there. That is more than any
/// width that it is lent, and less than the padding of its AABB.
pub const OBSTACLE_PADDING: f64 = 4e-6;
/// The padding of a moving box in `f64`, as a share of its reach and move.
pub const SWEPT_AABB_PADDING: f64 = 2e-6;
/// The widest gap at which a turning sweep reports a hit, as a share of the size: 100 ε.
pub const TURNING_GAP: f64 = 1e-3;
/// A factor that takes a bullet's radius or move past its share of [`TURNING_GAP`].
pub const BULLET_PADDING: f32 = 1.003;
/// The least padding of a target's circles, in world units, so that its square is a normal `f32`.
pub const MIN_CIRCLE_PADDING: f64 = 1e-14;
/// The least size of a cell or a padding in an index, in world units, so that its inverse is
/// finite.
pub const MIN_CELL: f32 = 1e-20;
/// The highest cell number, either way, that an index works out in `f32`. It is just under 2²²,
/// up to which adding a constant rounds to a whole number.
pub const MAX_CELL_NUMBER: f32 = 4e6;
/// Two bodies that reach less than this share of a period meet at one image only. It is safely
/// under a half.
pub const ONE_IMAGE_REACH: f32 = 0.49;
/// An AABB is also stored in the cells within this share of a cell's side, so that rays may walk
/// the cells in `f32`.
pub const CELL_MARGIN: f64 = 1.0 / 128.0;
/// The most cells to a unit at which rays are walked in `f32` without overflow.
pub const MAX_RAY_DENSITY: f64 = 1e12;
/// The time that stands for never in a walk over cells. It is finite, so that zero times it is
/// zero.
pub const NEVER_CROSSED: f64 = 1e100;
/// An oriented box whose normal has less than this share of x is too level to cut along x.
pub const MIN_CUT_SLOPE: f64 = 1e-3;

/// The surface of a terrain. Lengths are in its pixels.
pub mod terrain {
    /// The farthest that an edge strays from the crossings that it replaces: well within a quarter.
    pub const SAG: f64 = 0.1;
    /// The tangent of the most by which an edge's normal differs from its arc's: 4°.
    pub const CHORD_TURN: f64 = 0.07;
    /// A bend with a smaller radius is a corner, or noise. It leaves room below the promised 8.
    pub const LEAST_RADIUS: f64 = 6.0;
    /// An edge that is longer than this turns by more than 4° from an arc of radius 8.
    pub const LONG_EDGE: f64 = 1.1;
    /// The direction of an edge that is shorter than this may be noise.
    pub const SHORT_EDGE: f64 = 0.5;
    /// Such an edge is a true corner if it goes farther than this out of line with its neighbours.
    pub const NOISE: f64 = 0.17;
    /// How far the path of a turning brush strays from the chords that it is swept along.
    pub const SWEEP_SAG: f64 = 0.02;
    /// The most that a brush turns along one chord, in radians: under 3°.
    pub const SWEEP_ANGLE: f64 = 0.05;
}

// Crowds.

/// A push within this angle of a wall, in radians, runs along it. That is more than the tilt which
/// rounding gives to a round shape's normal at a seam.
pub const ALONG_A_WALL: f64 = 0.005;
/// Members in one place find their way out as if they were this share of their size apart: 100 ε,
/// so that it settles the tie and no more.
pub const COINCIDENT_NUDGE: f64 = 1e-3;
