//! Where Tiled draws cells, tiles and objects, in each orientation: transforms from the saved
//! coordinates to map pixels.

use super::model::{Map, Object, TileRef, Tileset};
use crate::import::{Affine, is_before};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
enum Orientation {
    Orthogonal,
    Isometric,
    /// Hexagons, or diamonds if `side` is 0. Every other line along `axis` is shifted by half.
    Staggered {
        axis: usize,
        shifted_parity: i64,
        side: f64,
        is_hexagonal: bool,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    orientation: Orientation,
    /// The map's width and height in cells.
    size: [f64; 2],
    pub cell: [f64; 2],
    /// The rectangle around a cell, which on a staggered map may be a pixel less than `cell`.
    bounds: [f64; 2],
    /// The map's width and height in pixels.
    pub extent: [f64; 2],
}

impl Layout {
    pub(super) fn new(map: &Map) -> Result<Self> {
        let staggered = |is_hexagonal| Orientation::Staggered {
            axis: usize::from(map.staggeraxis != "x"),
            shifted_parity: i64::from(map.staggerindex != "even"),
            side: if is_hexagonal { map.hexsidelength.into() } else { 0.0 },
            is_hexagonal,
        };
        let orientation = match map.orientation.as_str() {
            "orthogonal" | "" => Orientation::Orthogonal,
            "isometric" => Orientation::Isometric,
            "staggered" => staggered(false),
            "hexagonal" => staggered(true),
            other => return Err(Error::new(format!("maps of orientation {other:?} are not read"))),
        };
        if map.tilewidth == 0 || map.tileheight == 0 {
            return Err(Error::new("`tilewidth` and `tileheight` must be above 0"));
        }
        let size = [map.width, map.height].map(f64::from);
        let cell = [map.tilewidth, map.tileheight].map(f64::from);
        let mut bounds = cell;
        if let Orientation::Staggered { axis, side, .. } = orientation {
            // Tiled halves the slopes in whole pixels, and before 1.10.1 the whole cell.
            bounds = cell.map(|length| (length / 2.0).floor() * 2.0);
            if !is_before(&map.tiledversion, &[1, 10, 1]) {
                bounds[axis] = ((cell[axis] - side) / 2.0).trunc() * 2.0 + side;
            }
        }
        let layout = Self { orientation, size, cell, bounds, extent: [0.0; 2] };
        let [right, bottom] = size.map(|count| count as i64 - 1);
        let last =
            [[right, bottom], [right - 1, bottom], [right, bottom - 1], [right, 0], [0, bottom]];
        Ok(layout.extended_to(last.into_iter().filter(|cell| cell[0].min(cell[1]) >= 0)))
    }

    /// The layout with its extent grown to reach these cells, since an infinite map's own size
    /// means nothing.
    pub(super) fn extended_to(mut self, cells: impl Iterator<Item = [i64; 2]>) -> Self {
        for cell in cells {
            let corner = self.corner(cell);
            self.extent = [0, 1].map(|axis| self.extent[axis].max(corner[axis] + self.cell[axis]));
        }
        self
    }

    pub fn is_orthogonal(&self) -> bool {
        self.orientation == Orientation::Orthogonal
    }

    /// A cell's diamond or hexagon, from its top left corner. `None` if it is a rectangle.
    pub fn outline(&self) -> Option<Vec<[f64; 2]>> {
        let (axis, side) = match self.orientation {
            Orientation::Orthogonal => return None,
            Orientation::Isometric => (0, 0.0),
            Orientation::Staggered { axis, side, .. } => (axis, side),
        };
        Some(hexagon(self.bounds, axis, side))
    }

    /// The top left corner of a cell's bounding rectangle.
    pub fn corner(&self, cell: [i64; 2]) -> [f64; 2] {
        let ([x, y], [width, height]) = (cell.map(|index| index as f64), self.cell);
        match self.orientation {
            Orientation::Orthogonal => [x * width, y * height],
            Orientation::Isometric => {
                [(x - y + self.size[1] - 1.0) * width / 2.0, (x + y) * height / 2.0]
            }
            Orientation::Staggered { axis, shifted_parity, side, .. } => {
                let shift = if cell[axis].rem_euclid(2) == shifted_parity { 0.5 } else { 0.0 };
                let mut corner = [0.0; 2];
                corner[axis] =
                    cell[axis] as f64 * (((self.bounds[axis] - side) / 2.0).trunc() + side);
                corner[1 - axis] = (cell[1 - axis] as f64 + shift) * self.bounds[1 - axis];
                corner
            }
        }
    }

    /// The transform from the coordinates that objects are saved in to pixels.
    pub fn projection(&self) -> Affine {
        match self.orientation {
            Orientation::Isometric => isometric(self.cell, self.size[1]),
            _ => Affine::IDENTITY,
        }
    }

    /// The transform from a tile's pixels to its cell's. A tile stands on the cell's bottom left
    /// corner.
    pub fn tile_in_cell(&self, tileset: &Tileset, tile: TileRef) -> Affine {
        let own = tileset.tile_size(tile.id).map(f64::from);
        let size = if tileset.tilerendersize == "grid" { self.cell } else { own };
        let [flip_x, flip_y, diagonal, third] = tile.flags;
        let (fitted, offset) = scale_into(tileset, own, size);
        let (turned, height) = match self.orientation {
            // On hexagons the last two flags are turns of 60 and 120 degrees about the centre.
            Orientation::Staggered { is_hexagonal: true, .. } => {
                let degrees = 60.0 * f64::from(u8::from(diagonal) + 2 * u8::from(third));
                let turned = Affine::flips(size, [flip_x, flip_y, false])
                    .then(&Affine::shift(size.map(|side| -side / 2.0)))
                    .then(&rotation(degrees))
                    .then(&Affine::shift(size.map(|side| side / 2.0)));
                (turned, size[1])
            }
            _ => (Affine::flips(size, [flip_x, flip_y, diagonal]), size[usize::from(!diagonal)]),
        };
        fitted.then(&turned).then(&Affine::shift([offset[0], offset[1] + self.bounds[1] - height]))
    }

    /// The transform from a tile's pixels to those of an object that shows it, relative to the
    /// object's position.
    pub fn tile_in_object(&self, tileset: &Tileset, tile: TileRef, object: &Object) -> Affine {
        let own = tileset.tile_size(tile.id).map(f64::from);
        let size = if object.size().contains(&0.0) { own } else { object.size() };
        let alignment = match tileset.objectalignment.as_str() {
            "" | "unspecified" if self.orientation == Orientation::Isometric => "bottom",
            "" | "unspecified" => "bottomleft",
            alignment => alignment,
        };
        let fraction = |start, end| match (alignment.contains(start), alignment.contains(end)) {
            (true, _) => 0.0,
            (_, true) => 1.0,
            _ => 0.5,
        };
        let anchor = [fraction("left", "right") * size[0], fraction("top", "bottom") * size[1]];
        let (fitted, offset) = scale_into(tileset, own, size);
        fitted
            .then(&Affine::flips(size, [tile.flags[0], tile.flags[1], false]))
            .then(&Affine::shift([offset[0] - anchor[0], offset[1] - anchor[1]]))
            .then(&rotation(object.rotation.unwrap_or(0.0)))
    }
}

/// Scales a tile into a box of `size`, and gives the tileset's offset at that scale.
fn scale_into(tileset: &Tileset, own: [f64; 2], size: [f64; 2]) -> (Affine, [f64; 2]) {
    let mut scale = [0, 1].map(|axis| size[axis] / own[axis].max(1.0));
    if tileset.fillmode == "preserve-aspect-fit" {
        scale = [scale[0].min(scale[1]); 2];
    }
    let origin = [0, 1].map(|axis| (size[axis] - own[axis] * scale[axis]) / 2.0);
    let fitted = Affine { x: [scale[0], 0.0], y: [0.0, scale[1]], origin };
    (fitted, fitted.vector([tileset.tileoffset.x, tileset.tileoffset.y]))
}

/// The hexagon in a rectangle that has two sides of length `side` along `axis`, or the diamond.
fn hexagon(size: [f64; 2], axis: usize, side: f64) -> Vec<[f64; 2]> {
    let (length, breadth) = (size[axis], size[1 - axis]);
    let slope = ((length - side) / 2.0).max(0.0);
    let along = [0.0, slope, length - slope, length, length - slope, slope];
    let across = [0.5, 0.0, 0.0, 0.5, 1.0, 1.0].map(|share| share * breadth);
    let points =
        along.into_iter().zip(across).map(|(a, b)| if axis == 0 { [a, b] } else { [b, a] });
    let mut points = Vec::from_iter(points);
    points.dedup();
    points
}

/// The outline of the cell that a tile stands on, in the tile's pixels. `None` if cells are
/// rectangles, where the whole tile counts.
pub(super) fn footprint(
    layout: Option<&Layout>,
    tileset: &Tileset,
    id: u32,
) -> Option<Vec<[f64; 2]>> {
    let grid = [tileset.grid.width, tileset.grid.height].map(f64::from);
    let (outline, height) = match tileset.grid.orientation == "isometric" && !grid.contains(&0.0) {
        true => (hexagon(grid, 0, 0.0), grid[1]),
        false => (layout?.outline()?, layout?.bounds[1]),
    };
    let top = f64::from(tileset.tile_size(id)[1]) - height;
    let to_tile = Affine::shift([-tileset.tileoffset.x, top - tileset.tileoffset.y]);
    Some(outline.into_iter().map(|point| to_tile.point(point)).collect())
}

/// The transform from the coordinates that a tile's collision shapes are saved in to its pixels.
pub(super) fn tile_projection(tileset: &Tileset, id: u32) -> Affine {
    let cell = [tileset.grid.width, tileset.grid.height].map(f64::from);
    if tileset.grid.orientation != "isometric" || cell.contains(&0.0) {
        return Affine::IDENTITY;
    }
    isometric(cell, 1.0).then(&Affine::shift([0.0, f64::from(tileset.tile_size(id)[1]) - cell[1]]))
}

/// The isometric projection. Both of the map's axes are measured in units of the cell's height.
fn isometric([width, height]: [f64; 2], rows: f64) -> Affine {
    let slope = width / height / 2.0;
    Affine { x: [slope, 0.5], y: [-slope, 0.5], origin: [rows * width / 2.0, 0.0] }
}

/// A clockwise rotation on screen. Right angles are exact, so that rectangles stay rectangles.
pub(super) fn rotation(degrees: f64) -> Affine {
    let (mut sin, mut cos) = libm::sincos((degrees % 360.0).to_radians());
    if degrees % 90.0 == 0.0 {
        (sin, cos) = (sin.round(), cos.round());
    }
    Affine { x: [cos, sin], y: [-sin, cos], origin: [0.0; 2] }
}
