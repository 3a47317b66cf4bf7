//! Reads a JSON sheet and resolves PixiJS's animations. A sheet that spills onto several files
//! (pages) lists all its animations in the first, so other pages may have to be read too.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::json::{Listed, read_page};
use crate::art::frame_names::split_number;
use crate::import::{Import, linked, xml};
use crate::{Animation, Art, Result};

pub(in crate::art) fn read(path: &Path, text: &str, import: &mut Import) -> Result<Art> {
    let (mut art, listed) = read_page(path, text, import)?;
    add_animations(path, &mut art, listed, import)?;
    Ok(art)
}

/// Adds the animations, and the sprites of each other page that they play a frame of.
fn add_animations(
    path: &Path,
    art: &mut Art,
    Listed { animations, other_pages }: Listed,
    import: &mut Import,
) -> Result<()> {
    let mut missing = BTreeSet::from_iter(animations.values().flatten().map(String::as_str));
    take_found(&mut missing, art);

    // A packer that does not link its pages numbers them.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let numbered = split_number(&name).filter(|_| other_pages.is_empty()).into_iter();
    let numbered = numbered.flat_map(|((before, after), own)| {
        (own..u32::MAX).map(move |number| format!("{before}{}{after}", number + 1))
    });
    for link in other_pages.iter().cloned().chain(numbered) {
        if missing.is_empty() {
            break;
        }
        let other = linked(path, &link);
        let Ok(bytes) = import.open(&other) else {
            if other_pages.is_empty() { break } else { continue }
        };
        import.spend(bytes.len(), 1)?;
        let page = xml::decode(&bytes).and_then(|text| read_page(&other, &text, import));
        match page {
            Ok((page, _)) if take_found(&mut missing, &page) => art.sprites.extend(page.sprites),
            Err(error) if !other_pages.is_empty() => return Err(error.in_file(&other)),
            _ => {}
        }
    }

    let indices = art.sprites.iter().enumerate().map(|(index, sprite)| (sprite.name(), index));
    let indices = BTreeMap::from_iter(indices.rev());
    for (name, members) in &animations {
        if let Some(lost) = members.iter().find(|member| missing.contains(member.as_str())) {
            import
                .warn(format!("animation {name:?} has frames not in this sheet, such as {lost:?}"));
        }
        let frames = members.iter().filter_map(|member| indices.get(member.as_str()).copied());
        art.animations.push(Animation::new(name, frames));
    }
    Ok(())
}

/// Removes a page's frames from `missing`, and returns whether any of them was there.
fn take_found(missing: &mut BTreeSet<&str>, page: &Art) -> bool {
    page.sprites.iter().filter(|sprite| missing.remove(sprite.name())).count() > 0
}
