//! The methods of [`World`] that report overlapping pairs and their begin and end events.
//! Each first brings the pair finder up to date. Only `step` sweeps the motions, and it ends them.

use super::{View, World};
use crate::body_id::BodyId;
use crate::collider::SweptAabb;
use crate::error::Result;
use crate::events::{Events, PartPair, list_overlaps};
use crate::narrow_phase::Limit;
use crate::pairs::Pair;
use crate::scene::{CheckedFilter, QueryContext};
use alloc::vec::Vec;

impl<T> World<T> {
    /// Replaces `out` with every pair of bodies that overlap at their current poses, sorted by
    /// slot.
    ///
    /// Pairs of bodies that have not changed are remembered, and cost only their copy.
    pub fn pairs(&mut self, out: &mut Vec<Pair>) {
        self.pair_finder.update(&mut self.bodies, false);
        self.pair_finder.list.write_to(&self.bodies, out);
    }

    /// The same [`pairs`](Self::pairs), read from the world's own list. That spares the copy, which
    /// is most of the cost where few bodies move, but it borrows the world.
    ///
    /// ```
    /// use graze2d::{Body, Part, Shape, World};
    ///
    /// let ball = Shape::new([Part::circle([0.0, 0.0], 4.0)])?;
    /// let mut world = World::new();
    /// let left = world.insert(Body::new(&ball, ()))?;
    /// let right = world.insert(Body::new(&ball, ()).at([7.0, 0.0]))?;
    /// assert!(world.iter_pairs().map(|pair| (pair.a, pair.b)).eq([(left, right)]));
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    pub fn iter_pairs(&mut self) -> impl ExactSizeIterator<Item = Pair> {
        self.pair_finder.update(&mut self.bodies, false);
        self.pair_finder.list.iter(&self.bodies)
    }

    /// Replaces `out` with every pair of parts that overlap now, sorted by slots, cell and parts.
    /// It needs no part events, and leaves out the parts that are switched off.
    ///
    /// ```
    /// use graze2d::{Body, Part, Shape, World};
    ///
    /// let fist = Part::circle([9.0, 0.0], 2.0).named("fist");
    /// let fighter = Shape::new([Part::circle([0.0, 0.0], 4.0).named("head"), fist])?;
    /// let mut world = World::new();
    /// world.insert(Body::new(&fighter, ()))?;
    /// world.insert(Body::new(&fighter, ()).at([12.0, 0.0]))?;
    ///
    /// let mut found = Vec::new();
    /// world.part_pairs(&mut found);
    /// assert_eq!([found[0].part_a.name(), found[0].part_b.name()], [Some("fist"), Some("head")]);
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    pub fn part_pairs(&mut self, out: &mut Vec<PartPair>) {
        self.pair_finder.update(&mut self.bodies, false);
        let keys = self.pair_finder.list.keys.iter();
        list_overlaps(&self.bodies, |add| keys.for_each(|key| add(key.ids())), out);
    }

    /// Sets whether steps leave out the events between the layers `a` and the layers `b`, and so do
    /// not test those pairs. [`pairs`](Self::pairs), queries, bullets and slides still meet them.
    /// Muting ends an overlap that has begun.
    ///
    /// A body may be on several layers, and by default is on all. Two bodies are muted only if all
    /// the layers through which they meet are: each layer of one that the other's mask has, with
    /// each such layer of the other.
    ///
    /// ```
    /// use graze2d::{Body, Events, Part, Shape, World};
    ///
    /// const HORDE: u32 = 2;
    /// let ball = Shape::new([Part::circle([0.0, 0.0], 4.0)])?;
    /// let (mut world, mut events) = (World::new(), Events::new());
    /// world.set_layers_muted(HORDE, HORDE, true);
    /// world.insert(Body::new(&ball, "hero"))?;
    /// world.insert(Body::new(&ball, "bat").with_layers(HORDE))?;
    /// world.insert(Body::new(&ball, "rat").with_layers(HORDE))?;
    ///
    /// world.step(&mut events);
    /// assert!(events.bodies().iter().map(|event| event.data_a).eq(["hero", "hero"]));
    /// assert_eq!(world.iter_pairs().len(), 3);
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    pub fn set_layers_muted(&mut self, a: u32, b: u32, muted: bool) {
        self.bodies.set_layers_muted(a, b, muted);
    }

    /// Sets whether steps also report every pair of parts that begins or ends; off by default.
    ///
    /// Parts are known by name across changes of shape, so a sword that stays in a head over two
    /// frames of an animation begins once, and a kick that follows it begins anew.
    pub fn set_part_events(&mut self, wanted: bool) {
        self.tracker.part_events = wanted;
    }

    /// Replaces `events` with the overlaps that began or ended since the last step, and ends
    /// every motion. Bodies that passed through each other get both a begin and an end.
    /// [Begins come in order of time](Events), each with its point and normal.
    ///
    /// A slid body is met along its path, and a character touches whatever is within its
    /// [rest gap](crate#accuracy). A named part that a body did not have at the last step, or a
    /// part that was off, is *new*. It is met only where it ends, by what runs into it or touches
    /// it at the end of the step.
    ///
    /// ```
    /// use graze2d::{Body, Events, Part, Phase, Shape, World};
    ///
    /// let ball = Shape::new([Part::circle([0.0, 0.0], 1.0)])?;
    /// let (mut world, mut events) = (World::new(), Events::new());
    /// let arrow = world.insert(Body::new(&ball, "arrow"))?;
    /// world.insert(Body::new(&ball, "apple").at([50.0, 0.0]))?;
    ///
    /// world.move_by(arrow, [100.0, 0.0])?;
    /// world.step(&mut events);
    /// let phases: Vec<_> = events.bodies().iter().map(|event| event.phase).collect();
    /// assert_eq!(phases, [Phase::Begin, Phase::End]);
    /// # Ok::<(), graze2d::Error>(())
    /// ```
    pub fn step(&mut self, events: &mut Events<T>)
    where
        T: Clone,
    {
        self.pair_finder.update(&mut self.bodies, true);
        self.tracker.step(&self.bodies, &self.data, &self.pair_finder, events);
        self.bodies.clear_motions();
        self.index_if_shared();
    }
}

impl<T> View<'_, T> {
    /// The [`part_pairs`](World::part_pairs) of one body, which is `a` in each.
    pub fn part_pairs_of(&self, id: BodyId, out: &mut Vec<PartPair>) -> Result<()> {
        let state = &self.bodies.get(id)?.state;
        let context = QueryContext::around(&self.bodies, id.slot, CheckedFilter::ALL);
        let swept = SweptAabb::still(state.aabb().to_f64());
        let search = |add: &mut dyn FnMut([u32; 2])| {
            context.candidates(swept, &Limit::new(1.0), &mut |other, _| add([id.slot, other]));
        };
        list_overlaps(&self.bodies, search, out);
        Ok(())
    }
}
