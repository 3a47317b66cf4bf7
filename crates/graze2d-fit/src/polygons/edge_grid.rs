//! A uniform grid of an outline's edges: the broad phase of the test that an edit crosses no edge.

use crate::{pixels::Aabb, rings::Segment};

/// Up to this many edges share one cell.
const FEW: usize = 48;

/// Finds the edges near a box. Entries are never removed, so a query may repeat an edge or name one
/// that has gone. The owner builds a new grid when [`Self::needs_rebuild`] says so.
#[derive(Clone, Default)]
pub struct EdgeGrid {
    bounds: Aabb,
    /// A cell's side is 2 to this power.
    shift: u32,
    columns: usize,
    /// Empty while there are few edges.
    cells: Vec<Vec<u32>>,
    /// How many more edges can be inserted before stale entries call for a rebuild.
    inserts_left: usize,
}

impl EdgeGrid {
    pub fn new(edges: &[(u32, Segment)]) -> Self {
        if edges.len() <= FEW {
            return Self::default();
        }
        let bounds = Aabb::of(edges.iter().map(|(_, [a, _])| *a));
        let count = edges.len() as f64;
        let length: f64 = edges.iter().map(|e| f64::from(Aabb::of(e.1).longest_side())).sum();
        let boxes: f64 = edges.iter().map(|e| Aabb::of(e.1).area()).sum();
        // Cells hold a few edges each, and an edge is in few cells.
        let side = ((4.0 * bounds.area() + boxes) / count).sqrt().max(length / count);
        let shift = (side as u32).max(1).ilog2() + 1;
        let [columns, rows] = bounds.size().map(|size| (size >> shift) as usize + 1);
        let cells = vec![Vec::new(); columns * rows];
        let mut grid = Self { bounds, shift, columns, cells, inserts_left: 2 * edges.len() };
        edges.iter().for_each(|&(id, segment)| grid.insert(id, segment));
        grid
    }

    pub fn needs_rebuild(&self, edges: usize) -> bool {
        if self.cells.is_empty() { edges > FEW } else { self.inserts_left == 0 }
    }

    pub fn insert(&mut self, id: u32, segment: Segment) {
        if !self.cells.is_empty() {
            self.inserts_left = self.inserts_left.saturating_sub(1);
            for cell in self.cells_in(Aabb::of(segment)) {
                if !self.cells[cell].contains(&id) {
                    self.cells[cell].push(id);
                }
            }
        }
    }

    /// Whether `test` holds for every edge near the box. With no cells, it tests every id below
    /// `slots`.
    #[inline]
    pub fn all(&self, near: Aabb, slots: u32, mut test: impl FnMut(u32) -> bool) -> bool {
        if self.cells.is_empty() {
            return (0..slots).all(test);
        }
        self.cells_in(near).all(|cell| self.cells[cell].iter().all(|&id| test(id)))
    }

    /// The cells that a box overlaps. The cells on the border extend to infinity.
    fn cells_in(&self, area: Aabb) -> impl Iterator<Item = usize> + use<> {
        let Aabb { min, max } = self.bounds;
        let [first, last] = [area.min, area.max].map(|point| {
            [0, 1].map(|i| ((point[i].clamp(min[i], max[i]) - min[i]) >> self.shift) as usize)
        });
        let columns = self.columns;
        (first[1]..=last[1]).flat_map(move |y| y * columns + first[0]..=y * columns + last[0])
    }
}
