//! The seams between tiles are no surfaces.

use crate::common::{NOTHING, Named, add, ball, level, shape, step};
use graze2d::{Body, BodyId, BulletHits, Bullets, Filter, Part, Tile, TileMap, Vec2, World};

const UP: Option<Vec2> = Some(Vec2::new(0.0, -1.0));

/// A floor whose top is at y = 16.
fn floor() -> (Named, BodyId) {
    let mut world = World::new();
    let map = world.insert(Body::tiles(level(&["      ", "######", "######"]), "map")).unwrap();
    (world, map)
}

#[test]
fn a_ray_or_a_bullet_onto_a_seam_gets_the_floors_normal() {
    let ((mut world, _), mut hits) = (floor(), BulletHits::new());
    let view = world.view();
    for run in [-40.0, -16.0, -3.0, 0.0, 3.0, 16.0, 40.0] {
        let (from, by) = ([48.0 - run, 8.0], [2.0 * run, 16.0]);
        let hit = view.ray(from, [48.0 + run, 24.0], Filter::ALL).unwrap().unwrap();
        assert_eq!((hit.t, hit.normal, hit.cell), (0.5, UP, Some([2, 1])), "{run}");
        for piercing in [false, true] {
            view.cast_bullets(Bullets::new(&[from], &[by], 0.0).piercing(piercing), &mut hits)
                .unwrap();
            assert_eq!(hits.hits()[0].hit, hit, "{run}, piercing: {piercing}");
        }
    }
}

#[test]
fn water_on_the_floor_leaves_its_normal_alone() {
    let block = Part::rect([0.0, 0.0], [16.0, 16.0]);
    let mut map =
        TileMap::new([2, 2], [16.0; 2], [block.clone().sensor(true), block].map(shape)).unwrap();
    (0..4).for_each(|n| map.set([n % 2, n / 2], Some(Tile::new(n as usize / 2))).unwrap());
    let (mut world, mut hits) = (World::new(), BulletHits::new());
    world.insert(Body::tiles(map, ())).unwrap();
    let bullets = Bullets::new(&[[4.0, 12.0], [28.0, 12.0]], &[[24.0, 8.0], [-24.0, 8.0]], 0.0);
    world.view().cast_bullets(bullets, &mut hits).unwrap();
    let solid = hits.hits().iter().filter(|found| !found.hit.sensor);
    assert_eq!(Vec::from_iter(solid.map(|found| found.hit.normal)), [UP; 2]);
}

#[test]
fn a_box_that_lands_with_its_corner_on_a_seam_gets_the_floors_normal() {
    let (mut world, crate_) = (floor().0, shape(Part::rect([-8.0, -8.0], [8.0, 0.0])));
    for run in [-20.0, 20.0] {
        let (view, start, by) =
            (world.view(), crate_.at([40.0 - run, 12.0]).unwrap(), [2.0 * run, 8.0]);
        for hit in [view.sweep(start, by, Filter::ALL), view.blocking_sweep(start, by, Filter::ALL)]
        {
            assert_eq!(hit.unwrap().map(|hit| (hit.t, hit.normal)), Some((0.5, UP)), "{run}");
        }
    }
}

#[test]
fn nothing_that_rests_on_the_floor_is_blocked_along_it() {
    let mut world = floor().0;
    for mover in [Part::rect([-4.0, -8.0], [4.0, 0.0]), Part::circle([0.0, -4.0], 4.0)].map(shape) {
        let hit =
            world.view().blocking_sweep(mover.at([5.0, 16.0]).unwrap(), [80.0, 0.0], Filter::ALL);
        assert_eq!(hit, Ok(None), "{mover:?}");
    }
}

#[test]
fn a_seam_is_no_way_in_or_out() {
    let (mut world, point) = (floor().0, ball(0.0));
    let view = world.view();
    let hit = view
        .blocking_sweep(point.at([32.0, 0.0]).unwrap(), [0.0, 64.0], Filter::ALL)
        .unwrap()
        .unwrap();
    assert!((hit.t - 0.25).abs() < 1e-4 && hit.normal == UP, "{hit:?}");
    let crate_ = shape(Part::rect([0.0, -8.0], [8.0, 0.0]));
    let push = view.push_out(crate_.at([24.125, 21.0]).unwrap(), Filter::ALL).unwrap().unwrap();
    assert!((push - Vec2::new(0.0, -5.0)).length() < 1e-3, "{push:?}");
}

#[test]
fn walking_over_tiles_is_one_overlap_until_they_are_dug_out() {
    let (mut world, map) = floor();
    let hero = add(&mut world, "hero", &ball(4.0), [8.0, 13.0]);
    assert_eq!(step(&mut world), ["+map hero"]);
    world.move_by(hero, [32.0, 0.0]).unwrap();
    assert_eq!(step(&mut world), NOTHING);
    world.set_tile(map, [2, 1], None).unwrap();
    assert_eq!(step(&mut world), ["-map hero"]);
}

#[test]
fn a_one_way_map_faces_the_same_way_in_mirrored_tiles() {
    let (mut world, map) = floor();
    world.set_one_way(map, Some([0.0, -1.0])).unwrap();
    assert_eq!(world.one_way_direction(map), Ok(UP));
    let (ball, tile) = (ball(2.0), Tile::new(0));
    for tile in [tile, tile.flip_y(true), tile.transposed(true).flip_x(true)] {
        world.set_tile(map, [2, 1], Some(tile)).unwrap();
        let view = world.view();
        let cast = |y, by| view.blocking_sweep(ball.at([40.0, y]).unwrap(), [0.0, by], Filter::ALL);
        assert_eq!(cast(0.0, 20.0).unwrap().and_then(|hit| hit.normal), UP, "{tile:?}");
        assert_eq!(cast(60.0, -60.0), Ok(None), "{tile:?}");
    }
}

#[test]
fn a_hit_leads_to_its_part_on_a_tile_or_a_shape() {
    let (mut world, map) = floor();
    let hero = add(&mut world, "hero", &ball(4.0), [8.0, 0.0]);
    let down = |world: &mut Named, x| {
        world.view().ray([x, -9.0], [x, 30.0], Filter::ALL).unwrap().unwrap()
    };
    let (on_hero, on_tile) = (down(&mut world, 8.0), down(&mut world, 40.0));
    assert_eq!(world.part(on_hero), Ok(&world.shape(hero).unwrap().parts()[0]));
    assert_eq!(world.part(on_tile), Ok(&world.tiles(map).unwrap().shapes()[0].parts()[0]));
    world.set_tile(map, [2, 1], None).unwrap();
    assert_eq!(world.part(on_tile), Err(graze2d::Error::NoSuchPart(0)));
}
