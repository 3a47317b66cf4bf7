//! A terrain as the runs of solid on each line of its lattice, which is how it is stored. The way
//! there and back changes no bit.

use super::Terrain;
use super::lattice::{CLEARANCE, UNIT, stepped};
use super::spans::Crossings;
use crate::error::{Error, Result};
use alloc::{vec, vec::Vec};

/// For the rows and the columns, each line's starts and ends, in 256ths of a pixel from the first border.
pub type Runs = [Vec<Vec<u32>>; 2];

impl Terrain {
    pub(crate) fn runs(&self) -> Runs {
        let (lattice, [across, down]) = (self.lattice, self.lattice.tiles());
        let mut runs = [1, 0].map(|axis| vec![Vec::new(); lattice.last(axis) as usize + 1]);
        for cell in (0..down).flat_map(|y| (0..across).map(move |x| [x, y])) {
            let (samples, window) = (self.samples(cell), lattice.window(cell));
            let mut add = |axis: usize, sample: [i32; 2], offset: i32| {
                let (line, first) = (window.first[1 - axis] + sample[1 - axis], window.first[axis]);
                // A line on a side that two tiles share is taken from the first.
                if line == 0 || sample[1 - axis] > 0 {
                    let place = (first + sample[axis]) * UNIT + offset - UNIT / 2;
                    runs[axis][line as usize].push((place / CLEARANCE) as u32);
                }
            };
            let add_border = |add: &mut dyn FnMut(usize, [i32; 2], i32), side: usize| {
                for axis in
                    (0..2).filter(|&axis| cell[axis] == [0, lattice.tiles()[axis] - 1][side])
                {
                    let start = stepped([0; 2], axis as u8, [0, window.last[axis]][side]);
                    let border =
                        (0..=window.last[1 - axis]).map(|at| stepped(start, 1 - axis as u8, at));
                    for sample in border.filter(|&sample| samples.is_solid(sample)) {
                        add(axis, sample, [UNIT / 2, -UNIT / 2][side]);
                    }
                }
            };
            add_border(&mut add, 0);
            samples.each_crack(&window, &mut add);
            add_border(&mut add, 1);
        }
        runs
    }

    /// An empty terrain, filled with some runs.
    pub(crate) fn with_runs(self, runs: &Runs) -> Result<Self> {
        const DAMAGED: Error = Error::Unsupported("the stored terrain contradicts itself");
        let mut crossings = Crossings::new(self.lattice);
        for (axis, lines) in runs.iter().enumerate() {
            let length = self.size()[axis] * (UNIT / CLEARANCE) as u32;
            let is_sound = |ends: &Vec<u32>| {
                ends.len().is_multiple_of(2) && ends.is_sorted() && ends.last() <= Some(&length)
            };
            if lines.len() != self.size()[1 - axis] as usize + 2 || !lines.iter().all(is_sound) {
                return Err(DAMAGED);
            }
            for (ends, line) in lines.iter().zip(0..) {
                for (index, &end) in ends.iter().enumerate() {
                    crossings.add(axis, line, end as i32 * CLEARANCE + UNIT / 2, index % 2 == 1);
                }
            }
        }
        Ok(self.with(&crossings.unite()))
    }
}
