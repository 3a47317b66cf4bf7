//! A game being played or replayed, with its recording. The window and headless runs share it.

use std::collections::VecDeque;

use anyhow::{Context, Result};
use graze2d::Pose;

use crate::host;
use crate::replay::{Replay, Step};
use crate::rules::{Command, Controls, Game, Hit, Setup, seconds};

pub struct Playthrough {
    pub game: Game,
    /// Ticks played, over all rounds.
    pub ticks: u32,
    /// The player's and the enemy's shots that struck something, over all rounds.
    on_target: [u32; 2],
    rounds: u32,
    recording: Replay,
    script: Option<Script>,
}

/// What is left of a replay.
struct Script {
    steps: VecDeque<Step>,
    state: Option<String>,
}

impl Playthrough {
    pub fn new(setup: Setup) -> Result<Playthrough> {
        Ok(Playthrough {
            game: Game::new(setup)?,
            ticks: 0,
            on_target: [0; 2],
            rounds: 0,
            recording: Replay::new(setup),
            script: None,
        })
    }

    pub fn replaying(Replay { setup, steps, state }: Replay) -> Result<Playthrough> {
        Ok(Playthrough {
            script: Some(Script { steps: steps.into(), state }),
            ..Playthrough::new(setup)?
        })
    }

    pub fn is_replay(&self) -> bool {
        self.script.is_some()
    }

    /// Whether this is a replay that has run out.
    pub fn is_over(&self) -> bool {
        self.script.as_ref().is_some_and(|script| script.steps.is_empty())
    }

    pub fn apply(&mut self, command: Command) -> Result<()> {
        self.game.apply(&command)?;
        self.recording.steps.push(Step::Do(command));
        Ok(())
    }

    /// Plays a tick with these keys, or with the replay's. Returns false if the replay had no more.
    pub fn tick(&mut self, mut held: [Controls; 2]) -> Result<bool> {
        while let Some(script) = &mut self.script {
            match script.steps.pop_front() {
                None => return Ok(false),
                Some(Step::Do(command)) => {
                    self.apply(command).with_context(|| {
                        format!("the replay fails at {:.2} s", seconds(self.ticks))
                    })?;
                }
                Some(Step::Hold { ticks: 0, .. }) => {}
                Some(Step::Hold { ticks, keys }) => {
                    if ticks > 1 {
                        script.steps.push_front(Step::Hold { ticks: ticks - 1, keys });
                    }
                    held = keys;
                    break;
                }
            }
        }
        self.game.tick(held)?;
        self.recording.push_tick(held);
        self.ticks += 1;
        self.rounds += u32::from(self.game.arena.tick == 1);
        self.game
            .hits()
            .filter_map(|hit| hit.shooter.ship())
            .for_each(|ship| self.on_target[ship] += 1);
        Ok(true)
    }

    /// Prints a line for a hit of the last tick.
    pub fn announce(&self, hit: &Hit) {
        host::print_line(&format!(
            "{:7.2} s  {} hit {}: {}",
            seconds(self.ticks),
            hit.shooter,
            hit.target,
            hit.part_name()
        ));
    }

    /// Prints where the ships stand, and last the state hash.
    pub fn summarise(&self) -> Result<()> {
        let (game, state) = (&self.game, self.state()?);
        let recorded = self.script.as_ref().and_then(|script| script.state.as_ref());
        if self.is_over()
            && let Some(recorded) = recorded.filter(|&old| *old != state)
        {
            host::warn(&format!(
                "warning: the replay was recorded as ending in {recorded}: it was edited, or made by another version"
            ));
        }
        host::print_line(&format!(
            "{} after {:.2} s, with {}",
            game.setup.mode,
            seconds(self.ticks),
            game.hangar.caption()
        ));
        let (round, [player, enemy]) = (self.rounds.max(1), self.on_target);
        host::print_line(&format!(
            "round {round}; shots on target in all rounds: player {player}, enemy {enemy}"
        ));
        for ship in game.rivals() {
            let place = describe(game.arena.world.pose(ship.body)?);
            let grazes = if game.storm.is_some() {
                format!(", grazes {}", ship.grazes)
            } else {
                String::new()
            };
            let (actor, score, lives) = (ship.actor, ship.score, ship.lives);
            host::print_line(&format!("{actor}: score {score}, lives {lives}{grazes}, {place}"));
        }
        host::print_line(&format!("state {state}"));
        Ok(())
    }

    pub fn state(&self) -> Result<String> {
        Ok(format!("{:016x}", self.game.state_hash()?))
    }

    /// The text of a replay of everything so far.
    pub fn replay_file(&self) -> Result<String> {
        Replay { state: Some(self.state()?), ..self.recording.clone() }.to_json()
    }
}

/// A pose in whole pixels and degrees. They are integers because a float may print as "-0".
fn describe(pose: Pose) -> String {
    let (at, degrees) = (pose.position(), pose.angle().to_degrees());
    let [x, y, degrees] = [at.x, at.y, degrees].map(|value| value.round() as i32);
    format!("at ({x}, {y}) facing {}", degrees.rem_euclid(360))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ship_just_left_of_north_faces_0() {
        let facing = |angle| describe(Pose::new([-0.0, 9.6]).with_angle(angle));
        assert_eq!(facing(-0.001), "at (0, 10) facing 0");
        assert_eq!(facing(-0.02), "at (0, 10) facing 359");
    }
}
