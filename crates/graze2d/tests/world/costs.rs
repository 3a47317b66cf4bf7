//! What a query looks at, counted by its filter: only the bodies that are near it.

use crate::common::{ball, shape};
use graze2d::{Body, BodyId, BulletHits, Bullets, Filter, Part, Tile, TileMap, Vec2, World};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// So many points, 50 apart in rows of 40, from this corner.
fn lattice(count: usize, corner: [f32; 2]) -> impl Iterator<Item = [f32; 2]> {
    let place = move |index: usize| [index % 40, index / 40].map(|step| 50.0 * step as f32);
    (0..count).map(move |index| (Vec2::from(place(index)) + corner.into()).into())
}

fn add_ships(world: &mut World, count: usize, corner: [f32; 2]) -> Vec<BodyId> {
    let ship = ball(8.0);
    lattice(count, corner).map(|at| world.insert(Body::new(&ship, ()).at(at)).unwrap()).collect()
}

/// How often `query` looks at a body that `counts`.
fn looks(counts: impl Fn(BodyId) -> bool + Sync, query: impl FnOnce(Filter<'_>)) -> usize {
    let looks = AtomicUsize::new(0);
    query(Filter::ALL.only(&|id| {
        looks.fetch_add(counts(id).into(), Relaxed);
        true
    }));
    looks.into_inner()
}

#[test]
fn a_hollow_or_diagonal_body_is_looked_at_only_near_its_surface() {
    let square = |half: f32| [[-half, -half], [half, -half], [half, half], [-half, half]];
    let wall = Part::polygon(square(1300.0)).with_hole(square(1200.0));
    let wire = Part::capsule([-3000.0, 600.0], [600.0, -3000.0], 1.0);
    for (part, on_it) in [(wall, [-250.0, 500.0]), (wire, [-200.0, -200.0])] {
        let mut world = World::new();
        let large = world.insert(Body::new(&shape(part), ()).at([1000.0; 2])).unwrap();
        // The ships come later, so the index must learn that the first body is large.
        let _ = world.view();
        add_ships(&mut world, 1600, [0.0; 2]);
        let view = world.view();
        let ask = |at: [f32; 2], filter: Filter<'_>| {
            view.ray(at, [at[0] + 40.0, at[1] + 30.0], filter).unwrap();
            view.nearest(at, filter).unwrap();
        };
        let everywhere =
            |filter: Filter<'_>| lattice(1600, [20.0; 2]).for_each(|at| ask(at, filter));
        assert_eq!(looks(|id| id == large, everywhere), 0);
        assert!(looks(|id| id == large, |filter| ask(on_it, filter)) >= 2);
    }
}

#[test]
fn a_tile_map_is_looked_at_only_near_its_tiles() {
    let block = shape(Part::rect([0.0; 2], [16.0; 2]));
    let mut map = TileMap::new([200; 2], [16.0; 2], [block]).unwrap();
    for cell in (0..200).flat_map(|at| [[at, 0], [0, at]]) {
        map.set(cell, Some(Tile::new(0))).unwrap();
    }
    let mut world = World::new();
    let map = world.insert(Body::tiles(map, ()).at([-400.0; 2])).unwrap();
    add_ships(&mut world, 1600, [0.0; 2]);
    let view = world.view();
    let ask = |at: [f32; 2], filter: Filter<'_>| _ = view.ray(at, [at[0] + 40.0, at[1]], filter);
    let everywhere = |filter: Filter<'_>| lattice(1600, [20.0; 2]).for_each(|at| ask(at, filter));
    assert_eq!(looks(|id| id == map, everywhere), 0);
    assert!(looks(|id| id == map, |filter| ask([-410.0, 0.0], filter)) > 0);
}

#[test]
fn nearest_looks_at_few_bodies_in_far_rooms_and_after_a_mass_removal() {
    let (mut rooms, mut emptied) = (World::new(), World::new());
    add_ships(&mut rooms, 1600, [1e6; 2]);
    let old = add_ships(&mut emptied, 100_000, [0.0; 2]);
    let _ = emptied.view();
    old.into_iter().for_each(|id| emptied.remove(id).unwrap());
    for world in [&mut rooms, &mut emptied] {
        add_ships(world, 1600, [0.0; 2]);
        let view = world.view();
        let ask = |filter: Filter<'_>| {
            lattice(100, [20.0; 2])
                .for_each(|at| assert!(view.nearest(at, filter).unwrap().is_some()));
        };
        let looks = looks(|_| true, ask);
        assert!((100..2000).contains(&looks), "{looks}");
    }
}

#[test]
fn bullets_look_at_no_body_in_a_room_that_has_none_of_them() {
    let mut world = World::new();
    for corner in [[0.0; 2], [1e6; 2]] {
        add_ships(&mut world, 400, corner);
    }
    let between = add_ships(&mut world, 1600, [5e5; 2])[0];
    let rooms = [[0.0; 2], [1e6; 2]].into_iter().flat_map(|corner| lattice(400, corner));
    let at = Vec::from_iter(
        rooms.flat_map(|[x, y]| (0..25u8).map(move |step| [x + 2.0 * f32::from(step), y])),
    );
    let mut hits = BulletHits::new();
    let cast = |filter: Filter<'_>| {
        world.view().cast_bullets(Bullets::still(&at, 1.0).with_filter(filter), &mut hits).unwrap();
    };
    assert_eq!(looks(|id| id.slot() >= between.slot(), cast), 0);
    // Five bullets lie in each ship from its centre on, and four before it unless it starts a row.
    assert_eq!(hits.hits().len(), 2 * (400 * 5 + 390 * 4));
}
