//! The collider file in memory. Names of frames and of animations are unique, and an animation
//! plays only frames that exist.

mod animation;
mod frame;
mod part;
mod place;
mod read;
mod value;
mod write;

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

pub use animation::{Animation, Direction};
pub use frame::Frame;
pub use part::JsonPart;
pub use place::Place;
pub use value::{Properties, Value};

use crate::{Error, MAX_FILE_BYTES, Result};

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
/// assert_eq!(loaded.frame("large")?.shape().reach(), 8.0);
/// assert_eq!(loaded.frame_index_at(loaded.animation("pulse")?, 70), Some(1));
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
    ///
    /// # Errors
    /// The file cannot be read, is not valid, or is of a newer version.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = graze2d_files::read(path, MAX_FILE_BYTES).map_err(Error::new);
        bytes.and_then(|bytes| Self::from_bytes(&bytes)).map_err(|error| error.in_file(path))
    }

    /// Loads a collider file from its bytes, in UTF-8 or what a byte order mark states.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        graze2d_files::check_size(bytes.len() as u64, MAX_FILE_BYTES).map_err(Error::new)?;
        read::colliders(&graze2d_files::decode_text(bytes).map_err(Error::new)?)
    }

    /// The file's text, laid out for diffs and for editing by hand.
    pub fn to_json(&self) -> String {
        write::colliders(self)
    }

    /// Writes the file, unless it would be too large to open again. A failure leaves the old one
    /// whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, text) = (path.as_ref(), self.to_json());
        graze2d_files::check_size(text.len() as u64, MAX_FILE_BYTES)
            .and_then(|()| graze2d_files::write_atomic(path, text.as_bytes()))
            .map_err(|cause| Error::new(cause).at("cannot write").in_file(path))
    }

    /// Adds a frame and gives its index.
    ///
    /// # Errors
    /// Its name is taken, or its pivot is not finite.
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

    /// Adds an animation.
    ///
    /// # Errors
    /// Its name is taken, one of its frames is not there yet, or its durations are not one a frame.
    pub fn push_animation(&mut self, animation: Animation) -> Result<()> {
        let refuse = |cause| Err(Error::new(cause).at(format!("animation {:?}", animation.name)));
        let (count, steps) = (self.frames.len(), animation.frames.len());
        if self.animation_names.contains_key(&animation.name) {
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
    ///
    /// # Errors
    /// There is none. The error lists some names to choose from.
    pub fn frame(&self, name: &str) -> Result<&Frame> {
        let missing = || missing("frame", name, self.frames.iter().map(Frame::name));
        self.frame_index(name).map(|index| &self.frames[index]).ok_or_else(missing)
    }

    /// The index of the frame of this name.
    pub fn frame_index(&self, name: &str) -> Option<usize> {
        self.frame_names.get(name).copied()
    }

    /// The animations, in the file's order.
    pub fn animations(&self) -> &[Animation] {
        &self.animations
    }

    /// The animation of this name.
    ///
    /// # Errors
    /// There is none. The error lists some names to choose from.
    pub fn animation(&self, name: &str) -> Result<&Animation> {
        let missing = || missing("animation", name, self.animations.iter().map(Animation::name));
        self.animation_names.get(name).map(|&index| &self.animations[index]).ok_or_else(missing)
    }

    /// The index of the frame that an animation shows this many milliseconds after it starts.
    ///
    /// A frame with no duration lasts 100 ms, and an animation that has ended stays on its last
    /// frame. Gives `None` for an animation with no frames. Allocates nothing.
    pub fn frame_index_at(&self, animation: &Animation, milliseconds: u64) -> Option<usize> {
        let duration = |index: usize| self.frames.get(index)?.duration;
        animation.frame_at(milliseconds, duration).filter(|&index| index < self.frames.len())
    }

    /// The file's keys that this crate gives no meaning to. They are kept when it is saved.
    pub fn extras(&self) -> &Properties {
        &self.extras
    }

    /// The extra keys, to change. A key that the format itself uses is not saved.
    pub fn extras_mut(&mut self) -> &mut Properties {
        &mut self.extras
    }
}

fn missing<'a>(kind: &str, name: &str, names: impl ExactSizeIterator<Item = &'a str>) -> Error {
    let count = names.len();
    let names: Vec<_> = names.take(8).collect();
    let which = if count > names.len() { ", starting with" } else { ":" };
    Error::new(format!("no {kind} {name:?}; the file has {count}{which} {names:?}"))
}

impl FromStr for Colliders {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_bytes(text.as_bytes())
    }
}
