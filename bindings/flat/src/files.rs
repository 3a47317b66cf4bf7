//! Collider files. They need no [`Context`](crate::Context), so a binding can ship them apart.

use graze2d_io::Colliders;
use serde_json::json;

use crate::handles::Table;
use crate::parts::parts_of;
use crate::{Error, Handle, Part, Result};

/// The files that have been read.
pub struct Files(Table<Colliders>);

impl Default for Files {
    fn default() -> Self {
        Self(Table::new("collider file"))
    }
}

impl Files {
    pub fn read(&mut self, bytes: &[u8]) -> Result<Handle> {
        Ok(self.0.add(Colliders::from_bytes(bytes)?))
    }

    pub fn release(&mut self, file: Handle) -> Result<()> {
        self.0.release(file);
        Ok(())
    }

    /// Each frame's parts, and all else that the file says of its frames and animations as JSON,
    /// with the defaults filled in.
    pub fn contents(&self, file: Handle) -> Result<(Vec<Vec<Part<'_>>>, String)> {
        let file = self.0.get(file)?;
        let frames = file.frames().iter().map(|frame| {
            json!({
                "name": frame.name(),
                "size": frame.size(),
                "pivot": frame.pivot(),
                "duration": frame.duration(),
                "class": frame.class(),
                "properties": frame.properties(),
                "place": frame.place(),
            })
        });
        let animations = file.animations().iter().map(|animation| {
            json!({
                "name": animation.name(),
                "frames": animation.frames(),
                "direction": animation.direction(),
                "repeat": animation.repeat(),
                "durations": animation.durations(),
            })
        });
        let rest =
            json!({"frames": Vec::from_iter(frames), "animations": Vec::from_iter(animations)});
        let parts = file.frames().iter().map(|frame| parts_of(frame.shape()));
        Ok((parts.collect::<Result<_>>()?, rest.to_string()))
    }

    /// The index of the frame of this name.
    pub fn frame(&self, file: Handle, name: &str) -> Result<Option<u32>> {
        let file = self.0.get(file)?;
        file.frame(name)?;
        Ok(file.frame_index(name).map(|index| index as u32))
    }

    /// The index of the frame that an animation shows; `None` if it has no frames.
    pub fn frame_at(
        &self,
        file: Handle,
        animation: &str,
        milliseconds: f64,
    ) -> Result<Option<u32>> {
        if !(0.0..f64::INFINITY).contains(&milliseconds) {
            return Err(Error(format!(
                "the time must be finite and not negative, not {milliseconds}"
            )));
        }
        let file = self.0.get(file)?;
        Ok(file
            .frame_index_at(file.animation(animation)?, milliseconds as u64)
            .map(|index| index as u32))
    }
}
