//! What a layer's name says about whether it is solid.

use super::load::{Document, Layer};
use crate::import::Import;

const SOLID: [&str; 7] =
    ["collision", "collider", "collide", "collidable", "colliding", "solid", "impassable"];
const NOT: [&str; 4] = ["no", "non", "not", "without"];
/// These are as often scenery.
const PERHAPS_SOLID: [&str; 7] =
    ["wall", "obstacle", "platform", "barrier", "block", "blocked", "blocking"];

/// Whether a name such as `Collisions` or `collisionLayer` says that a layer is solid.
pub(super) fn is_named_solid(name: &str) -> bool {
    has_any(name, &SOLID) && !has_any(name, &NOT)
}

/// Names the tile layers that look meant to block, but do not.
pub(super) fn warn_of_bare_layers(document: &Document, import: &mut Import) {
    let is_bare = |layer: &Layer| {
        let mut cells = layer.blocks.iter().flat_map(|block| block.cells()).peekable();
        let says_something = |(_, gid)| {
            let tile = document.tile(gid).ok();
            let tile = tile.and_then(|tile| document.tilesets[tile.tileset].1.tile(tile.id));
            tile.is_some_and(|tile| tile.has_shapes())
        };
        layer.label.effects.collides.is_none()
            && cells.peek().is_some()
            && !cells.any(says_something)
    };
    let bare = Vec::from_iter(document.layers.iter().filter(|layer| is_bare(layer)));
    let has_shapes = |layer: &Layer| match layer.blocks.iter().any(|b| b.cells().next().is_some()) {
        true => !is_bare(layer) && layer.label.effects.collides != Some(false),
        false => layer.objects.iter().any(|object| !object.point && object.text.is_none()),
    };
    let is_all_bare = !document.layers.iter().any(has_shapes);
    let suspects = bare.iter().filter(|layer| is_all_bare || has_any(&layer.path, &PERHAPS_SOLID));
    let suspects = Vec::from_iter(suspects.map(|layer| format!("{:?}", layer.path)));
    if !suspects.is_empty() {
        import.warn(format!(
            "no collision shapes were found in {}; draw them on the tiles in Tiled, or make a layer \
             solid with the property `collides`, `--solid LAYER` or `with_solid_layers`",
            suspects.join(", ")
        ));
    }
}

/// Whether a name has one of these words, or its plural, in any letter case.
fn has_any(name: &str, words: &[&str]) -> bool {
    let (mut spaced, mut follows_small) = (String::new(), false);
    for letter in name.chars() {
        if follows_small && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter.to_ascii_lowercase());
        follows_small = letter.is_lowercase();
    }
    let mut own = spaced.split(|letter: char| !letter.is_alphabetic());
    own.any(|word| words.contains(&word.strip_suffix('s').unwrap_or(word)))
}
