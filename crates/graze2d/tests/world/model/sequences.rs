//! Long random sequences of everything that a game can do.

use super::copies::restored;
use super::dice::{Stage, each_seed};
use super::edits::Game;
use graze2d::{BulletHits, World};

impl Game {
    fn act(&mut self, spare: &mut World<u32>, hits: &mut BulletHits) {
        let len = self.model.things.len();
        if len == 0 {
            return self.insert();
        }
        let index = self.dice.rng.usize(..len);
        match self.dice.rng.u32(..100) {
            0..10 if self.dice.rng.usize(..2 * self.dice.stage.bodies) < len => self.remove(index),
            0..10 => self.insert(),
            10..28 => self.move_body(index),
            28..50 => self.edit(index),
            50 => (0..len).for_each(|index| self.move_body(index)),
            51 => (0..len).step_by(5).for_each(|index| self.move_body(index)),
            52 => (0..len).step_by(2).for_each(|index| self.edit(index)),
            53..57 => self.check_pairs(),
            57..62 => drop(self.step()),
            62 => self.step_beside_copies(),
            63 => self.misuse(index),
            64 => self.check_bodies(),
            65 => {
                spare.clone_from(&self.world);
                std::mem::swap(spare, &mut self.world);
            }
            66 => self.world = restored(&self.world),
            67 => {
                self.model.ledger.wants_parts = !self.dice.one_in(3);
                self.world.set_part_events(self.model.ledger.wants_parts);
            }
            68..71 => self.check_bullets(10, hits),
            71..73 => self.ask_beside_copies(),
            _ if self.dice.one_in(4) => self.act_on_characters(index),
            _ => self.check_query(),
        }
    }

    fn act_on_characters(&mut self, index: usize) {
        match self.dice.rng.u32(..8) {
            0 => self.check_part_pairs(index),
            1 => self.slide_and_step(index),
            _ => self.edit_traits(index),
        }
    }

    /// A slide ends off the dice's pitch, where the model's images and tiles are not exact. So the
    /// bodies are placed anew after the step.
    fn slide_and_step(&mut self, first: usize) {
        let slid = first..self.model.things.len().min(first + 5);
        slid.clone().for_each(|index| self.slide_body(index));
        if self.dice.one_in(3) && self.dice.stage.wraps == [false; 2] {
            self.move_body(first);
        }
        self.world.validate();
        self.step_beside_copies();
        for index in slid {
            let position = self.dice.point();
            let (home, thing) = (self.model.home(position), &mut self.model.things[index]);
            (thing.pose, thing.character) = (thing.pose.with_position(home), self.dice.one_in(3));
            self.world.place_at(thing.id, position).unwrap();
            self.world.set_character(thing.id, thing.character).unwrap();
        }
    }
}

fn play(stage: Stage) {
    let (seeds, acts) = if stage.bodies > 64 { (2, 500) } else { (4, 1000) };
    each_seed(stage, seeds, |dice| {
        let (mut game, mut spare, mut hits) = (Game::new(dice), World::new(), BulletHits::new());
        for _ in 0..acts {
            game.act(&mut spare, &mut hits);
            game.world.validate();
        }
        // With nothing left, every begin must have had its end.
        (0..game.model.things.len()).rev().for_each(|index| game.remove(index));
        game.step();
        game.check_query();
    });
}

#[test]
fn small() {
    play(Stage::SMALL);
}

#[test]
fn small_and_far() {
    play(Stage { corner: -60_000.0, ..Stage::SMALL });
}

#[test]
fn small_with_tiles() {
    play(Stage { tiles: true, ..Stage::SMALL });
}

#[test]
fn small_wrapped_across() {
    play(Stage { wraps: [true, false], corner: 60_000.0, ..Stage::SMALL });
}

#[test]
fn small_wrapped_with_tiles() {
    play(Stage { wraps: [true; 2], tiles: true, bodies: 8, ..Stage::SMALL });
}

#[test]
fn large() {
    play(Stage::LARGE);
}

#[test]
fn large_and_very_far() {
    play(Stage { corner: 4e6, ..Stage::LARGE });
}

#[test]
fn large_and_far_with_tiles() {
    play(Stage { corner: 60_000.0, tiles: true, ..Stage::LARGE });
}

#[test]
fn large_wrapped() {
    play(Stage { wraps: [true; 2], ..Stage::LARGE });
}

#[test]
fn large_wrapped_down_with_tiles() {
    play(Stage { wraps: [false, true], tiles: true, ..Stage::LARGE });
}
