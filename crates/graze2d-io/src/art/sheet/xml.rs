//! Starling (Sparrow) XML.

use std::collections::BTreeMap;
use std::path::Path;

use roxmltree::Node;

use super::{Entry, open_image};
use crate::import::Import;
use crate::import::xml::{children, error, optional, or_default, required};
use crate::{Art, Result};

pub(in crate::art) fn read(path: &Path, atlas: Node, import: &mut Import) -> Result<Art> {
    let mut entries = Vec::new();
    let mut pivots = BTreeMap::new();
    for node in children(atlas, "SubTexture") {
        let untrimmed = [or_default(node, "frameWidth")?, or_default(node, "frameHeight")?];
        let mut entry = Entry {
            name: required(node, "name")?,
            corner: [required(node, "x")?, required(node, "y")?],
            stored: [required(node, "width")?, required(node, "height")?],
            rotated: or_default(node, "rotated")?,
            trim: [-or_default::<f64>(node, "frameX")?, -or_default::<f64>(node, "frameY")?],
            untrimmed: Some(untrimmed).filter(|size| !size.contains(&0)),
            pivot: None,
        };
        // Adobe Animate writes the pivot on only the first of a symbol's numbered frames.
        let symbol = entry.name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let pivot: [Option<f64>; 2] = [optional(node, "pivotX")?, optional(node, "pivotY")?];
        if pivot != [None, None] {
            entry.pivot = Some(pivot.map(|value| value.unwrap_or(0.0) as f32));
        }
        if entry.name.len() - symbol.len() >= 4 {
            entry.pivot = entry.pivot.or(pivots.get(symbol).copied().flatten());
            pivots.insert(symbol.to_owned(), entry.pivot);
        }
        entries.push(entry);
    }
    if entries.is_empty() {
        return Err(error(atlas, "it has no <SubTexture>; export it as Sparrow/Starling XML"));
    }

    let declared = optional(atlas, "width")?.zip(optional(atlas, "height")?).map(Into::into);
    let sheet = open_image(path, atlas.attribute("imagePath"), declared, import)?;
    let entries = entries.into_iter().enumerate();
    let sprites = entries.map(|(index, entry)| entry.into_sprite(path, &sheet, index, import));
    Ok(Art { sprites: sprites.collect::<Result<_>>()?, ..Art::default() })
}
