//! Reads Tiled's maps and tilesets, following its "TMX Map Format" and "JSON Map Format" pages.
//!
//! `parse` turns either syntax into the `model`, `load` follows its links, `layout` and `shapes`
//! place what was drawn, and `pieces` makes a level of it.

mod cells;
pub(crate) mod layout;
pub(crate) mod load;
pub(crate) mod model;
mod parse;
pub(crate) mod pieces;
mod project;
mod properties;
pub(crate) mod shapes;
