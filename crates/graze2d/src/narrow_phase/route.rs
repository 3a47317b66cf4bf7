//! Dispatch: maps the kinds of two shapes, and their motions, to the routine for each query.
//!
//! A route never depends on the caller, so a pair function, a world and a bulk loop give the same
//! bits. The general routine settles whatever a route's kernel leaves undecided.

use super::placed::Placed;
use crate::shape::ShapeKind::{self, *};

/// The most circles that a moving circle is cast against one by one.
const MAX_CAST_CIRCLES: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum OverlapRoute {
    /// Centred circles and upright boxes.
    UprightBoxes,
    /// The first part is a circle.
    FirstCircle,
    /// The second part is a circle.
    SecondCircle,
    Capsules,
    SmallPolygons,
    /// Any other two parts.
    Outlines,
    /// The parts' bounding circles pick pairs of parts, and each pair has a route of its own.
    Compounds,
    /// As `Compounds`, for shapes that are all circles. The test of the bounding circles is then
    /// nearly always the answer.
    CircleCompounds,
    /// The BVHs of the parts pick the pairs of parts.
    PartTrees,
}

/// The route for two shapes at rest, or for two of their parts.
#[inline(always)]
pub fn overlap(a: ShapeKind, b: ShapeKind) -> OverlapRoute {
    // Worked out at compile time, since the match would cost each pair a dozen branches.
    const TABLE: [[OverlapRoute; ShapeKind::ALL.len()]; ShapeKind::ALL.len()] = {
        let mut table = [[OverlapRoute::Outlines; _]; _];
        let mut index = 0;
        while index < ShapeKind::ALL.len().pow(2) {
            let a = ShapeKind::ALL[index / ShapeKind::ALL.len()];
            let b = ShapeKind::ALL[index % ShapeKind::ALL.len()];
            table[a as usize][b as usize] = choose_overlap(a, b);
            index += 1;
        }
        table
    };
    TABLE[a as usize][b as usize]
}

const fn choose_overlap(a: ShapeKind, b: ShapeKind) -> OverlapRoute {
    match (a, b) {
        (Empty | ManyParts, _) | (_, Empty | ManyParts) => OverlapRoute::PartTrees,
        (Circles, Circles | Circle | CenteredCircle) | (Circle | CenteredCircle, Circles) => {
            OverlapRoute::CircleCompounds
        }
        (Circles | Compound, _) | (_, Circles | Compound) => OverlapRoute::Compounds,
        (CenteredCircle | Box, CenteredCircle | Box) => OverlapRoute::UprightBoxes,
        (_, CenteredCircle | Circle) => OverlapRoute::SecondCircle,
        (CenteredCircle | Circle, _) => OverlapRoute::FirstCircle,
        (Capsule, Capsule) => OverlapRoute::Capsules,
        (Box | Convex | SmallPolygon, Box | Convex | SmallPolygon) => OverlapRoute::SmallPolygons,
        _ => OverlapRoute::Outlines,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum PushRoute {
    Circles,
    ConvexPolygons,
    General,
}

#[inline(always)]
pub fn push(a: ShapeKind, b: ShapeKind) -> PushRoute {
    match (a, b) {
        (CenteredCircle, CenteredCircle) => PushRoute::Circles,
        (Box | Convex, Box | Convex) => PushRoute::ConvexPolygons,
        _ => PushRoute::General,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum SweepRoute {
    /// The target is a few circles, which may turn.
    Circles,
    /// A point against an upright box.
    RayBox,
    /// Any other target that has parts.
    Edges,
    General,
}

/// The route for a centred circle, which may be a point, against a target that may turn. A sweep
/// with no centred circle in it always takes the general routine.
#[inline]
pub fn sweep(is_point: bool, target: &Placed<'_>, target_turns: bool) -> SweepRoute {
    match target.kind() {
        Empty => SweepRoute::General,
        CenteredCircle | Circle => SweepRoute::Circles,
        Circles if target.compiled.hull.len() <= MAX_CAST_CIRCLES => SweepRoute::Circles,
        Box if is_point && !target_turns => SweepRoute::RayBox,
        _ => SweepRoute::Edges,
    }
}
