//! Names from the art, made safe as the names of files and nodes.

use std::collections::BTreeMap;
use std::path::Path;

use graze2d_io::Colliders;

use crate::art::paths::is_picture;

/// Hands out names that differ, even on a disk that ignores letter case.
#[derive(Default)]
pub struct Names(BTreeMap<String, u32>);

impl Names {
    pub fn take(&mut self, name: &str) -> String {
        let mut own = name.to_owned();
        while self.0.contains_key(&own.to_lowercase()) {
            let uses = self.0.entry(name.to_lowercase()).or_default();
            *uses += 1;
            own = format!("{name}_{uses}");
        }
        self.0.insert(own.to_lowercase(), 1);
        own
    }
}

/// The stem of each frame's files, by its name. It is the same whichever frames are exported.
pub fn file_stems(colliders: &Colliders) -> BTreeMap<&str, String> {
    let mut frames =
        Vec::from_iter(colliders.frames().iter().map(|frame| (frame.name(), stem(frame.name()))));
    // A frame whose name will do as it is keeps it.
    frames.sort_by_key(|(name, stem)| name != stem);
    let mut names = Names::default();
    frames.into_iter().map(|(name, stem)| (name, names.take(&stem))).collect()
}

/// A name that every system takes for a file in the folder, and that Godot does not hide.
fn stem(name: &str) -> String {
    let bare = name
        .rsplit_once('.')
        .filter(|_| is_picture(Path::new(name)))
        .map_or(name, |(bare, _)| bare);
    let is_safe = |letter: char| letter.is_alphanumeric() || " -_()+,".contains(letter);
    let safe =
        String::from_iter(bare.chars().map(|letter| if is_safe(letter) { letter } else { '_' }));
    let safe = safe[..safe.floor_char_boundary(120)].trim();
    let device = safe.to_lowercase();
    let is_device = match device.trim_end_matches(|letter: char| letter.is_ascii_digit()) {
        "com" | "lpt" => device.len() == 4,
        _ => ["con", "prn", "aux", "nul", ""].contains(&device.as_str()),
    };
    if is_device { format!("{safe}_") } else { safe.into() }
}
