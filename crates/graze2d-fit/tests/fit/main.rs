//! Tests of fitting, through the public API.

mod aim;
mod art;
mod douglas_peucker;
mod exact;
mod extremes;
mod folder;
mod masks;
mod modes;
mod oracle;
mod pixels;
mod reach;
mod scores;
mod symmetry;
