//! The methods of [`World`] that report overlapping pairs and their begin and end events.
//! Each first brings the pair finder up to date. Only `step` sweeps the motions, and it ends them.

use super::World;
use crate::events::Events;
use crate::pairs::Pair;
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

    /// Sets whether steps also report every pair of parts that begins or ends; off by default.
    ///
    /// Parts are known by name across changes of shape, so a sword that stays in a head over two
    /// frames of an animation begins once, and a kick that follows it begins anew.
    pub fn set_part_events(&mut self, wanted: bool) {
        self.tracker.part_events = wanted;
    }

    /// Replaces `events` with the overlaps that began or ended since the last step, and ends
    /// every motion. Bodies that passed through each other get both a begin and an end.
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
    }
}
