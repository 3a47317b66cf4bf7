//! What a format could not hold. Each kind of loss is told once, with the frames that it touches.

use std::collections::BTreeMap;

use graze2d::{Part, Vec2};
use graze2d_io::Frame;

use crate::report::{self, count, some_of};

#[derive(Default)]
pub struct Losses<'a> {
    frames: BTreeMap<String, Vec<&'a str>>,
    others: Vec<String>,
}

impl<'a> Losses<'a> {
    pub fn add(&mut self, frame: &'a Frame, what: impl Into<String>) {
        let names = self.frames.entry(what.into()).or_default();
        if names.last() != Some(&frame.name()) {
            names.push(frame.name());
        }
    }

    /// Notes a loss that is no one frame's.
    pub fn add_other(&mut self, what: String) {
        self.others.push(what);
    }

    /// For a format that has neither one-way parts nor conveyors.
    pub fn add_surfaces(&mut self, frame: &'a Frame, engine: &str) {
        let parts = frame.shape().parts();
        if parts.iter().any(|part| part.one_way_direction().is_some()) {
            self.add(
                frame,
                format!("{engine} has no one-way shapes, so these block from every side"),
            );
        }
        if parts.iter().any(is_conveyor) {
            self.add(frame, "a conveyor's speed is left out");
        }
    }

    pub fn report(&self) {
        for (what, names) in &self.frames {
            match names[..] {
                [name] => report::warning(format_args!("frame {name:?}: {what}")),
                _ => report::warning(format_args!(
                    "{} ({}): {what}",
                    count(names.len(), "frame"),
                    some_of(names)
                )),
            }
        }
        self.others.iter().for_each(report::warning);
    }
}

pub fn is_conveyor(part: &Part) -> bool {
    part.conveyor_move() != Vec2::ZERO
}

impl super::Export<'_> {
    /// For a format that has no animations.
    pub fn lose_animations(&mut self) {
        let names = Vec::from_iter(self.colliders.animations().iter().map(|own| own.name()));
        if !names.is_empty() && self.options.frame.is_empty() {
            self.losses
                .add_other(format!("the format has no animations; left out: {}", some_of(&names)));
        }
    }
}
