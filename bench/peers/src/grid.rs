//! The plain grids that games write for themselves: scalar code that knows the scene's bounds and
//! sizes, rebuilt in every frame by a counting sort.

use parry2d::bounding_volume::Aabb;
use scenes::{Movers, Vec2};

/// Cells of one size over a scene's walls. Those on the border take all that lies beyond.
struct Cells {
    corner: Vec2,
    density: f32,
    columns: usize,
    rows: usize,
    /// Where each cell's items start, and then where the last one's end.
    starts: Vec<u32>,
}

impl Cells {
    fn new([min, max]: [Vec2; 2], side: f32) -> Self {
        let [columns, rows] = ((max - min) / side).to_array().map(|cells| cells as usize + 1);
        let starts = vec![0; columns * rows + 1];
        Self { corner: min, density: 1.0 / side, columns, rows, starts }
    }

    #[inline]
    fn place(&self, point: Vec2) -> [usize; 2] {
        let Vec2 { x, y } = (point - self.corner) * self.density;
        [(x as u32 as usize).min(self.columns - 1), (y as u32 as usize).min(self.rows - 1)]
    }

    #[inline]
    fn index(&self, point: Vec2) -> usize {
        let [x, y] = self.place(point);
        y * self.columns + x
    }

    /// Turns the count of each cell into its end. Filling the cells then counts down to the starts.
    fn accumulate(&mut self) -> usize {
        let mut total = 0;
        for count in &mut self.starts {
            total += *count;
            *count = total;
        }
        total as usize
    }
}

/// Bodies of one size, each in the cell of its centre.
pub struct PointGrid {
    cells: Cells,
    diameter: f32,
    /// The centre, the number and the cell of each body, in the order of the cells.
    sorted: Vec<(Vec2, u32, u32)>,
}

impl PointGrid {
    /// The `side` of a cell must be at least the `diameter`.
    pub fn new(movers: &Movers, diameter: f32, side: f32) -> Self {
        let sorted = vec![Default::default(); movers.count()];
        Self { cells: Cells::new(movers.walls(), side), diameter, sorted }
    }

    /// Visits, once, each two bodies whose centres are within a diameter.
    #[inline]
    pub fn pairs(&mut self, movers: &Movers, mut visit: impl FnMut(usize, usize)) {
        let Self { cells, diameter, sorted } = self;
        cells.starts.fill(0);
        for &at in &movers.at {
            let cell = cells.index(at.into());
            cells.starts[cell] += 1;
        }
        cells.accumulate();
        for (&at, body) in movers.at.iter().zip(0..) {
            let cell = cells.index(at.into());
            cells.starts[cell] -= 1;
            sorted[cells.starts[cell] as usize] = (at.into(), body, cell as u32);
        }
        let start = |cell: usize| cells.starts[cell.min(cells.starts.len() - 1)] as usize;
        for (index, &(at, body, cell)) in sorted.iter().enumerate() {
            // The rest of its cell and the next one are one run, and so are the three cells below.
            let (beside, below) = (start(cell as usize + 2), cell as usize + cells.columns);
            for run in [index + 1..beside, start(below - 1).max(beside)..start(below + 2)] {
                for &(other_at, other, _) in &sorted[run] {
                    if at.distance_squared(other_at) <= *diameter * *diameter {
                        visit(body as usize, other as usize);
                    }
                }
            }
        }
    }
}

/// Boxes, each in every cell that it overlaps, to be looked up by a point.
pub struct BoxGrid {
    cells: Cells,
    items: Vec<u32>,
}

impl BoxGrid {
    pub fn new(walls: [Vec2; 2], side: f32) -> Self {
        Self { cells: Cells::new(walls, side), items: Vec::new() }
    }

    #[inline]
    pub fn update(&mut self, count: usize, bounds: impl Fn(usize) -> Aabb) {
        let Self { cells, items } = self;
        let covered = |cells: &Cells, item: usize| {
            let (Aabb { mins, maxs }, columns) = (bounds(item), cells.columns);
            let ([left, top], [right, bottom]) = (cells.place(mins), cells.place(maxs));
            (top..bottom + 1).flat_map(move |y| y * columns + left..y * columns + right + 1)
        };
        cells.starts.fill(0);
        for item in 0..count {
            covered(cells, item).for_each(|cell| cells.starts[cell] += 1);
        }
        items.resize(cells.accumulate(), 0);
        for item in 0..count {
            covered(cells, item).for_each(|cell| {
                cells.starts[cell] -= 1;
                items[cells.starts[cell] as usize] = item as u32;
            });
        }
    }

    #[inline]
    pub fn at(&self, point: Vec2) -> &[u32] {
        let cell = self.cells.index(point);
        &self.items[self.cells.starts[cell] as usize..self.cells.starts[cell + 1] as usize]
    }
}
