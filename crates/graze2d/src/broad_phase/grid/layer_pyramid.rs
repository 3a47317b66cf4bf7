//! The layers in each aligned square of a grid's cells, from 2 × 2 up to the whole. A search skips a
//! square that has none of its layers. A square may keep a layer that has left it, but lacks none.

use crate::support::buffers::make_ample_room;
use alloc::vec::Vec;

#[derive(Default)]
pub struct LayerPyramid {
    /// The levels one after another, the finest first, and each by rows.
    squares: Vec<u32>,
    /// The index of each level's first square, and its columns.
    levels: Vec<[u32; 2]>,
}

impl LayerPyramid {
    pub fn copy_from(&mut self, other: &Self) {
        self.squares.clone_from(&other.squares);
        self.levels.clone_from(&other.levels);
    }

    /// `cells` gives the layers of each cell by rows, of which there are `count` across and down.
    pub fn rebuild(&mut self, mut count: [u32; 2], mut cells: impl Iterator<Item = u32>) {
        self.squares.clear();
        self.levels.clear();
        self.levels.reserve(u32::BITS as usize);
        let mut finer = None;
        while count != [1; 2] {
            let ([columns, rows], start) = (count.map(|side| side.div_ceil(2)), self.squares.len());
            make_ample_room(&mut self.squares, start + (columns * rows) as usize);
            self.squares.resize(start + (columns * rows) as usize, 0);
            self.levels.push([start as u32, columns]);
            for y in 0..count[1] {
                for x in 0..count[0] {
                    let layers = match finer {
                        Some(finer) => self.squares[finer + (y * count[0] + x) as usize],
                        None => cells.next().unwrap_or(u32::MAX),
                    };
                    self.squares[start + (y / 2 * columns + x / 2) as usize] |= layers;
                }
            }
            (count, finer) = ([columns, rows], Some(start));
        }
    }

    /// The index of the square of 2 << `level` cells a side that holds a cell.
    #[inline]
    fn index(&self, level: u32, [x, y]: [u32; 2]) -> usize {
        let [start, columns] = self.levels[level as usize];
        (start + (y >> 1 >> level) * columns + (x >> 1 >> level)) as usize
    }

    #[inline]
    pub fn layers(&self, level: u32, cell: [u32; 2]) -> u32 {
        self.squares[self.index(level, cell)]
    }

    #[inline]
    pub fn add(&mut self, cell: [u32; 2], layers: u32) {
        for level in 0..self.levels.len() as u32 {
            let index = self.index(level, cell);
            if self.squares[index] & layers == layers {
                return;
            }
            self.squares[index] |= layers;
        }
    }
}
