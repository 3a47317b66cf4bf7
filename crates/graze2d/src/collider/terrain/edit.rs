//! Applies a brush to the tiles that it reaches. A tile that is shared with a copy of the terrain is
//! copied only if it changes.

use super::lattice::Window;
use super::samples::{Bits, Change, EMPTY, SOLID, Samples, Stamp, bits_from};
use super::spans::Spans;
use super::{Terrain, TerrainEdit, TerrainTile};
use crate::collider::Tile;
use crate::math::simd::vectorized;
use alloc::sync::Arc;
use core::ptr;

impl Terrain {
    pub(super) fn samples(&self, cell: [u32; 2]) -> &Samples {
        match self.map.entry(cell) {
            (_, Some(tile)) => tile.samples(),
            (Some(_), None) => &SOLID,
            (None, None) => &EMPTY,
        }
    }

    /// Makes what a brush covers `solid`, or empty.
    pub(super) fn apply(&mut self, brush: &Spans, solid: bool) -> TerrainEdit {
        let mut edit = TerrainEdit::default();
        for cell in brush.tiles() {
            let (window, old) = (&self.lattice.window(cell), self.samples(cell));
            if !ptr::eq(old, if solid { &SOLID } else { &EMPTY }) {
                self.stamp(cell, Stamp { window, brush, solid }, &mut edit);
            }
        }
        edit
    }

    /// The vector level is for its shifts and its counts of bits.
    fn stamp(&mut self, cell: [u32; 2], stamp: Stamp<'_>, edit: &mut TerrainEdit) {
        let (old, window) = (self.samples(cell), stamp.window);
        let (rows, mut change) = vectorized!(_ => {
            let rows = stamp.rows_after(&old.rows);
            (rows, Change::between(&old.rows, &rows, window))
        });
        let has_cracks = !(ptr::eq(old, &SOLID) || ptr::eq(old, &EMPTY));
        if change != Change::default() || (has_cracks && stamp.moves_any(old)) {
            self.rewrite(cell, window, &rows, &mut |tile| {
                vectorized!(_ => tile.edit(#[inline(always)] |samples| stamp.apply(samples, &rows, &mut change)));
            });
            edit.add(&change, window, self.size());
        }
    }

    /// Empties some samples of a tile, which must be whole solids so that no new crack is made.
    pub(super) fn erase(&mut self, cell: [u32; 2], bits: &Bits, edit: &mut TerrainEdit) {
        let (old, window) = (&self.samples(cell).rows, &self.lattice.window(cell));
        let rows = bits_from(|y| old[y] & !bits[y]);
        edit.add(&Change::between(old, &rows, window), window, self.size());
        self.rewrite(cell, window, &rows, &mut |tile| tile.edit(|samples| samples.rows = rows));
    }

    /// Gives a tile new rows. Unless it is then empty or solid, `write` must store them.
    fn rewrite(
        &mut self,
        cell: [u32; 2],
        window: &Window,
        rows: &Bits,
        write: &mut dyn FnMut(&mut TerrainTile),
    ) {
        let pixel = self.pixel();
        if rows.iter().fold(0, |all, row| all | row) == 0 {
            self.map.put(cell, None);
        } else if *rows == SOLID.rows && window.is_inner() {
            self.map.put(cell, Some(Tile::new(0)));
        } else if let Some(twin) = self.solid_twin(cell, window, rows) {
            self.map.edit_own(cell, |_, own| *own = Some(twin));
        } else {
            self.map.edit_own(cell, |is_occupied, own| {
                let new =
                    || Arc::new(TerrainTile::new(Samples::uniform(is_occupied), *window, pixel));
                write(Arc::make_mut(own.get_or_insert_with(new)));
            });
        }
    }

    /// The tile before one that is solid up to a border, if it is the same. Ground has many such.
    fn solid_twin(
        &self,
        cell @ [x, y]: [u32; 2],
        window: &Window,
        rows: &Bits,
    ) -> Option<Arc<TerrainTile>> {
        if window.is_inner()
            || rows[..=window.last[1] as usize].iter().any(|&row| row != window.row())
        {
            return None;
        }
        let before = [[x.saturating_sub(1), y], [x, y.saturating_sub(1)]].into_iter();
        let alike = before
            .filter(|&other| other != cell && self.lattice.window(other).bounds == window.bounds);
        alike
            .filter_map(|other| self.map.entry(other).1)
            .find(|tile| tile.samples().rows == *rows)
            .cloned()
    }
}
