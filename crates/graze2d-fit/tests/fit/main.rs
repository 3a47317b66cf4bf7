//! Tests of fitting, through the public API.

mod art;
mod exact;
mod extremes;
mod folder;
mod masks;
mod modes;
mod oracle;
mod pixels;
mod scores;
mod symmetry;
