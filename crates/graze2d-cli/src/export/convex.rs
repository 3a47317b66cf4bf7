//! A collider file whose polygons are convex pieces.

use std::path::Path;

use graze2d::Shape;
use graze2d_io::{Animation, Colliders, Frame, convex_pieces};

use super::{Export, in_frame};
use crate::art::paths::Home;
use crate::art::record::{Record, Source};

/// The keys by which `graze fit` and this command know their own output.
const RECORDS: [&str; 4] = ["origin", "seal", "stamp", "generator_info"];

pub fn write(export: &mut Export, out: Option<&Path>) -> Result<String, String> {
    let (old, new_home) = (export.colliders, Home::of(out));
    let moved = |path: &str| new_home.store(&export.home.locate(path));
    let mut new = Colliders::new();
    new.extras_mut().clone_from(old.extras());
    new.extras_mut().retain(|key, _| !RECORDS.contains(&key.as_str()));
    for old in &export.frames {
        let mut parts = Vec::new();
        for part in old.shape().parts() {
            let pieces = convex_pieces(part, export.options.max_vertices());
            parts.extend(pieces.map_err(|error| in_frame(old, error))?);
        }
        let shape = Shape::new(parts).map_err(|error| in_frame(old, error))?;
        let mut frame = Frame::new(old.name(), old.size(), old.pivot(), shape)
            .with_duration(old.duration())
            .with_class(old.class().unwrap_or_default())
            .with_properties(old.properties().clone());
        frame.extras_mut().clone_from(old.extras());
        frame.extras_mut().retain(|key, _| !RECORDS.contains(&key.as_str()));
        if let Ok(Some(source)) = Source::load(old.extras()) {
            Source { file: moved(&source.file), ..source }.save(frame.extras_mut());
        }
        let place = old.place().map(|mut place| {
            place.image = moved(&place.image);
            place
        });
        new.push_frame(frame.with_place(place)).map_err(|error| error.to_string())?;
    }
    for animation in old.animations() {
        let frames = animation.frames().iter().map(|&at| new.frame_index(old.frames()[at].name()));
        let Some(frames) = frames.collect::<Option<Vec<_>>>() else {
            let name = animation.name();
            export
                .losses
                .add_other(format!("animation {name:?} is left out, as some of its frames are"));
            continue;
        };
        let mut own = Animation::new(animation.name(), frames)
            .with_direction(animation.direction())
            .with_repeat(animation.repeat())
            .with_durations(animation.durations().iter().copied());
        own.extras_mut().clone_from(animation.extras());
        own.extras_mut().retain(|key, _| key != Source::KEY && !RECORDS.contains(&key.as_str()));
        new.push_animation(own).map_err(|error| error.to_string())?;
    }
    Ok(new.to_json())
}
