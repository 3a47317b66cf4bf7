//! The collider file.

mod animation;
mod frame;
mod part;
mod read;
mod value;
mod write;

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

pub use animation::{Animation, Direction};
pub use frame::Frame;
pub use part::JsonPart;
pub use value::{Properties, Value};

use crate::{Error, MAX_FILE_BYTES, Result, decode_text, disk, write_atomic};

const FORMAT: &str = "graze2d";
const VERSION: u32 = 1;

/// A collider file: frames, each with its shape, and the animations that play them.
///
/// ```
/// use graze2d::{Part, Shape};
/// use graze2d_io::{Animation, Colliders, Frame};
///
/// let mut colliders = Colliders::new();
/// for (name, radius) in [("small", 4.0), ("large", 8.0)] {
///     let shape = Shape::new([Part::circle([0.0, 0.0], radius)])?;
///     colliders.push_frame(Frame::new(name, [16, 16], [8.0, 8.0], shape).with_duration(50))?;
/// }
/// colliders.push_animation(Animation::new("pulse", [0, 1]))?;
///
/// let loaded = Colliders::from_bytes(colliders.to_json().as_bytes())?;
/// let pulse = loaded.animation("pulse").unwrap();
/// assert_eq!(loaded.frame_at(pulse, 70).unwrap().name(), "large");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Colliders {
    frames: Vec<Frame>,
    frame_names: BTreeMap<String, usize>,
    animations: Vec<Animation>,
    animation_names: BTreeMap<String, usize>,
    extras: Properties,
}

impl Colliders {
    /// A file with no frames.
    pub fn new() -> Self {
        Self::default()
    }

    /// Loads a collider file from disk.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = disk::read(path, MAX_FILE_BYTES).map_err(Error::new);
        bytes.and_then(|bytes| Self::from_bytes(&bytes)).map_err(|error| error.in_file(path))
    }

    /// Loads a collider file from its bytes, in any encoding that [`decode_text`] takes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        disk::check_size(bytes.len() as u64, MAX_FILE_BYTES).map_err(Error::new)?;
        read::colliders(&decode_text(bytes)?)
    }

    /// The file's text, laid out for diffs and for editing by hand.
    pub fn to_json(&self) -> String {
        write::colliders(self)
    }

    /// Writes the file with [`write_atomic`], unless it would be too large to open again.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let text = self.to_json();
        disk::check_size(text.len() as u64, MAX_FILE_BYTES)
            .map_err(|cause| Error::new(cause).in_file(path.as_ref()))?;
        write_atomic(path, text.as_bytes())
    }

    /// Adds a frame and gives its index. Its name must be new, and its pivot finite.
    pub fn push_frame(&mut self, frame: Frame) -> Result<usize> {
        let index = self.frames.len();
        let refuse = |cause| Err(Error::new(cause).at(format!("frame {index} {:?}", frame.name)));
        if let Some(other) = self.frame_index(&frame.name) {
            return refuse(format!("frame {other} has the same name"));
        }
        if !frame.pivot.iter().all(|value| value.is_finite()) {
            return refuse("the pivot is not a finite number".into());
        }
        self.frame_names.insert(frame.name.clone(), index);
        self.frames.push(frame);
        Ok(index)
    }

    /// Adds an animation. Its name must be new, and its frames must be there already.
    pub fn push_animation(&mut self, animation: Animation) -> Result<()> {
        let refuse = |cause| Err(Error::new(cause).at(format!("animation {:?}", animation.name)));
        let (count, steps) = (self.frames.len(), animation.frames.len());
        if self.animation(&animation.name).is_some() {
            return refuse("another animation has the same name".into());
        }
        if let Some(index) = animation.frames.iter().find(|&&index| index >= count) {
            return refuse(format!("there is no frame {index}: the file has {count}, from 0"));
        }
        if ![0, steps].contains(&animation.durations.len()) {
            return refuse(format!("{} durations for {steps} frames", animation.durations.len()));
        }
        self.animation_names.insert(animation.name.clone(), self.animations.len());
        self.animations.push(animation);
        Ok(())
    }

    /// The frames, in the file's order.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// The frame of this name.
    pub fn frame(&self, name: &str) -> Option<&Frame> {
        self.frame_index(name).map(|index| &self.frames[index])
    }

    /// The index of the frame of this name.
    pub fn frame_index(&self, name: &str) -> Option<usize> {
        self.frame_names.get(name).copied()
    }

    /// The frame of this name, else of this index. The error lists some names to choose from.
    pub fn find(&self, name_or_index: &str) -> Result<&Frame> {
        let by_index = || self.frames.get(name_or_index.parse::<usize>().ok()?);
        self.frame(name_or_index).or_else(by_index).ok_or_else(|| {
            let names: Vec<_> = self.frames.iter().take(8).map(Frame::name).collect();
            let count = self.frames.len();
            let which = if count > names.len() { ", starting with" } else { ":" };
            Error::new(format!("no frame {name_or_index:?}; the file has {count}{which} {names:?}"))
        })
    }

    /// The animations, in the file's order.
    pub fn animations(&self) -> &[Animation] {
        &self.animations
    }

    /// The animation of this name.
    pub fn animation(&self, name: &str) -> Option<&Animation> {
        self.animation_names.get(name).map(|&index| &self.animations[index])
    }

    /// The frame that an animation shows this many milliseconds after it starts.
    ///
    /// A frame with no duration lasts 100 ms, and an animation that has ended stays on its last
    /// frame. Gives `None` for an animation with no frames. Allocates nothing.
    pub fn frame_at(&self, animation: &Animation, milliseconds: u64) -> Option<&Frame> {
        let duration = |index: usize| self.frames.get(index)?.duration;
        self.frames.get(animation.frame_at(milliseconds, duration)?)
    }

    /// The file's keys that this crate gives no meaning to. They are kept when it is saved.
    pub fn extras(&self) -> &Properties {
        &self.extras
    }

    /// The extra keys, to change. One that the format itself uses is not saved.
    pub fn extras_mut(&mut self) -> &mut Properties {
        &mut self.extras
    }
}

impl FromStr for Colliders {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_bytes(text.as_bytes())
    }
}
