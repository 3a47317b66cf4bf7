//! The pieces that a carve cuts loose.

use crate::oracle::Edit;
use crate::*;
use graze2d::{Geometry, Island, contains};

fn cut(terrain: &mut Terrain, min: [f32; 2], max: [f32; 2]) -> Vec<Island> {
    let mut islands = Vec::new();
    terrain.cut(rect(min, max).at([0.0; 2]).unwrap(), &mut islands).unwrap();
    islands
}

/// Each pixel's solid by number, or 0, with the pixels of each and whether it is on a border.
fn solids(terrain: &Terrain) -> (Vec<usize>, Vec<(u32, bool)>) {
    let [width, height] = terrain.size().map(|side| side as i32);
    let (mut numbers, mut facts) = (vec![0; (width * height) as usize], vec![(0, false)]);
    for start in 0..width * height {
        let (mut open, mut fact) = (vec![[start % width, start / width]], (0, false));
        while let Some([x, y]) = open.pop() {
            if terrain.is_solid([x as u32, y as u32]) && numbers[(y * width + x) as usize] == 0 {
                numbers[(y * width + x) as usize] = facts.len();
                fact =
                    (fact.0 + 1, fact.1 || x == 0 || y == 0 || x == width - 1 || y == height - 1);
                open.extend((0..9).map(|at| [x + at % 3 - 1, y + at / 3 - 1]));
            }
        }
        facts.extend((fact.0 > 0).then_some(fact));
    }
    (numbers, facts)
}

#[test]
fn the_islands_are_those_of_a_flood_over_the_pixels() {
    let (size, mut islands, mut count) = ([150, 130], Vec::new(), 0);
    for seed in seeds(60) {
        let (rng, mut terrain) = (&mut Rng::with_seed(seed), ground(size, 0.0));
        // Only a stem at the bottom reaches a border, if anything does, and no edit comes near that.
        let stem = rect([70.0, 100.0], [80.0, 130.0]);
        let frame = Part::polygon([[-9.0, -9.0], [160.0, -9.0], [160.0, 140.0], [-9.0, 140.0]]);
        terrain
            .carve(
                shape(frame.with_hole([[3.0, 3.0], [147.0, 3.0], [147.0, 127.0], [3.0, 127.0]]))
                    .at([0.0; 2])
                    .unwrap(),
            )
            .unwrap();
        for _ in 0..14 {
            let edit = Edit::random(rng, size);
            if seed % 2 == 0 {
                terrain.fill(stem.at([0.0; 2]).unwrap()).unwrap();
            }
            let (mut carved, (old, old_facts)) = (terrain.clone(), solids(&terrain));
            let area = carved.carve(edit.brush()).unwrap().area;
            if seed % 2 == 0
                && (69..81).any(|x| {
                    carved.is_solid([x, 128]) != terrain.is_solid([x, 128])
                        || carved.is_solid([x, 129]) != terrain.is_solid([x, 129])
                })
            {
                continue;
            }
            let (whole_area, (new, facts)) =
                (terrain.cut(edit.brush(), &mut islands).unwrap().area, solids(&carved));

            let mut wholes = vec![0; facts.len()];
            new.iter().zip(&old).for_each(|(&piece, &whole)| wholes[piece] = whole);
            let mut wanted = Vec::new();
            for (whole, &(_, was_held)) in old_facts.iter().enumerate().skip(1) {
                let loose =
                    (1..facts.len()).filter(|&piece| wholes[piece] == whole && !facts[piece].1);
                let mut areas = Vec::from_iter(loose.map(|piece| facts[piece].0));
                areas.sort_unstable();
                wanted.extend(areas.iter().rev().skip(usize::from(!was_held)));
            }
            let mut found = Vec::from_iter(islands.iter().map(|island| island.area));
            [&mut found, &mut wanted].into_iter().for_each(|areas| areas.sort_unstable());
            assert_eq!(found, wanted, "seed {seed}");
            assert_eq!(whole_area, area + found.iter().sum::<u32>());

            for pixel in
                (0..150 * 130).map(|at| [at % 150, at / 150]).filter(|_| !islands.is_empty())
            {
                let has = |it: &&Island| {
                    contains(it.shape.at(it.position).unwrap(), pixel.map(|at| at as f32 + 0.5))
                        .unwrap()
                        .is_some()
                };
                let owners =
                    islands.iter().filter(has).count() + usize::from(terrain.is_solid(pixel));
                assert_eq!(owners, usize::from(carved.is_solid(pixel)), "seed {seed}: {pixel:?}");
            }
            count += islands.len();
        }
    }
    assert!(count > 100, "{count}");
}

#[test]
fn a_tower_with_a_window_falls_when_its_foot_on_the_border_goes() {
    let tower = Part::polygon([[20.0, 10.0], [80.0, 10.0], [80.0, 100.0], [20.0, 100.0]]);
    let tower = shape(tower.with_hole([[30.0, 20.0], [70.0, 20.0], [50.0, 70.0]]));
    let mut world = World::new();
    let id = world
        .insert(
            Body::terrain(Terrain::from_shape([100; 2], 1.0, &tower).unwrap(), ())
                .at([1000.0, 0.0]),
        )
        .unwrap();
    let mut islands = Vec::new();
    world
        .cut(id, rect([0.0, 90.0], [60.0, 100.0]).at([1000.0, 0.0]).unwrap(), &mut islands)
        .unwrap();
    assert_eq!(islands, []);
    world
        .cut(id, rect([0.0, 90.0], [99.0, 100.0]).at([1000.0, 0.0]).unwrap(), &mut islands)
        .unwrap();
    let [Island { shape, position, area, .. }] = &islands[..] else { panic!("{islands:?}") };
    assert!(*position == Vec2::new(1050.0, 50.0) && area.abs_diff(60 * 80 - 1000) < 20);
    assert!(
        matches!(shape.parts()[0].geometry(), Geometry::Polygon { holes, .. } if holes.len() == 1)
    );
    assert!(shape.edge_count() < 50 && outline(&world, id).is_empty());
}

#[test]
fn what_floated_before_stays() {
    let mut terrain = ground([200; 2], 150.0);
    terrain.fill(rect([40.0, 60.0], [160.0, 90.0]).at([0.0; 2]).unwrap()).unwrap();
    assert_eq!(cut(&mut terrain, [150.0, 0.0], [170.0, 170.0]), []);
    let islands = cut(&mut terrain, [60.0, 0.0], [70.0, 200.0]);
    assert_eq!(
        Vec::from_iter(islands.iter().map(|it| (it.area, it.position))),
        [(600, Vec2::new(50.0, 75.0))]
    );
    assert!(
        terrain.is_solid([100, 75]) && !terrain.is_solid([50, 75]) && terrain.is_solid([9, 170])
    );
}
