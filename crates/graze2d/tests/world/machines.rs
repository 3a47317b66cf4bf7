//! The same results at every vector level and on any number of threads.

use crate::common::{ball, shape};
use graze2d::{
    Body, Bullet, BulletHit, BulletHits, Bullets, Filter, Hit, Motion, Pair, Part, Shape, World,
};
use graze2d::{Events, simd_levels};

type Results = (Vec<Pair>, Vec<graze2d::Event<()>>, Vec<BulletHit>, Vec<usize>, Vec<Option<Hit>>);

/// A step of a scene with so many bodies, and bullets and rays in proportion.
fn play(bodies: usize, bullets: usize) -> Results {
    let (mut rng, side) = (fastrand::Rng::with_seed(1), 9.0 * (bodies as f32).sqrt());
    let mut point = |side: f32| [(rng.f32() - 0.5) * side, (rng.f32() - 0.5) * side];
    let ship =
        Shape::new([Part::circle([0.0, 0.0], 2.0), Part::circle([2.0, 1.0], 1.0).sensor(true)]);
    let rock = Part::polygon([[-3.0, -3.0], [3.0, -3.0], [0.0, 0.0], [3.0, 3.0], [-3.0, 2.0]]);
    let shapes =
        [ball(3.0), ball(4.0), shape(Part::rect([-2.0; 2], [3.0; 2])), ship.unwrap(), shape(rock)];
    let mut world = World::new();
    for index in 0..bodies {
        let id = world.insert(Body::new(&shapes[index % 5], ()).at(point(side))).unwrap();
        let turn = if index % 49 == 0 { 0.1 } else { 0.0 };
        world.move_by(id, Motion::new(point(3.0)).turning(turn)).unwrap();
    }
    let (mut at, by): (Vec<_>, Vec<_>) =
        (0..bullets).map(|_| (point(3.0 * side), point(8.0))).unzip();
    let rays = Vec::from_iter((0..bullets / 8).map(|_| [point(side), point(side)]));
    at.iter_mut().step_by(1001).for_each(|at| at[0] = f32::NAN);

    let (mut pairs, mut events, mut hits, mut firsts) =
        (Vec::new(), Events::new(), BulletHits::new(), Vec::new());
    world.pairs(&mut pairs);
    world.view().cast_bullets(Bullets::new(&at, &by, 0.5), &mut hits).unwrap();
    let (pool, mut same) = (at.iter().zip(&by), BulletHits::new());
    world.view().cast_pool(pool.map(|(&at, &by)| Some(Bullet::new(at, by, 0.5))), &mut same);
    assert!(same.hits() == hits.hits() && same.rejected().len() == hits.rejected().len());
    world.view().rays(&rays, Filter::ALL, &mut firsts).unwrap();
    world.step(&mut events);
    assert!(pairs.len() > bodies / 4 && hits.hits().len() > bullets / 50);
    let rejected = hits.rejected().iter().map(|entry| entry.0).collect();
    (pairs, events.bodies().to_vec(), hits.hits().to_vec(), rejected, firsts)
}

#[test]
fn every_vector_level_agrees() {
    let mut results = simd_levels::available().into_iter().map(|level| {
        simd_levels::force(level);
        (level, play(500, 4000))
    });
    let (_, scalar) = results.next().unwrap();
    results.for_each(|(level, results)| assert!(results == scalar, "{level}"));
}

#[test]
fn every_thread_count_agrees() {
    // Large enough for three shares of each kind of work.
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| play(13_000, 53_000))
    };
    let alone = on(1);
    [2, 3, 8].into_iter().for_each(|threads| assert!(on(threads) == alone, "{threads} threads"));
}
