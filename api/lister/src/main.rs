//! Prints the public items in a rustdoc JSON file, one a line.

use std::error::Error;

/// Traits that the compiler implements by itself, and that are no part of the promise. `Send` and
/// `Sync` are.
const INCIDENTAL: [&str; 5] = ["Freeze", "Unpin", "UnsafeUnpin", "UnwindSafe", "RefUnwindSafe"];

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args().nth(1).ok_or("usage: lister RUSTDOC.json")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    for line in api.items().map(ToString::to_string) {
        let incidental = INCIDENTAL.iter().any(|name| line.contains(&format!("::{name} for ")));
        // To gain a trait breaks nobody.
        let lacking = line.starts_with("impl") && line.contains(" !core::");
        if !incidental && !lacking {
            println!("{line}");
        }
    }
    Ok(())
}
