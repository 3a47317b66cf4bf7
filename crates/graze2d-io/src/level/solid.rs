//! What the name of a layer, a value or a tag says about whether it is solid.

const SOLID: [&str; 7] =
    ["collision", "collider", "collide", "collidable", "colliding", "solid", "impassable"];
const NOT: [&str; 4] = ["no", "non", "not", "without"];
/// Words that are as often used for scenery, and so only lead to a warning.
const PERHAPS_SOLID: [&str; 7] =
    ["wall", "obstacle", "platform", "barrier", "block", "blocked", "blocking"];

const PASSABLE: [&str; 24] = [
    "air",
    "empty",
    "none",
    "void",
    "sky",
    "background",
    "bg",
    "decor",
    "decoration",
    "walkable",
    "passable",
    "ladder",
    "rope",
    "vine",
    "water",
    "lava",
    "acid",
    "spike",
    "hazard",
    "trap",
    "trigger",
    "spawn",
    "checkpoint",
    "coin",
];

/// Whether a name such as `Collisions` or `collisionLayer` says that a layer is solid.
pub(crate) fn is_named_solid(name: &str) -> bool {
    has_any(name, &SOLID) && !has_any(name, &NOT)
}

/// Whether a name such as `Walls` suggests that a layer was meant to be solid.
pub(crate) fn is_perhaps_solid(name: &str) -> bool {
    has_any(name, &PERHAPS_SOLID)
}

/// Whether a name such as `water` or `no_collision` says that characters pass through.
pub(crate) fn is_named_passable(name: &str) -> bool {
    has_any(name, &PASSABLE) || has_any(name, &NOT)
}

pub(crate) fn is_named_one_way(name: &str) -> bool {
    name.to_lowercase().replace(['_', '-', ' '], "").contains("oneway")
}

/// Whether a name such as `floor` is what characters walk over when seen from above.
pub(crate) fn is_named_floor(name: &str) -> bool {
    has_any(name, &["floor", "path", "road"])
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
