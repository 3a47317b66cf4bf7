//! Prints the public items in a rustdoc JSON file, one a line.

use std::collections::HashSet;
use std::error::Error;

/// Traits that the compiler implements by itself, and that are no part of the promise. `Send` and
/// `Sync` are.
const INCIDENTAL: [&str; 6] =
    ["Freeze", "StructuralPartialEq", "Unpin", "UnsafeUnpin", "UnwindSafe", "RefUnwindSafe"];

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args().nth(1).ok_or("usage: lister RUSTDOC.json")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let (mut trait_impls, mut printed) = (HashSet::new(), HashSet::new());
    for item in api.items() {
        let line = item.to_string();
        if line.starts_with("impl") && line.contains(" for ") {
            trait_impls.insert(item.id());
        }
        let incidental = INCIDENTAL.iter().any(|name| line.contains(&format!("::{name} for ")));
        // A trait's methods follow from the trait.
        let implied = item.parent_id().is_some_and(|parent| trait_impls.contains(&parent))
            && !line.starts_with("pub type");
        // To gain a trait breaks nobody.
        let lacking = line.starts_with("impl") && line.contains(" !core::");
        if !(incidental || implied || lacking) && printed.insert(line.clone()) {
            println!("{line}");
        }
    }
    Ok(())
}
