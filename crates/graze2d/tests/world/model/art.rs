//! The shapes of the random worlds.

use graze2d::{Geometry, Part, Shape, Tile};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// The side of a tile.
pub const CELL: f32 = 8.0;

/// A shape, with the mirrored and masked forms of it that the pair functions need.
pub struct Art {
    pub shape: Shape,
    variants: RefCell<HashMap<(Option<Tile>, u32), Shape>>,
}

impl Art {
    pub fn new(parts: impl IntoIterator<Item = Part>) -> Rc<Self> {
        Rc::new(Self { shape: Shape::new(parts).unwrap(), variants: RefCell::default() })
    }

    /// The shape mirrored about its origin as `tile` is, with the unwanted parts on no layer.
    pub fn variant(&self, tile: Option<Tile>, wanted: impl Fn(usize) -> bool) -> Shape {
        let parts = self.shape.parts();
        let hidden =
            (0..parts.len()).fold(0, |bits, index| bits | u32::from(!wanted(index)) << index);
        if tile.is_none() && hidden == 0 {
            return self.shape.clone();
        }
        let vary = |(index, part): (usize, &Part)| {
            let part = tile.map_or(part.clone(), |tile| mirrored(part, tile));
            if wanted(index) { part } else { part.with_layers(0) }
        };
        let build = || Shape::new(parts.iter().enumerate().map(vary)).unwrap();
        self.variants.borrow_mut().entry((tile, hidden)).or_insert_with(build).clone()
    }
}

fn mirrored(part: &Part, tile: Tile) -> Part {
    let map = |[x, y]: [f32; 2]| {
        let [x, y] = if tile.is_transposed() { [y, x] } else { [x, y] };
        [if tile.is_flipped_x() { -x } else { x }, if tile.is_flipped_y() { -y } else { y }]
    };
    let bare = match part.geometry() {
        Geometry::Circle { center, .. } => Part::circle(map(*center), 0.0),
        Geometry::Rect { min, max, .. } => {
            let [a, b] = [*min, *max].map(map);
            Part::rect([a[0].min(b[0]), a[1].min(b[1])], [a[0].max(b[0]), a[1].max(b[1])])
        }
        Geometry::Polygon { outline, .. } => Part::polygon(outline.iter().copied().map(map)),
        other => panic!("no tile is {other:?}"),
    };
    let mirrored = dressed_as(bare.rounded(part.radius()), part);
    part.one_way_direction().map_or(mirrored.clone(), |way| mirrored.one_way(map(way.into())))
}

/// `bare` with the name, the layers and the sensor flag of `like`.
pub fn dressed_as(bare: Part, like: &Part) -> Part {
    let part = bare.with_layers(like.layers()).with_mask(like.mask()).sensor(like.is_sensor());
    like.name().map_or(part.clone(), |name| part.named(name))
}

/// Shapes for each route through the library. None is wider than 32, at any angle.
pub fn sprites() -> Vec<Rc<Art>> {
    let square = |half: f32| [[-half, -half], [half, -half], [half, half], [-half, half]];
    let beads = |count: u8| {
        (0..count).map(|n| {
            Part::circle([f32::from(n % 5) * 3.0 - 6.0, f32::from(n / 5) * 3.0], 1.25)
                .sensor(n == 3)
        })
    };
    let body =
        || Part::capsule([0.0, -3.0], [0.0, 3.0], 2.0).named("body").with_layers(1).with_mask(2);
    let blow = |name: &str, y: f32| {
        Part::rect([1.0, y], [9.0, y + 1.0]).named(name).with_layers(2).with_mask(1)
    };
    vec![
        Art::new([Part::circle([0.0, 0.0], 3.0)]),
        Art::new([Part::rect([-4.0, -2.0], [4.0, 2.0])]),
        Art::new([Part::circle([0.0, 0.0], 0.0)]),
        Art::new([Part::circle([0.0, 0.0], 2.3).sensor(true)]),
        Art::new([Part::circle([0.0, 0.0], 2.0).named("body").with_layers(2).with_mask(1)]),
        Art::new([Part::circle([7.0, 1.0], 1.5)]),
        Art::new([Part::rect([0.0, 0.0], [8.0, 8.0])]),
        Art::new([Part::rect([-3.0, -1.0], [3.0, 1.0]).rounded(0.7)]),
        Art::new([Part::rect([-6.0, 0.0], [6.0, 1.0]).one_way([0.0, -1.0])]),
        Art::new([Part::capsule([-11.0, -11.0], [11.0, 11.0], 0.125)]),
        Art::new([Part::capsule([0.0, 0.0], [15.0, 0.0], 0.0)]),
        Art::new([Part::polyline([[-6.0, 0.0], [0.0, 4.0], [6.0, -3.0]]).rounded(0.5)]),
        Art::new([Part::polygon([[-3.1, -2.0], [4.0, -1.3], [0.2, 5.0]])]),
        Art::new([Part::polygon([
            [-5.0, -5.0],
            [5.0, -5.0],
            [0.0, -1.0],
            [5.0, 5.0],
            [-5.0, 5.0],
        ])]),
        Art::new([Part::polygon(square(9.0)).with_hole(square(7.0))]),
        Art::new([
            Part::circle([0.0, 0.0], 4.0).named("body"),
            Part::circle([-3.0, 3.0], 1.5).with_layers(2),
            Part::circle([0.0, 0.0], 6.0).named("aura").sensor(true),
        ]),
        Art::new(beads(11)),
        Art::new(beads(18)),
        Art::new(
            (0..8u8).map(|n| Part::circle([f32::from(n % 4) * 2.5, f32::from(n / 4) * 3.0], 2.0)),
        ),
        Art::new([
            Part::polygon([[-5.0, -4.0], [3.0, -5.0], [0.0, 0.0], [4.0, 5.0], [-4.0, 4.0]])
                .named("body"),
            Part::polygon([[6.0, -1.0], [9.0, 0.0], [6.0, 2.0]]),
        ]),
        // In a small wrapped world, these reach past half a period.
        Art::new([Part::rect([0.0, -1.0], [30.0, 1.0])]),
        Art::new([Part::circle([70.0, 0.0], 3.0), Part::circle([74.0, 0.0], 2.0)]),
        Art::new([body()]),
        Art::new([body(), blow("jab", -2.0)]),
        Art::new([
            blow("kick", 2.0),
            body(),
            blow("kick", 3.0),
            Part::rect([-5.0, -5.0], [0.0, 0.0]).named("aura").sensor(true),
        ]),
        Art::new([]),
    ]
}

pub fn tile_set() -> Vec<Rc<Art>> {
    vec![
        Art::new([Part::rect([0.0, 0.0], [CELL, CELL])]),
        Art::new([Part::polygon([[0.0, CELL], [CELL, 2.0], [CELL, CELL]])]),
        Art::new([Part::rect([0.0, 0.0], [CELL, 2.0]).one_way([0.0, -1.0])]),
        Art::new([
            Part::circle([3.0, 4.0], 2.0).sensor(true),
            Part::rect([0.0, 6.0], [CELL, CELL]).named("body").with_layers(1),
        ]),
        Art::new([Part::rect([2.0, -11.0], [5.0, CELL])]),
        Art::new([]),
    ]
}
