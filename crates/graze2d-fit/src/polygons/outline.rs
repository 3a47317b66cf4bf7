//! The state of the polygon search: rings of doubly linked edges, with their running score.
//!
//! A change takes three steps: [`Outline::trial`] scores it, [`Outline::allows`] checks it with
//! exact integer tests, and [`Outline::apply`] makes it.

use std::collections::BTreeMap;

use arrayvec::ArrayVec;

use super::{
    edge_grid::EdgeGrid,
    target::{Tally, Target},
};
use crate::{
    pixels::{Aabb, Point},
    random::Random,
    rings::{Ring, Segment, doubles_back, edges, orient2d, segments_intersect, winding},
};

/// An edge's slot in an [`Outline`].
pub type Id = u32;

#[derive(Clone, Copy)]
struct Edge {
    segment: Segment,
    previous: Id,
    next: Id,
    tally: Tally,
    alive: bool,
}

/// Edges to take out and edges to put in, which together leave every ring closed.
#[derive(Clone, Default)]
pub struct Edit {
    pub remove: ArrayVec<Id, 4>,
    pub add: ArrayVec<Segment, 4>,
}

/// An edit that has been scored.
pub struct Trial {
    pub edit: Edit,
    tallies: [Tally; 4],
    /// The outline's tally after the edit.
    pub total: Tally,
}

/// Rings that never touch and that wind once round what they enclose, within the target's sector.
/// Every change is an [`Edit`], and [`Self::allows`] is the one check that keeps this true.
#[derive(Clone)]
pub struct Outline<'a> {
    pub target: Target<'a>,
    edges: Vec<Edge>,
    free: Vec<Id>,
    grid: EdgeGrid,
    total: Tally,
}

impl<'a> Outline<'a> {
    pub fn new(target: Target<'a>, rings: &[Ring]) -> Self {
        let (mut all, mut total) = (Vec::new(), Tally::default());
        for ring in rings {
            let (first, count) = (all.len() as Id, ring.len() as Id);
            for (i, segment) in (0..).zip(edges(ring)) {
                let (previous, next) = (first + (i + count - 1) % count, first + (i + 1) % count);
                let tally = target.tally(segment);
                all.push(Edge { segment, previous, next, tally, alive: true });
                total = total + tally;
            }
        }
        let mut outline =
            Self { target, edges: all, free: Vec::new(), grid: EdgeGrid::default(), total };
        outline.rebuild_grid();
        outline
    }

    fn rebuild_grid(&mut self) {
        self.target.sprite.effort.spend(40 * self.len());
        self.grid = EdgeGrid::new(&self.ids().map(|id| (id, self.segment(id))).collect::<Vec<_>>());
    }

    /// Renumbers the edges if most slots are empty.
    pub fn compact(&mut self) {
        if self.free.len() > self.len() {
            *self = Self::new(self.target, &self.rings());
        }
    }

    pub fn rings(&self) -> Vec<Ring> {
        let mut seen = vec![false; self.edges.len()];
        let walk = |mut id: Id| {
            let mut ring = Ring::new();
            while !std::mem::replace(&mut seen[id as usize], true) {
                ring.push(self.segment(id)[0]);
                id = self.next(id);
            }
            ring
        };
        self.ids().map(walk).filter(|ring| !ring.is_empty()).collect()
    }

    /// The number of edges in the sector.
    pub fn len(&self) -> usize {
        self.edges.len() - self.free.len()
    }

    /// The number of slots, alive or free. Every id is below it.
    pub fn slots(&self) -> usize {
        self.edges.len()
    }

    pub fn total(&self) -> Tally {
        self.total
    }

    pub fn vertices(&self) -> i32 {
        self.total.vertices
    }

    pub fn score(&self) -> f64 {
        self.target.score(self.total)
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        (0..self.edges.len() as Id).filter(|&id| self.has(id))
    }

    pub fn has(&self, id: Id) -> bool {
        self.edges.get(id as usize).is_some_and(|edge| edge.alive)
    }

    /// A random edge. The outline must not be empty.
    pub fn pick(&self, random: &mut Random) -> Id {
        loop {
            let id = random.below(self.edges.len()) as Id;
            if self.has(id) {
                return id;
            }
        }
    }

    pub fn segment(&self, id: Id) -> Segment {
        self.edges[id as usize].segment
    }

    pub fn next(&self, id: Id) -> Id {
        self.edges[id as usize].next
    }

    pub fn previous(&self, id: Id) -> Id {
        self.edges[id as usize].previous
    }

    /// Whether a point that is on no edge is enclosed.
    pub fn contains(&self, [x, y]: Point) -> bool {
        self.target.sprite.effort.spend(2 * self.slots());
        self.ids().map(|id| winding(self.segment(id), [2 * x, 2 * y])).sum::<i32>() != 0
    }

    /// Scores an edit that is likely to come up again; `None` if its samples break the bound.
    #[inline]
    pub fn trial(&self, edit: &Edit) -> Option<Trial> {
        let (tallies, total) = self.tallies(edit, |new| self.target.tally(new));
        self.target.keeps_bound(total).then(|| Trial { edit: edit.clone(), tallies, total })
    }

    /// Scores a random edit; `None` also if its score is under `floor`, as most are.
    #[inline]
    pub fn trial_reaching(&self, edit: &Edit, floor: f64) -> Option<Trial> {
        let (mut tallies, mut total) = self.tallies(edit, |new| self.target.coverage(new));
        // The corridor can only lower the score.
        let may_reach = total.solid as f64 >= floor * self.target.union(total) as f64;
        if !(may_reach && self.target.keeps_bound(total)) {
            return None;
        }
        for (tally, &new) in tallies.iter_mut().zip(&edit.add) {
            tally.shares = self.target.share(new);
            total.shares += tally.shares;
        }
        (self.target.score(total) >= floor).then(|| Trial { edit: edit.clone(), tallies, total })
    }

    /// The tallies of an edit's new edges, and the outline's after it.
    #[inline]
    fn tallies(&self, edit: &Edit, tally: impl Fn(Segment) -> Tally) -> ([Tally; 4], Tally) {
        self.target.sprite.effort.spend(40);
        let (mut tallies, mut total) = ([Tally::default(); 4], self.total);
        for &id in &edit.remove {
            total = total - self.edges[id as usize].tally;
        }
        for (own, &new) in tallies.iter_mut().zip(&edit.add) {
            *own = tally(new);
            total = total + *own;
        }
        (tallies, total)
    }

    /// Whether the rings stay apart, correctly wound and within the bound after the edit.
    ///
    /// New edges must meet others only end to end. The old and new edges together enclose the area
    /// that changes, and no edge that stays may lie in that area. So each ring that keeps an edge
    /// keeps its inside on the same side. The caller must orient a ring that is wholly new.
    pub fn allows(&self, Trial { edit: Edit { remove, add }, .. }: &Trial) -> bool {
        let old: ArrayVec<Segment, 4> = remove.iter().map(|&id| self.segment(id)).collect();
        // The old edges and the reversed new ones form loops, so these are all their ends.
        let changed =
            Aabb::of(old.iter().map(|edge| edge[0]).chain(add.iter().map(|edge| edge[1])));
        let mut cost = 40;
        let stays_apart = |id: Id| {
            let Edge { segment: other @ [a, b], alive, .. } = self.edges[id as usize];
            cost += 2;
            if !(alive && changed.touches(Aabb::of(other))) || remove.contains(&id) {
                return true;
            }
            cost += 20;
            let about = |edges: &[Segment]| -> i32 {
                edges.iter().map(|&edge| winding(edge, [a[0] + b[0], a[1] + b[1]])).sum()
            };
            add.iter().all(|&new| !self.conflicts(new, other)) && about(add) == about(&old)
        };
        let new_edges_fit = (0..add.len()).all(|i| {
            add[i][0] != add[i][1] && add[..i].iter().all(|&other| !self.conflicts(add[i], other))
        });
        let allowed = new_edges_fit && self.grid.all(changed, self.edges.len() as Id, stays_apart);
        self.target.sprite.effort.spend(cost);
        allowed && add.iter().all(|&new| self.target.is_clear(new))
    }

    /// Whether two edges cross or touch, other than by joining end to end at a valid corner.
    fn conflicts(&self, one @ [a, b]: Segment, other @ [c, d]: Segment) -> bool {
        // A ring may reach a mirror line only to run along it, or it would touch its image.
        let bad_corner = |from: Point, at: Point, to: Point| {
            let touches_line =
                |(i, line): (usize, i32)| at[i] == line && from[i] != line && to[i] != line;
            doubles_back(from, at, to) || self.target.mirrors.lines().any(touches_line)
        };
        if b == c {
            bad_corner(a, b, d)
        } else if d == a {
            bad_corner(c, a, b)
        } else {
            Aabb::of(one).touches(Aabb::of(other)) && segments_intersect(one, other)
        }
    }

    /// Makes an edit that [`Self::allows`] accepted. Returns the new edges and their neighbours.
    pub fn apply(&mut self, Trial { edit, tallies, total }: Trial) -> ArrayVec<Id, 12> {
        self.target.sprite.effort.spend(60);
        let mut touched = ArrayVec::<Id, 12>::new();
        for &id in &edit.remove {
            let neighbours = [self.previous(id), self.next(id)];
            touched.extend(neighbours.into_iter().filter(|id| !edit.remove.contains(id)));
            self.edges[id as usize].alive = false;
            self.free.push(id);
        }
        for (segment, tally) in edit.add.into_iter().zip(tallies) {
            let edge = Edge { segment, previous: 0, next: 0, tally, alive: true };
            let id = self.free.pop().unwrap_or_else(|| {
                self.edges.push(edge);
                self.edges.len() as Id - 1
            });
            self.edges[id as usize] = edge;
            self.grid.insert(id, segment);
            touched.push(id);
        }
        // No two vertices coincide, so edges link up by their ends.
        for &from in &touched {
            if let Some(&to) =
                touched.iter().find(|&&to| self.segment(to)[0] == self.segment(from)[1])
            {
                self.edges[from as usize].next = to;
                self.edges[to as usize].previous = from;
            }
        }
        self.total = total;
        if self.grid.needs_rebuild(self.len()) {
            self.rebuild_grid();
        }
        touched
    }

    /// The whole collider: the sector and its images, joined where they meet.
    pub fn unfold(&self) -> Vec<Ring> {
        let mirrors = self.target.mirrors;
        let surfaces = self.ids().map(|id| self.segment(id)).filter(|&edge| !mirrors.is_seam(edge));
        let mut next = BTreeMap::<Point, Point>::new();
        for edge in surfaces {
            next.extend(
                mirrors.images().map(|image| <(Point, Point)>::from(image.reflect_edge(edge))),
            );
        }
        let mut rings = Vec::new();
        while let Some((start, mut at)) = next.pop_first() {
            let mut path = vec![start];
            while let Some(following) = next.remove(&at) {
                path.push(std::mem::replace(&mut at, following));
            }
            let around = |i: usize| path[i % path.len()];
            let bends = |&i: &usize| orient2d(around(i - 1), around(i), around(i + 1)) != 0;
            rings.push((1..=path.len()).filter(bends).map(around).collect());
        }
        rings
    }
}
