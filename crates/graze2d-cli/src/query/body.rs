//! Bodies: as they are written, and checked and ready to ask about.

use std::collections::HashMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use graze2d::{Motion, Part, Pose, Posed, Shape, Terrain, Vec2, limits};
use graze2d_io::{Colliders, JsonPart};
use serde::Deserialize;

use super::terrain::JsonTerrain;
use super::{Result, at_key};

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a body: an object with parts, or with a file and a frame"
)]
pub struct JsonBody {
    parts: Option<Vec<JsonPart>>,
    file: Option<PathBuf>,
    frame: Option<FrameKey>,
    terrain: Option<Box<JsonTerrain>>,
    at: Option<[f32; 2]>,
    angle: Option<f32>,
    scale: Option<f32>,
    flip: Option<bool>,
    #[serde(rename = "move")]
    displacement: Option<[f32; 2]>,
    turn: Option<f32>,
    one_way: Option<[f32; 2]>,
    layers: Option<u32>,
    mask: Option<u32>,
    sensor: Option<bool>,
    conveyor: Option<[f32; 2]>,
    character: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a frame's name, or its index from 0")]
enum FrameKey {
    Index(usize),
    Name(String),
}

pub struct Body {
    /// It has no parts if the body is a terrain.
    pub shape: Shape,
    pub terrain: Option<Terrain>,
    pub pose: Pose,
    pub motion: Motion,
    pub one_way: Option<[f32; 2]>,
    pub layers: u32,
    pub mask: u32,
    pub is_sensor: bool,
    pub conveyor: [f32; 2],
    pub is_character: bool,
}

impl JsonBody {
    /// Checks every number, also those that the op will not use. `key` is the body's place in the question.
    pub fn resolve(self, key: &str, files: &mut Files) -> Result<Body> {
        let terrain =
            self.terrain.map(|it| it.resolve(&format!("{key}.terrain"), files)).transpose()?;
        let shape = match (self.parts, self.file, self.frame) {
            (None, None, None) if terrain.is_some() => Shape::default(),
            _ if terrain.is_some() => {
                return Err(format!(
                    "{key}: a body with `terrain` has no `parts`, `file` or `frame`"
                ));
            }
            (Some(parts), None, None) => {
                Shape::new(parts.into_iter().map(Part::from)).map_err(at_key(key))?
            }
            (None, Some(file), frame) => files.shape(&file, frame).map_err(at_key(key))?,
            (None, None, _) => return Err(format!("{key}: a body needs `parts` or `file`")),
            (Some(_), ..) => {
                return Err(format!(
                    "{key}: a body has `parts`, or `file` and `frame`, but not both"
                ));
            }
        };
        let pose = Pose::new(self.at.unwrap_or_default())
            .with_angle(self.angle.unwrap_or(0.0))
            .with_scale(self.scale.unwrap_or(1.0))
            .with_flip(self.flip.unwrap_or(false));
        let (displacement, turn) =
            (self.displacement.unwrap_or_default(), self.turn.unwrap_or(0.0));
        if displacement.iter().any(|length| length.abs() > limits::COORDINATE) {
            return Err(format!(
                "{key}.move: {displacement:?} is past the limit of {}",
                limits::COORDINATE
            ));
        }
        if turn.abs() > limits::TURN {
            return Err(format!(
                "{key}.turn: {turn:?} is past the limit of 64π; angles are in radians"
            ));
        }
        let body = Body {
            shape,
            terrain,
            pose,
            motion: Motion::new(displacement).turning(turn),
            one_way: self.one_way,
            layers: self.layers.unwrap_or(u32::MAX),
            mask: self.mask.unwrap_or(u32::MAX),
            is_sensor: self.sensor.unwrap_or(false),
            conveyor: self.conveyor.unwrap_or_default(),
            is_character: self.character.unwrap_or(false),
        };
        body.posed().map(drop).map_err(at_key(key))?;
        Ok(body)
    }

    /// For a body that must be a shape.
    pub fn resolve_shape(self, key: &str, files: &mut Files) -> Result<Body> {
        if self.terrain.is_some() {
            return Err(format!(
                "{key}: a terrain can only be one of `bodies`, in pairs, ray, bullets and slide"
            ));
        }
        self.resolve(key, files)
    }

    /// For a question that is asked without a world.
    pub fn resolve_alone(self, key: &str, files: &mut Files) -> Result<Body> {
        let has_flags = self.sensor.or(self.character).is_some();
        if self.layers.or(self.mask).is_some() || has_flags || self.conveyor.is_some() {
            return Err(format!(
                "{key}: a body has `layers`, `mask`, `sensor`, `conveyor` and `character` only in \
                 pairs, ray, bullets and slide"
            ));
        }
        self.resolve_shape(key, files)
    }
}

impl Body {
    pub fn posed(&self) -> Result<Posed<'_>> {
        let posed = self.shape.at(self.pose);
        posed
            .and_then(|posed| self.one_way.map_or(Ok(posed), |direction| posed.one_way(direction)))
            .map_err(|error| error.to_string())
    }

    pub fn pose_at(&self, t: f32) -> Pose {
        self.moved(self.motion.displacement() * t)
            .with_angle(self.pose.angle() + self.motion.turn() * t)
    }

    pub fn moved(&self, by: Vec2) -> Pose {
        self.pose.with_position(self.pose.position() + by)
    }

    pub fn part_name(&self, part: usize) -> Option<&str> {
        self.shape.parts().get(part)?.name()
    }

    pub fn refuse_turn(&self, key: &str, query: &str) -> Result<()> {
        if self.motion.turn() == 0.0 {
            Ok(())
        } else {
            Err(format!("{key}.turn: {query} takes no turn"))
        }
    }
}

/// Collider files, each read again only when it has changed.
pub struct Files {
    /// The folder of the questions, for a file that is not in the working folder.
    beside: Option<PathBuf>,
    read: HashMap<PathBuf, (Stamp, Colliders)>,
}

type Stamp = (u64, Option<SystemTime>);

impl Files {
    pub fn new(beside: Option<&Path>) -> Self {
        Self { beside: beside.map(Path::to_owned), read: HashMap::new() }
    }

    fn shape(&mut self, file: &Path, frame: Option<FrameKey>) -> Result<Shape> {
        let colliders = self.open(file)?;
        let frames = colliders.frames();
        let found = match frame {
            Some(FrameKey::Name(name)) => crate::lookup::frame(colliders, &name),
            Some(FrameKey::Index(index)) => {
                frames.get(index).ok_or(format!("no frame {index}: it has {}", frames.len()))
            }
            None if frames.len() == 1 => Ok(&frames[0]),
            None => Err(format!("it has {} frames, so the body needs a `frame`", frames.len())),
        };
        found.map(|frame| frame.shape().clone()).map_err(at_key(file.display()))
    }

    /// The file that a question means by this name.
    pub fn locate(&self, file: &Path) -> PathBuf {
        let nearby = self.beside.as_ref().map(|folder| folder.join(file));
        nearby.filter(|nearby| !file.exists() && nearby.exists()).unwrap_or_else(|| file.into())
    }

    /// Reading a pipe or a terminal could wait for ever, or swallow the questions, so that is an error.
    pub fn metadata(path: &Path) -> Result<Metadata> {
        let metadata = path.metadata().map_err(at_key(path.display()))?;
        if !metadata.is_file() {
            return Err(format!("{}: not a regular file", path.display()));
        }
        Ok(metadata)
    }

    fn open(&mut self, file: &Path) -> Result<&Colliders> {
        let path = &self.locate(file);
        let metadata = Self::metadata(path)?;
        let stamp = (metadata.len(), metadata.modified().ok());
        if self.read.get(path).is_none_or(|(known, _)| *known != stamp) {
            self.read.insert(
                path.to_owned(),
                (stamp, Colliders::open(path).map_err(|error| error.to_string())?),
            );
        }
        Ok(&self.read[path].1)
    }
}
