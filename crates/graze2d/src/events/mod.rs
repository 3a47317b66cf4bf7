//! Begin and end events, for bodies and for their parts. This file holds the public types.
//! `tracker` compares the overlaps of two steps, `parts` finds the parts that overlap, and
//! `timeline` puts the events in order.
//! Every begin gets exactly one end, even if a body is removed.

mod parts;
mod timeline;
mod tracker;

pub(crate) use parts::{TouchingParts, list_overlaps};
pub(crate) use tracker::EventTracker;

use crate::body_id::BodyId;
use crate::math::Vec2;
use alloc::{sync::Arc, vec::Vec};

/// Whether an overlap began or ended. Every begin gets exactly one end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// They overlap, and did not at the last step.
    Begin,
    /// They no longer overlap or interact, or one was removed or muted.
    End,
}

/// Two bodies began or ended overlapping.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<T> {
    /// Whether the overlap began or ended.
    pub phase: Phase,
    /// The body in the lower slot. In an end, either handle may be stale.
    pub a: BodyId,
    /// The body in the higher slot.
    pub b: BodyId,
    /// The data of `a`, also if it was removed.
    pub data_a: T,
    /// The data of `b`, also if it was removed.
    pub data_b: T,
    /// For a begin, the time of the first contact, from 0 to 1. [`Events`] has the other cases.
    pub t: f32,
    /// For a begin, where the bodies first touched; `None` for an end.
    pub point: Option<Vec2>,
    /// For a begin, the unit normal out of `b` at that point. It is `None` if no motion led to the
    /// contact, and for an end.
    pub normal: Option<Vec2>,
}

/// Two parts began or ended overlapping; see
/// [`World::set_part_events`](crate::World::set_part_events).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PartEvent<T> {
    /// Whether the overlap began or ended.
    pub phase: Phase,
    /// The body in the lower slot. In an end, either handle may be stale.
    pub a: BodyId,
    /// The body in the higher slot.
    pub b: BodyId,
    /// The data of `a`, also if it was removed.
    pub data_a: T,
    /// The data of `b`, also if it was removed.
    pub data_b: T,
    /// The part of `a`.
    pub part_a: PartLabel,
    /// The part of `b`.
    pub part_b: PartLabel,
    /// The layers of `part_a`; for an end, those that it last overlapped with.
    pub layers_a: u32,
    /// The layers of `part_b`; for an end, those that it last overlapped with.
    pub layers_b: u32,
    /// The cell, if one body is a tile map.
    pub cell: Option<[u32; 2]>,
    /// For a begin, the time of the first contact, from 0 to 1. [`Events`] has the other cases.
    pub t: f32,
    /// For a begin, where the parts first touched. For an end, a point that both had at the last
    /// step at which they touched.
    pub point: Vec2,
    /// For a begin, the unit normal out of `part_b` at that point. It is `None` if no motion led to
    /// the contact, and for an end.
    pub normal: Option<Vec2>,
}

/// Two parts that overlap now, from [`World::part_pairs`](crate::World::part_pairs) or
/// [`View::part_pairs_of`](crate::View::part_pairs_of).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PartPair {
    /// The body that was asked about, or else the one in the lower slot.
    pub a: BodyId,
    /// The other body.
    pub b: BodyId,
    /// The part of `a`.
    pub part_a: PartLabel,
    /// The part of `b`.
    pub part_b: PartLabel,
    /// The layers of `part_a`.
    pub layers_a: u32,
    /// The layers of `part_b`.
    pub layers_b: u32,
    /// The cell, if one body is a tile map.
    pub cell: Option<[u32; 2]>,
    /// A point that both parts have.
    pub point: Vec2,
}

/// The part that an event is about. It stays valid when the body's shape has changed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PartLabel {
    pub(crate) name: Option<Arc<str>>,
    pub(crate) index: usize,
}

impl PartLabel {
    /// The part's name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The part's index, in the shape that it last overlapped in.
    pub fn index(&self) -> usize {
        self.index
    }
}

/// The events of one step, in order of their `t`, and at one time of their slots. The world can
/// change while they are read.
///
/// | Event | `t` |
/// |---|---|
/// | A begin that a motion led to | The time of the first contact |
/// | A begin by insertion, placing, or a change of shape, layers, group or muting | 0 |
/// | A begin by a new part, unless the other body ran into it | 1 |
/// | The end of an overlap that began in this step | That of its begin, which it directly follows |
/// | Any other end | 0 |
#[derive(Clone, Debug)]
pub struct Events<T = ()> {
    bodies: Vec<Event<T>>,
    parts: Vec<PartEvent<T>>,
}

impl<T> Events<T> {
    /// An empty buffer, to be used for every step.
    pub const fn new() -> Self {
        Self { bodies: Vec::new(), parts: Vec::new() }
    }

    /// The events about whole bodies.
    pub fn bodies(&self) -> &[Event<T>] {
        &self.bodies
    }

    /// The events about parts; none unless
    /// [`World::set_part_events`](crate::World::set_part_events) asked for them.
    pub fn parts(&self) -> &[PartEvent<T>] {
        &self.parts
    }
}

impl<T> Default for Events<T> {
    fn default() -> Self {
        Self::new()
    }
}
