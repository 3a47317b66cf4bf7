//! Animations, and the frame that one shows at a given time.

use serde::{Deserialize, Serialize};

use super::Properties;

const DEFAULT_DURATION_MS: u32 = 100;

/// The order in which an animation plays its frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Direction {
    /// First to last.
    #[default]
    Forward,
    /// Last to first.
    Reverse,
    /// First to last and back, without showing either end twice.
    #[serde(rename = "pingpong")]
    PingPong,
    /// Last to first and back.
    #[serde(rename = "pingpong_reverse")]
    PingPongReverse,
}

/// A named run of frames. [`Colliders::frame_index_at`](crate::Colliders::frame_index_at) plays it.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    pub(crate) name: String,
    pub(crate) frames: Vec<usize>,
    pub(crate) direction: Direction,
    pub(crate) repeat: Option<u32>,
    pub(crate) durations: Vec<u32>,
    pub(crate) extras: Properties,
}

impl Animation {
    /// An animation that plays the frames of these indices forwards, for ever.
    pub fn new(name: impl Into<String>, frames: impl IntoIterator<Item = usize>) -> Self {
        Self {
            name: name.into(),
            frames: frames.into_iter().collect(),
            direction: Direction::Forward,
            repeat: None,
            durations: Vec::new(),
            extras: Properties::new(),
        }
    }

    /// Sets the direction.
    #[must_use]
    pub fn with_direction(self, direction: Direction) -> Self {
        Self { direction, ..self }
    }

    /// Ends the animation after this many passes; there and back is two. Zero means never.
    #[must_use]
    pub fn with_repeat(self, passes: impl Into<Option<u32>>) -> Self {
        Self { repeat: passes.into().filter(|&passes| passes > 0), ..self }
    }

    /// Gives each step a duration in milliseconds, in place of its frame's own.
    #[must_use]
    pub fn with_durations(self, milliseconds: impl IntoIterator<Item = u32>) -> Self {
        Self { durations: milliseconds.into_iter().collect(), ..self }
    }

    /// The name, which no other animation of its file has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The indices of its frames, in forward order whatever the direction.
    pub fn frames(&self) -> &[usize] {
        &self.frames
    }

    /// The order of play.
    pub fn direction(&self) -> Direction {
        self.direction
    }

    /// How many passes it plays, or `None` if it never ends.
    pub fn repeat(&self) -> Option<u32> {
        self.repeat
    }

    /// The duration of each step in milliseconds, or nothing if the frames' own apply.
    pub fn durations(&self) -> &[u32] {
        &self.durations
    }

    /// The animation's other keys, such as the `source` that `graze fit` records.
    pub fn extras(&self) -> &Properties {
        &self.extras
    }

    /// The extra keys, to change. A key that the format itself uses is not saved.
    pub fn extras_mut(&mut self) -> &mut Properties {
        &mut self.extras
    }

    pub(super) fn frame_at(
        &self,
        time: u64,
        frame_duration: impl Fn(usize) -> Option<u32>,
    ) -> Option<usize> {
        use Direction::*;
        let last = self.frames.len().checked_sub(1)?;
        let backwards = matches!(self.direction, Reverse | PingPongReverse);
        let bounces = matches!(self.direction, PingPong | PingPongReverse) && last > 0;

        // Steps count frames shown since the start, and repeat with this period.
        let period = if bounces { 2 * last } else { last + 1 };
        let place = |step: usize| {
            let outward = if step > last { period - step } else { step };
            if backwards { last - outward } else { outward }
        };
        let duration = |step: usize| {
            let own = self.durations.get(place(step)).copied();
            let duration = own.or_else(|| frame_duration(self.frames[place(step)]));
            u64::from(duration.unwrap_or(DEFAULT_DURATION_MS))
        };

        let cycle = (0..period).map(duration).sum::<u64>().max(1);
        let mut left = time % cycle;
        let within = (0..period).take_while(|&step| {
            left.checked_sub(duration(step)).inspect(|&rest| left = rest).is_some()
        });
        let step = u128::from(time / cycle) * period as u128 + within.count() as u128;
        let final_step = self.repeat.map_or(u128::MAX, |passes| match bounces {
            true => u128::from(passes) * last as u128,
            false => u128::from(passes) * period as u128 - 1,
        });
        Some(self.frames[place((step.min(final_step) % period as u128) as usize)])
    }
}
