//! Each module of the library uses only those above it in the table of `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn no_module_uses_one_below_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("../../docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Module |")).skip(2);
    let order = Vec::from_iter(table.map_while(|row| row.split('`').nth(1)));

    let mut listed = 0;
    for (index, module) in order.iter().enumerate() {
        for file in rust_files(&root.join("src").join(module)) {
            listed += 1;
            let text = fs::read_to_string(&file).unwrap();
            if file.ends_with("pair_cache_tests.rs") {
                continue;
            }
            let lines = text.lines().take_while(|&line| line != "mod tests {");
            for line in lines.filter(|line| !line.trim_start().starts_with("//")) {
                for path in line.split("crate::").skip(1) {
                    let names = match path.strip_prefix('{') {
                        Some(list) => list.split(", ").collect(),
                        None => vec![path],
                    };
                    for name in names {
                        let used = name.split(|c: char| !c.is_alphanumeric() && c != '_').next();
                        assert!(order[..=index].contains(&used.unwrap()), "{file:?}: {line}");
                    }
                }
            }
        }
    }
    assert_eq!(listed + 1, rust_files(&root.join("src")).len(), "a module is not in the table");
}
