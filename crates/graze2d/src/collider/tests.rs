//! Tile maps under random edits, against a plain list of their tiles.

use super::chunks::CellRange;
use super::{SweptAabb, Tile, TileFilter, TileMap};
use crate::math::{Aabb, DVec2};
use crate::narrow_phase::Limit;
use crate::shape::{Part, Shape};
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};
use std::vec::Vec;

/// A map, and its tiles by `[row, column]`.
struct Case {
    map: TileMap,
    tiles: BTreeMap<[u32; 2], Tile>,
    /// The cells that edits and queries gather around.
    spots: [[u32; 2]; 3],
}

/// Shapes 0 and 1 fill their cell. The others lie within it, or overhang by ever more.
fn shapes([w, h]: [f32; 2]) -> [Shape; 8] {
    let rect = |min: [f32; 2], max: [f32; 2]| {
        Part::rect([min[0] * w, min[1] * h], [max[0] * w, max[1] * h])
    };
    let block = || rect([0.0; 2], [1.0; 2]);
    let parts = [
        block(),
        block().with_layers(2),
        block().sensor(true),
        Part::polygon([[0.0, 0.0], [w, 0.0], [w, h]]),
        rect([0.25, 0.5], [0.5, 1.0]),
        rect([-0.1, 0.0], [1.0, 1.5]),
        rect([0.0, -5.0], [2.0, 1.0]),
        rect([40.0, -90.0], [41.0, 300.0]),
    ];
    parts.map(|part| Shape::new([part]).unwrap())
}

impl Case {
    fn new(rng: &mut Rng) -> Self {
        let size = [(); 2].map(|_| rng.choice([1, 7, 32, 33, 256, 300, 5000, 65_536]).unwrap());
        let cell = rng.choice([[16.0, 16.0], [0.1, 0.1], [3.0, 7.0]]).unwrap();
        let spots = [[0; 2], size.map(|side| side / 2), size.map(|side| rng.u32(..side))];
        Self { map: TileMap::new(size, cell, shapes(cell)).unwrap(), tiles: BTreeMap::new(), spots }
    }

    fn set(&mut self, [x, y]: [u32; 2], tile: Option<Tile>) {
        if self.map.set([x, y], tile).is_ok() {
            self.tiles.remove(&[y, x]);
            self.tiles.extend(tile.map(|tile| ([y, x], tile)));
        }
    }

    fn near_a_spot(&self, rng: &mut Rng) -> [u32; 2] {
        rng.choice(self.spots).unwrap().map(|at| (at + rng.u32(..80)).saturating_sub(50))
    }

    /// Fills or clears a rectangle, scatters tiles, or removes all those of one shape.
    fn edit(&mut self, rng: &mut Rng) {
        let ([left, top], [across, down]) =
            (self.near_a_spot(rng), [(); 2].map(|_| rng.u32(1..70)));
        let (kind, index) = (rng.u8(..5), rng.usize(..8));
        if kind < 3 {
            let tile = (kind != 0).then_some(Tile::new(index % 2));
            (0..across * down)
                .for_each(|at| self.set([left + at % across, top + at / across], tile));
        } else if kind == 3 {
            for _ in 0..across {
                self.set(self.near_a_spot(rng), Tile::orientations(index).nth(rng.usize(..8)));
            }
        } else {
            let doomed = self.tiles.clone().into_iter().filter(|(_, tile)| tile.index() >= index);
            doomed.for_each(|([y, x], _)| self.set([x, y], None));
        }
    }

    fn aabbs(&self) -> impl Iterator<Item = ([u32; 2], Aabb)> {
        let aabb = |cell, tile| self.map.placed(DVec2::ZERO, cell, tile, None).aabb();
        self.tiles.iter().map(move |(&[y, x], &tile)| ([x, y], aabb([x, y], tile)))
    }

    fn is_solid(&self, cell: [i32; 2]) -> bool {
        let is_square = self.map.cell_size().x == self.map.cell_size().y;
        let tile = self.tiles.get(&[cell[1] as u32, cell[0] as u32]);
        tile.is_some_and(|tile| tile.index() < 2 && (is_square || !tile.is_transposed()))
    }

    fn query(&self, rng: &mut Rng) -> SweptAabb {
        let (corner, cell) =
            (self.map.corner(self.near_a_spot(rng)), self.map.cell_size().to_f64());
        let mut vector = |lengths: &[f64]| {
            let length = *rng.choice(lengths).unwrap();
            let mut share = || [0.0, 0.5, rng.f64() - 0.5, rng.f64() - 0.5][rng.usize(..4)];
            DVec2::new(share() * length * cell.x, share() * length * cell.y)
        };
        let (half, by) = (vector(&[0.0, 2.0, 40.0]).abs(), vector(&[0.0, 4.0, 30.0, 300.0, 2e5]));
        let center = corner + vector(&[2.0, 200.0]) - by * f64::from(rng.u8(..3)) * 0.5;
        SweptAabb { aabb: Aabb { center, half }, by }
    }

    fn regions(&self) -> Vec<([f64; 4], bool)> {
        let mut regions = Vec::new();
        self.map.descend(&mut |Aabb { center, half }, is_last, _| {
            regions.push(([center.x, center.y, half.x, half.y], is_last));
            true
        });
        regions
    }
}

fn each_case(check: impl Fn(&Case, &mut Rng)) {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut case = Case::new(&mut rng);
        for _ in 0..12 {
            case.edit(&mut rng);
            check(&case, &mut rng);
        }
    }
}

#[test]
fn a_walk_offers_each_tile_in_its_way_once_and_no_other() {
    each_case(|case, rng| {
        let (aabbs, margin) = (Vec::from_iter(case.aabbs()), case.map.margin());
        for _ in 0..30 {
            let (swept, limit) = (case.query(rng), [1.0, 1.0, 0.5, 0.0][rng.usize(..4)]);
            let mut offered = BTreeSet::new();
            case.map.along(DVec2::ZERO, swept, (TileFilter::ALL, &Limit::new(limit)), |_, cell| {
                assert!(offered.insert(cell))
            });
            for (cell, aabb) in &aabbs {
                let is_met =
                    |margin| swept.aabb.time_of_entry(swept.by, aabb.grown(margin)) <= limit;
                let is_right =
                    if offered.remove(cell) { is_met(2.0 * margin) } else { !is_met(0.5 * margin) };
                assert!(is_right, "{cell:?} of {:?}, {:?} by {:?}", case.map, swept.aabb, swept.by);
            }
            assert!(offered.is_empty());
        }
    });
}

#[test]
fn a_map_is_as_if_only_its_present_tiles_had_been_set() {
    each_case(|case, _| {
        let map = TileMap::new(case.map.size(), case.map.cell_size(), case.map.shapes().to_vec());
        let mut fresh = Case { map: map.unwrap(), tiles: BTreeMap::new(), ..*case };
        let mut order = Vec::new();
        case.map.each_filled(|cell @ [x, y], tile| {
            order.push([y / 32, x / 32, y, x]);
            fresh.set(cell, Some(tile));
        });
        assert!(order.is_sorted() && order.len() == case.tiles.len() && fresh.tiles == case.tiles);
        assert_eq!(fresh.map.chunks.summary(), case.map.chunks.summary());
        assert!(fresh.regions() == case.regions() && fresh.map.hash() == case.map.hash());
    });
}

#[test]
fn regions_lead_to_every_tile_and_are_solid_only_if_their_cells_are() {
    each_case(|case, rng| {
        let aabbs = Vec::from_iter(case.aabbs());
        for _ in 0..aabbs.len().min(20) {
            let tile = aabbs[rng.usize(..aabbs.len())].1;
            let holds = |aabb: Aabb| {
                let excess = (aabb.center - tile.center).abs() + tile.half - aabb.half;
                excess.x.max(excess.y) <= 1e-3 * case.map.margin()
            };
            let mut is_reached = false;
            case.map.descend(&mut |aabb, is_last, _| {
                is_reached |= is_last && holds(aabb);
                holds(aabb)
            });
            assert!(is_reached);
        }
        let all_solid = |CellRange { first, last }| {
            (first[1]..=last[1]).all(|y| (first[0]..=last[0]).all(|x| case.is_solid([x, y])))
        };
        let mut regions = Vec::from_iter(case.map.chunks.region(&CellRange::ALL));
        while let Some(region) = regions.pop() {
            let (cells, is_solid) = region.cells();
            assert_eq!(is_solid, all_solid(cells));
            regions.extend(region.halves(&CellRange::ALL).into_iter().flatten());
        }
        for _ in 0..50 {
            let first = case.near_a_spot(rng).map(|at| at as i32 - 1);
            let range =
                CellRange { first, last: first.map(|at| at + rng.i32(0..7) * rng.i32(0..7)) };
            assert_eq!(case.map.chunks.is_solid(range, &|_| true), all_solid(range));
        }
    });
}

#[test]
fn a_clone_keeps_its_tiles_while_the_original_is_emptied_and_filled_again() {
    let mut map = TileMap::new([65_536; 2], [1.0; 2], shapes([1.0; 2])).unwrap();
    let cells = || (0..500).map(|at| [at * 131, at * 67]);
    for index in 0..3 {
        cells().for_each(|cell| map.set(cell, Some(Tile::new(index))).unwrap());
        let copy = map.clone();
        cells().for_each(|cell| map.set(cell, None).unwrap());
        assert!(
            cells().all(|cell| map.get(cell).is_none() && copy.get(cell) == Some(Tile::new(index)))
        );
        assert!(cells().filter(|&cell| map.chunks.chunk(cell).is_some()).count() <= 64);
    }
}
