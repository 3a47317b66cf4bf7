//! Reads LDtk projects, following its JSON schema 1.5.3 and the files that older versions wrote.
//!
//! `model` is the JSON, `project` finds and places the levels, `roles` says what is solid, and
//! `pieces` makes the colliders.

pub(crate) mod model;
pub(crate) mod pieces;
pub(crate) mod project;
mod roles;

use std::path::Path;

use self::pieces::PieceBuilder;
use self::project::Project;
use crate::import::Import;
use crate::level::figures::round;
use crate::{Level, Result};

pub(crate) fn level(path: &Path, text: &str, import: &mut Import) -> Result<Level> {
    let project = Project::load(path, text, true, import)?;
    let mut builder = PieceBuilder::new(&project, import)?;
    let mut level = Level::default();
    let (mut min, mut max) = ([f64::MAX; 2], [f64::MIN; 2]);
    for room in &project.rooms {
        // LDtk lists the top layer first.
        for layer in room.layers.iter().rev() {
            level.pieces.extend(builder.layer(room, layer, room.origin, import)?);
        }
        min = [0, 1].map(|axis| min[axis].min(room.origin[axis]));
        max = [0, 1].map(|axis| max[axis].max(room.origin[axis] + f64::from(room.size[axis])));
    }
    if let Some(first) = project.rooms.first() {
        (level.origin, level.size) = (round(min), round([max[0] - min[0], max[1] - min[1]]));
        level.label.clone_from(&first.label);
    }
    Ok(level)
}
