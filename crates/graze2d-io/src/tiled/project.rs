//! Finds and reads a Tiled project, for the default properties of its classes. A map saves only the
//! properties that differ from those defaults.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::properties::properties;
use crate::Label;
use crate::import::{self, Import, linked, xml};
use crate::level::effects::Effects;
use crate::{Error, Result, Value, json};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    folders: Vec<String>,
    property_types: Vec<Type>,
}

/// A class, or an enum, which has no members.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Type {
    name: String,
    use_as: Vec<String>,
    members: Value,
}

/// The project of one map or tileset, which is read when a class is first met.
#[derive(Default)]
pub(super) struct Project {
    file: PathBuf,
    /// Each class's defaults, by what the class may be used as and its name. `None` until the
    /// project is read.
    classes: Option<BTreeMap<(String, String), Label>>,
}

impl Project {
    pub fn of(file: &Path) -> Self {
        Self { file: file.into(), classes: None }
    }

    /// Gives the label of an `object`, `tile`, `layer` or `map` the defaults of a class.
    pub fn apply_defaults(
        &mut self,
        label: &mut Label,
        kind: &str,
        class: &str,
        import: &mut Import,
    ) -> Result<()> {
        if class.is_empty() {
            return Ok(());
        }
        let classes = match &self.classes {
            Some(classes) => classes,
            None => self.classes.insert(classes(&self.file, import)?),
        };
        if let Some(defaults) = classes.get(&(kind.into(), class.into())) {
            import.spend(1, defaults.memory_size())?;
            label.inherit(defaults);
        }
        Ok(())
    }
}

fn classes(file: &Path, import: &mut Import) -> Result<BTreeMap<(String, String), Label>> {
    let project = match &import.options.project {
        Some(path) => Some(open(path, import)?),
        None if import.is_on_disk => find(file, import)?,
        None => None,
    };
    let mut classes = BTreeMap::new();
    for Type { name, use_as, members } in project.unwrap_or_default().property_types {
        let place = || format!("the project's class {name:?}");
        let properties = properties(members).map_err(|cause| Error::new(cause).at(place()))?;
        let effects = Effects::read(&properties, place, import);
        let label = Label { properties, effects, ..Label::default() };
        import.spend(use_as.len(), label.memory_size())?;
        classes.extend(use_as.into_iter().map(|kind| ((kind, name.clone()), label.clone())));
    }
    Ok(classes)
}

/// The nearest project that lies beside a file, or above it and lists a folder that holds it.
fn find(file: &Path, import: &mut Import) -> Result<Option<File>> {
    let Ok(file) = file.canonicalize() else { return Ok(None) };
    for folder in file.ancestors().skip(1) {
        let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let is_project = |path: &PathBuf| {
            let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
            import::extension(path) == "tiled-project" && !is_hidden && path.is_file()
        };
        let mut paths = Vec::from_iter(entries.filter(is_project));
        paths.sort();
        let mut found = Vec::new();
        for path in paths {
            let project = open(&path, import)?;
            let holds = |link: &String| file.starts_with(linked(&path, link));
            if file.parent() == Some(folder) || project.folders.iter().any(holds) {
                found.push((path, project));
            }
        }
        if let [(first, _), _, ..] = &found[..] {
            let first = first.display();
            import
                .warn(format!("it is in several Tiled projects; its classes are those of {first}"));
        }
        if let Some((_, project)) = found.into_iter().next() {
            return Ok(Some(project));
        }
    }
    Ok(None)
}

fn open(path: &Path, import: &mut Import) -> Result<File> {
    let bytes = import.open(path)?;
    import.spend(bytes.len(), 4)?;
    xml::decode(&bytes).and_then(|text| json::parse(&text)).map_err(|error| error.in_file(path))
}
