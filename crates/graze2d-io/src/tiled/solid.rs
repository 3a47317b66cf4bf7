//! What a layer's name says about whether it is solid.

const SOLID: [&str; 7] =
    ["collision", "collider", "collide", "collidable", "colliding", "solid", "impassable"];
const NOT: [&str; 4] = ["no", "non", "not", "without"];
/// Words that are as often used for scenery, and so only lead to a warning.
const PERHAPS_SOLID: [&str; 7] =
    ["wall", "obstacle", "platform", "barrier", "block", "blocked", "blocking"];

/// Whether a name such as `Collisions` or `collisionLayer` says that a layer is solid.
pub(super) fn is_named_solid(name: &str) -> bool {
    has_any(name, &SOLID) && !has_any(name, &NOT)
}

/// Whether a name such as `Walls` suggests that a layer was meant to be solid.
pub(super) fn is_perhaps_solid(name: &str) -> bool {
    has_any(name, &PERHAPS_SOLID)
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
