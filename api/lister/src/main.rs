//! Prints the public items in a rustdoc JSON file, one a line.

use std::collections::HashSet;
use std::error::Error;

use regex_lite::{Captures, Regex};

/// Traits that the compiler implements by itself, and that are no part of the promise. `Send` and
/// `Sync` are.
const INCIDENTAL: [&str; 6] =
    ["Freeze", "StructuralPartialEq", "Unpin", "UnsafeUnpin", "UnwindSafe", "RefUnwindSafe"];

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args().nth(1).ok_or("usage: lister RUSTDOC.json")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let modules: HashSet<String> = api
        .items()
        .filter_map(|item| Some(item.to_string().strip_prefix("pub mod ")?.into()))
        .collect();
    // Rustdoc names another crate's type by the module that defines it, which may be private. The
    // project's crates export those types from their roots.
    let path = Regex::new(r"\b((\w*graze2d\w*)(?:::[a-z_0-9]+)+)::([A-Z]\w*)")?;
    let public_path = |found: &Captures| match modules.contains(&found[1]) {
        true => found[0].to_owned(),
        false => format!("{}::{}", &found[2], &found[3]),
    };
    let (mut trait_impls, mut printed) = (HashSet::new(), HashSet::new());
    for item in api.items() {
        let line = path.replace_all(&item.to_string(), public_path).into_owned();
        if line.starts_with("impl") && line.contains(" for ") {
            trait_impls.insert(item.id());
        }
        let incidental = INCIDENTAL.iter().any(|name| line.contains(&format!("::{name} for ")));
        // A trait's methods follow from the trait.
        let implied = item.parent_id().is_some_and(|parent| trait_impls.contains(&parent))
            && !line.starts_with("pub type");
        // To gain a trait breaks nobody.
        let lacking = line.starts_with("impl") && line.contains(" !core::");
        // Bevy's derive writes this with the private fields as its bounds, which then do not hold.
        let unmet = line.contains("::ReadOnlySystemParam for ");
        if !(incidental || implied || lacking || unmet) && printed.insert(line.clone()) {
            println!("{line}");
        }
    }
    Ok(())
}
