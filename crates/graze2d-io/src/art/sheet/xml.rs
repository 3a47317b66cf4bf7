//! Reads Starling (Sparrow) XML atlases.

use std::collections::BTreeMap;
use std::path::Path;

use roxmltree::Node;

use super::{Entry, Pixels, open_image};
use crate::import::Import;
use crate::import::xml::{children, error, optional, or_default, required};
use crate::{Art, Error, Result};

pub(in crate::art) fn read(path: &Path, atlas: Node, import: &mut Import) -> Result<Art> {
    let mut entries = Vec::new();
    for node in children(atlas, "SubTexture") {
        let pair = |x, y| Ok::<[Pixels; 2], Error>([required(node, x)?, required(node, y)?]);
        let untrimmed: [Pixels; 2] =
            [or_default(node, "frameWidth")?, or_default(node, "frameHeight")?];
        let pivot: [Option<f64>; 2] = [optional(node, "pivotX")?, optional(node, "pivotY")?];
        entries.push(Entry {
            name: required(node, "name")?,
            corner: pair("x", "y")?.map(|at| at.0),
            stored: pair("width", "height")?.map(|side| side.0),
            turns: or_default::<bool>(node, "rotated")?.into(),
            trim: [-or_default::<f64>(node, "frameX")?, -or_default::<f64>(node, "frameY")?],
            untrimmed: Some(untrimmed.map(|side| side.0)).filter(|size| !size.contains(&0)),
            pivot: (pivot != [None, None]).then(|| pivot.map(|value| value.unwrap_or(0.0) as f32)),
        });
    }
    share_pivots(entries.iter_mut());
    share_pivots(entries.iter_mut().rev());
    if entries.is_empty() {
        return Err(error(atlas, "it has no <SubTexture>; export it as Sparrow/Starling XML"));
    }

    let declared = optional(atlas, "width")?.zip(optional(atlas, "height")?).map(Into::into);
    let sheet = open_image(path, atlas.attribute("imagePath"), declared, import)?;
    let entries = entries.into_iter().enumerate();
    let sprites = entries.map(|(index, entry)| entry.into_sprite(path, &sheet, index, import));
    Ok(Art { sprites: sprites.collect::<Result<_>>()?, ..Art::default() })
}

/// Adobe Animate writes the pivot on only one of a symbol's numbered frames, and Starling gives it
/// to the others.
fn share_pivots<'a>(entries: impl Iterator<Item = &'a mut Entry>) {
    let mut pivots = BTreeMap::new();
    for Entry { name, pivot, .. } in entries {
        let symbol = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if !symbol.is_empty() && symbol.len() < name.len() {
            *pivot = pivot.or(pivots.get(symbol).copied());
            pivots.extend(pivot.map(|pivot| (symbol.to_owned(), pivot)));
        }
    }
}
