//! The islands that a carve cut loose, by a flood fill that takes a tile's rows as bit masks.
//!
//! A solid is *held* if it reaches a border of the terrain. Of a solid that was not held before the
//! carve, the largest piece stays. A fill looks around the carve first, where it mostly finds that
//! nothing was cut, and then heads for the nearest border.

use super::contour::each_ring;
use super::lattice::{TILE, UNIT};
use super::samples::{Bits, EMPTY, bits_from};
use super::{PixelRect, Terrain, TerrainEdit};
use crate::error::Result;
use crate::math::{Aabb, DVec2, Vec2};
use crate::shape::{Part, Shape};
use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::vec::Vec;
use core::cmp::Reverse;

/// A piece that was cut loose from a [`Terrain`], and taken out of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Island {
    /// One polygon, with any holes, about the middle of its bounds.
    pub shape: Shape,
    /// The position at which the shape is where the piece was.
    pub position: Vec2,
    /// Its area in pixels.
    pub area: u32,
}

/// Some samples of a terrain, by tile.
type SampleSet = BTreeMap<[u32; 2], Bits>;

/// The samples that are in or next to `bits`, corners included.
fn grown(bits: &Bits) -> Bits {
    bits_from(|y| {
        let row = bits[y.saturating_sub(1)] | bits[y] | bits[(y + 1).min(TILE)];
        row | row << 1 | row >> 1
    })
}

fn combined(a: &Bits, b: &Bits, rule: fn(u64, u64) -> u64) -> Bits {
    bits_from(|y| rule(a[y], b[y]))
}

fn has_any(bits: &Bits) -> bool {
    bits.iter().any(|&row| row != 0)
}

/// The samples of `solid` that are joined to `seeds` within one tile.
fn spread(seeds: &Bits, solid: &Bits) -> Bits {
    let mut found = combined(seeds, solid, |a, b| a & b);
    loop {
        let before = found;
        for y in (0..=TILE).chain((0..TILE).rev()) {
            let near = found[y.saturating_sub(1)] | found[y] | found[(y + 1).min(TILE)];
            let seeds = (near | near << 1 | near >> 1) & solid[y];
            // An addition carries a seed to the end of its run.
            let along = |seeds: u64, runs: u64| runs & !runs.wrapping_add(seeds) | seeds;
            found[y] = along(seeds, solid[y])
                | along(seeds.reverse_bits(), solid[y].reverse_bits()).reverse_bits();
        }
        if found == before {
            return found;
        }
    }
}

/// What a flood fill has reached.
#[derive(Default)]
struct Solid {
    samples: SampleSet,
    /// If so, `samples` may be only some of the solid.
    is_held: bool,
}

impl Solid {
    fn meets(&self, cell: [u32; 2], bits: &Bits) -> bool {
        self.samples.get(&cell).is_some_and(|own| has_any(&combined(own, bits, |a, b| a & b)))
    }

    fn size(&self) -> u32 {
        self.samples
            .values()
            .flat_map(|bits| &bits[..TILE])
            .map(|&row| (row as u32).count_ones())
            .sum()
    }
}

impl Terrain {
    /// Takes out the islands that a carve has cut loose from this terrain as it was `before`, and
    /// adds them to its `edit`. They are placed for a terrain at `origin`.
    pub(super) fn take_islands(
        &mut self,
        before: &Self,
        edit: &mut TerrainEdit,
        origin: DVec2,
    ) -> Result<Vec<Island>> {
        let Some(rect @ PixelRect { corner, size }) = edit.redraw else { return Ok(Vec::new()) };
        let mut rim = SampleSet::new();
        for cell in rect.cells() {
            let (old, new) = (&before.samples(cell).rows, &self.samples(cell).rows);
            let bits = combined(&grown(&combined(old, new, |a, b| a & !b)), new, |a, b| a & b);
            rim.extend(has_any(&bits).then_some((cell, bits)));
        }

        // Each solid as it was, with the pieces that are left of it and not held.
        let mut wholes = Vec::<(Solid, Vec<Solid>)>::new();
        // Away from the borders, a carve that leaves one piece has cut nothing loose.
        let mut may_be_whole =
            (0..2).all(|axis| corner[axis] > 0 && corner[axis] + size[axis] < self.size()[axis]);
        while let Some((&cell, bits)) = rim.first_key_value() {
            let y = bits.iter().position(|&row| row != 0).unwrap_or(0);
            let seed = bits_from(|row| if row == y { bits[y] & bits[y].wrapping_neg() } else { 0 });
            let Some(piece) =
                self.flood((cell, seed), &mut rim, core::mem::take(&mut may_be_whole))
            else {
                break;
            };
            if piece.is_held {
                continue;
            }
            match wholes.iter_mut().find(|(whole, _)| whole.meets(cell, &seed)) {
                Some((_, pieces)) => pieces.push(piece),
                None => {
                    let whole = before.flood((cell, seed), &mut SampleSet::new(), false);
                    wholes.push((whole.unwrap_or_default(), alloc::vec![piece]));
                }
            }
        }

        let mut islands = Vec::new();
        for (whole, pieces) in &wholes {
            let largest =
                (0..pieces.len()).max_by_key(|&at| pieces[at].size()).filter(|_| !whole.is_held);
            for (_, piece) in pieces.iter().enumerate().filter(|(at, _)| Some(*at) != largest) {
                islands.push(self.island(piece, origin)?);
                piece
                    .samples
                    .iter()
                    .filter(|(_, bits)| has_any(bits))
                    .for_each(|(&cell, bits)| self.erase(cell, bits, edit));
            }
        }
        Ok(islands)
    }

    /// The solid that holds a seed. What it reaches is taken out of `rim`, whose tiles come first.
    /// If it `may_give_up`, it returns `None` as soon as it has reached all of that.
    fn flood(
        &self,
        seed: ([u32; 2], Bits),
        rim: &mut SampleSet,
        may_give_up: bool,
    ) -> Option<Solid> {
        let (tiles, mut solid) = (self.lattice.tiles(), Solid::default());
        let (mut seeds, mut queue) = (SampleSet::new(), BinaryHeap::from([(Reverse(0), seed.0)]));
        seeds.insert(seed.0, seed.1);
        while let Some((Reverse(rank), cell @ [x, y])) = queue.pop()
            && (rank == 0 || !solid.is_held)
        {
            let Some(bits) = seeds.remove(&cell) else { continue };
            let found = solid.samples.entry(cell).or_insert(EMPTY.rows);
            let new = combined(&spread(&bits, &self.samples(cell).rows), found, |a, b| a & !b);
            *found = combined(found, &new, |a, b| a | b);
            if let Some(left) = rim.remove(&cell).map(|bits| combined(&bits, &new, |a, b| a & !b)) {
                rim.extend(has_any(&left).then_some((cell, left)));
            }
            if may_give_up && rim.is_empty() {
                return None;
            }

            // The samples on each side, as the neighbour there has them.
            let [right, bottom] = self.lattice.window(cell).last.map(|last| last as usize);
            let column = |from: usize, to: usize| new.map(|row| (row >> from & 1) << to);
            let row = |from: usize, to: usize| bits_from(|y| if y == to { new[from] } else { 0 });
            for (next, bits) in [
                ([x.wrapping_sub(1), y], column(0, TILE)),
                ([x + 1, y], column(right, 0)),
                ([x, y.wrapping_sub(1)], row(0, TILE)),
                ([x, y + 1], row(bottom, 0)),
            ] {
                if !has_any(&bits) {
                } else if next[0] >= tiles[0] || next[1] >= tiles[1] {
                    solid.is_held = true;
                } else {
                    let known = seeds.entry(next).or_insert(EMPTY.rows);
                    *known = combined(known, &bits, |a, b| a | b);
                    let to_border = |axis: usize| (next[axis] + 1).min(tiles[axis] - next[axis]);
                    let rank =
                        if rim.contains_key(&next) { 0 } else { to_border(0).min(to_border(1)) };
                    queue.push((Reverse(rank), next));
                }
            }
        }
        Some(solid)
    }

    /// A solid as one polygon: the edges of its tiles that are no seams, joined end to start.
    fn island(&self, solid: &Solid, origin: DVec2) -> Result<Island> {
        let mut edges = BTreeMap::new();
        for (&cell, &bits) in &solid.samples {
            let (mut samples, window) = (self.samples(cell).clone(), self.lattice.window(cell));
            samples.rows = bits;
            each_ring(&samples, &window, |ring| {
                for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                    if !super::is_seam([a, b], f64::from(TILE as i32 * UNIT)) {
                        let place =
                            |at: f64, axis: usize| at as u32 + (window.first[axis] * UNIT) as u32;
                        let [a, b] = [a, b].map(|end| [place(end.x, 0), place(end.y, 1)]);
                        edges.insert(a, b);
                    }
                }
            });
        }
        let scale = self.pixel() / f64::from(UNIT);
        let point = |&[x, y]: &[u32; 2]| {
            origin + (DVec2::new(x.into(), y.into()) - DVec2::splat((UNIT / 2).into())) * scale
        };
        let ends = edges
            .keys()
            .map(point)
            .fold([DVec2::splat(f64::MAX), DVec2::splat(f64::MIN)], |[min, max], at| {
                [min.at_most(at), max.at_least(at)]
            });
        let position = Aabb::spanning(ends[0], ends[1]).center.to_f32();
        // The first ring holds the leftmost vertex, so it is the outline.
        let mut part = None::<Part>;
        while let Some((&start, _)) = edges.first_key_value() {
            let places = core::iter::successors(Some(start), |at| {
                edges.remove(at).filter(|&next| next != start)
            });
            let ring = Vec::from_iter(
                places.map(|at| (point(&at) - position.to_f64()).to_f32().to_array()),
            );
            part = Some(match part {
                None => Part::polygon(ring),
                Some(part) => part.with_hole(ring),
            });
        }
        Ok(Island { shape: Shape::new(part)?, position, area: solid.size() })
    }
}
