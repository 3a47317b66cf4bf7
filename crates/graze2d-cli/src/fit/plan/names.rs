//! Names that stay as the artist gave them until two would clash.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{self, Path};

/// A name for each (file, name in that file). Those that clash get their folder in front, or
/// their file if they share a folder.
pub fn tell_apart(items: &[(&Path, &str)]) -> Vec<String> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (index, (_, name)) in items.iter().enumerate() {
        groups.entry(name).or_default().push(index);
    }
    let mut names: Vec<String> = items.iter().map(|(_, name)| (*name).into()).collect();
    for group in groups.values().filter(|group| group.len() > 1) {
        let folders: Vec<_> = group.iter().map(|&index| folders(items[index].0)).collect();
        let distinct = |depth: usize| {
            folders.iter().map(|names| last(names, depth)).collect::<BTreeSet<_>>().len()
        };
        let all = distinct(usize::MAX);
        let depth = (0..).find(|&depth| distinct(depth) == all).unwrap_or(0);

        let mut in_folder = BTreeMap::<_, Vec<_>>::new();
        for (&index, folder) in group.iter().zip(&folders) {
            in_folder.entry(last(folder, depth)).or_default().push(index);
        }
        for (folder, neighbours) in in_folder {
            let stems: BTreeSet<_> =
                neighbours.iter().map(|&index| items[index].0.file_stem()).collect();
            for &index in &neighbours {
                let (file, name) = items[index];
                let [stem, whole] = [file.file_stem(), file.file_name()]
                    .map(|part| part.unwrap_or_default().to_string_lossy());
                let own = match neighbours.len() {
                    1 => name.into(),
                    _ if stem == name => whole.into(),
                    count if count == stems.len() => format!("{stem}/{name}"),
                    _ => format!("{whole}/{name}"),
                };
                names[index] = [folder, &[own]].concat().join("/");
            }
        }
    }
    names
}

/// Takes `name` if it is free, else with its file's folder in front, else with a number after.
pub fn claim(name: &str, file: Option<&Path>, taken: &mut BTreeSet<String>) -> String {
    let in_folder = file.map(|file| [last(&folders(file), 1), &[name.into()]].concat().join("/"));
    let numbered = (2_u64..).map(|number| format!("{name} ({number})"));
    let mut choices = [name.into()].into_iter().chain(in_folder).chain(numbered);
    choices.find(|choice| taken.insert(choice.clone())).expect("the numbers never run out")
}

fn folders(file: &Path) -> Vec<String> {
    let file = path::absolute(file).unwrap_or_else(|_| file.into());
    let folder = file.parent().unwrap_or(&file);
    let folder = if folder.ends_with("..") {
        folder.canonicalize().unwrap_or_default()
    } else {
        folder.into()
    };
    let names = folder.components().filter(|part| matches!(part, path::Component::Normal(_)));
    names.map(|part| part.as_os_str().to_string_lossy().into()).collect()
}

fn last(names: &[String], count: usize) -> &[String] {
    &names[names.len().saturating_sub(count)..]
}
