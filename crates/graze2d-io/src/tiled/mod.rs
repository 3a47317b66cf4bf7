//! Reads Tiled's maps and tilesets, following its "TMX Map Format" and "JSON Map Format" pages.
//!
//! `parse` turns either syntax into the `model`, `load` follows its links, `layout` and `shapes`
//! place what was drawn, and `level` hands it to a world.

mod cells;
mod effects;
mod label;
pub(crate) mod layout;
mod level;
pub(crate) mod load;
pub(crate) mod model;
mod parse;
mod piece;
mod project;
mod repair;
pub(crate) mod shapes;
mod solid;

pub use label::Label;
pub use level::Level;
pub use piece::Piece;
