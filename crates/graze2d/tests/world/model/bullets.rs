//! Bullets, from slices and from pools. A few ask the index; many stream past a layout of the
//! targets.

use super::dice::{Stage, each_seed};
use super::edits::Game;
use super::queries::{Answer, Sieve, assert_answers};
use super::{Model, Piece, Zone};
use graze2d::{Bullet, BulletHits, Bullets, Part, Shape, Vec2, sweep};

#[derive(Clone, Copy, Debug)]
struct Shot {
    at: Vec2,
    by: Vec2,
    radius: f32,
    sieve: Sieve,
    piercing: bool,
}

impl Shot {
    fn is_sound(&self) -> bool {
        [self.at.x, self.at.y, self.by.x, self.by.y].iter().all(|value| value.abs() < 2e7)
            && self.radius >= 0.0
    }

    fn bullet(&self) -> Bullet {
        let Sieve { mask, part_mask, ignored, .. } = self.sieve;
        let bullet =
            Bullet::new(self.at, self.by, self.radius).with_mask(mask).with_part_mask(part_mask);
        ignored.into_iter().flatten().fold(bullet, Bullet::ignoring).piercing(self.piercing)
    }
}

impl Model {
    /// Each piece along its motion with the parts that are not new, and where it ends with the rest.
    /// If any part is new, each is cast at alone, which shows in the last bits of a turning sweep.
    fn targets(&self) -> Vec<(Piece<'_>, Vec<usize>)> {
        let mut targets = Vec::new();
        for thing in &self.things {
            let new = &thing.parts_in_play(&self.tile_set) ^ &thing.parts_before;
            for moving in [true, false] {
                for piece in self.pieces(thing, moving) {
                    let parts = 0..piece.art.shape.parts().len();
                    let parts = Vec::from_iter(
                        parts.filter(|&part| new.contains(&piece.key(part)) != moving),
                    );
                    let groups = parts.chunks(if new.is_empty() { usize::MAX } else { 1 });
                    targets.extend(groups.map(|parts| (piece.clone(), parts.to_vec())));
                }
            }
        }
        targets
    }

    fn fly(&self, pieces: &[(Piece<'_>, Vec<usize>)], shot: &Shot) -> Vec<Answer> {
        let Shot { at, by, radius, sieve, piercing } = *shot;
        let (ball, mut hits) = (Shape::new([Part::circle([0.0; 2], radius)]).unwrap(), Vec::new());
        for (piece, parts) in pieces.iter().filter(|(piece, _)| sieve.admits(piece.thing)) {
            let images = Vec::from_iter(self.images(piece, Zone::new(at, by, radius)));
            let first = |wanted: &dyn Fn(usize) -> bool| {
                let strike = |image: &Piece<'_>| {
                    let shape = image.shape(|part| sieve.admits_part(image, part) && wanted(part));
                    let impact = sweep(ball.at(at).unwrap(), by, image.posed(&shape), image.motion);
                    impact.unwrap().map(|impact| image.struck(impact))
                };
                images.iter().filter_map(strike).min_by(Answer::order)
            };
            let passes = |part: usize| piercing || piece.is_sensor(part);
            let passed = parts.iter().copied().filter(|&part| passes(part));
            hits.extend(passed.filter_map(|only| first(&|part| part == only)));
            hits.extend(first(&|part| parts.contains(&part) && !passes(part)));
        }
        let stops = |hit: &Answer| !piercing && !hit.sensor;
        hits.sort_by(|a, b| {
            a.measure.total_cmp(&b.measure).then(stops(a).cmp(&stops(b))).then(a.order(b))
        });
        hits.truncate(hits.iter().position(stops).map_or(hits.len(), |stop| stop + 1));
        hits
    }
}

impl Game {
    /// Casts `count` random bullets, a few of them bad, fast or large, as slices or as a pool.
    pub fn check_bullets(&mut self, count: usize, out: &mut BulletHits) {
        let Self { world, model, dice } = self;
        let (is_pool, are_still, are_even) = (dice.one_in(2), dice.one_in(4), dice.one_in(2));
        let (radius, sieve) =
            (dice.pick(&[0.0, -0.0, 0.5, 0.5, 1.3, 1.3]), Sieve::random(dice, model));
        let usual =
            Shot { at: Vec2::ZERO, by: Vec2::ZERO, radius, sieve, piercing: dice.one_in(3) };
        let shots = Vec::from_iter((0..count).map(|_| {
            let mut shot = match are_even {
                true => Shot { at: model.home(dice.point()), by: dice.vector(6.0), ..usual },
                false => Shot { at: dice.point(), by: dice.stride(), ..usual },
            };
            if is_pool {
                shot.sieve =
                    Sieve { solid_only: false, even_slots: false, ..Sieve::random(dice, model) };
                shot.radius =
                    dice.pick(&[radius, radius, 0.0, -0.0, if are_even { 0.25 } else { 20.0 }]);
                shot.piercing = dice.one_in(4);
            }
            match dice.rng.u32(..if are_even { 3000 } else { 100 }) {
                0 => shot.at.x = dice.pick(&[f32::NAN, f32::INFINITY, -3e7]),
                1 => shot.by.y = dice.pick(&[f32::NAN, f32::NEG_INFINITY, 3e7]),
                2 if is_pool => shot.radius = dice.pick(&[f32::NAN, -1.0]),
                _ => {}
            }
            shot.by = if are_still { Vec2::ZERO } else { shot.by };
            (!is_pool || !dice.one_in(8)).then_some(shot)
        }));

        let view = if dice.one_in(3) { world.shared_view() } else { world.view() };
        if is_pool {
            view.cast_pool(shots.iter().map(|shot| shot.as_ref().map(Shot::bullet)), out);
        } else {
            let (at, by): (Vec<_>, Vec<_>) =
                shots.iter().flatten().map(|s| ([s.at.x, s.at.y], [s.by.x, s.by.y])).unzip();
            let bullets = if are_still {
                Bullets::still(&at, radius)
            } else {
                Bullets::new(&at, &by, radius)
            };
            view.cast_bullets(bullets.with_filter(sieve.filter()).piercing(usual.piercing), out)
                .unwrap();
        }

        let (pieces, mut hits, mut bad) = (model.targets(), out.hits(), Vec::new());
        for (index, shot) in
            shots.iter().enumerate().filter_map(|(index, shot)| Some((index, (*shot)?)))
        {
            if shot.is_sound() {
                let own;
                (own, hits) =
                    hits.split_at(hits.iter().take_while(|hit| hit.bullet == index).count());
                let own = Vec::from_iter(own.iter().map(|hit| hit.hit));
                let expected = model.fly(&pieces, &shot);
                assert_answers(
                    model.judged(&own, &expected, true),
                    &expected,
                    &(count, is_pool, shot),
                );
            } else {
                bad.push(index);
            }
        }
        assert_eq!(hits, []);
        assert_eq!(Vec::from_iter(out.rejected().iter().map(|entry| entry.0)), bad);
    }
}

fn volleys(stage: Stage) {
    each_seed(stage, 2, |dice| {
        let (mut game, mut out) = (Game::new(dice), BulletHits::new());
        for round in 0..6 {
            game.check_bullets(
                if round % 3 == 0 { 2500 } else { 4 * stage.bodies + 200 },
                &mut out,
            );
            game.world.clear_motions();
            for thing in &mut game.model.things {
                (thing.journey, thing.parts_before) =
                    (None, thing.parts_in_play(&game.model.tile_set));
            }
            for index in 0..stage.bodies {
                game.edit(index);
                game.move_body(index);
            }
        }
    });
}

#[test]
fn many_bullets_near_the_origin() {
    volleys(Stage::SMALL);
}

#[test]
fn many_bullets_among_many_far_bodies() {
    volleys(Stage { corner: 60_000.0, bodies: 100, ..Stage::LARGE });
}

#[test]
fn many_bullets_among_tiles() {
    volleys(Stage { tiles: true, ..Stage::SMALL });
}

#[test]
fn many_bullets_across_seams() {
    volleys(Stage { wraps: [true; 2], side: 128.0, ..Stage::SMALL });
    volleys(Stage { wraps: [false, true], side: 128.0, tiles: true, ..Stage::SMALL });
}
