//! Tests of fitting, through the public API.

mod art;
mod aim;
mod douglas_peucker;
mod exact;
mod reach;
mod extremes;
mod folder;
mod masks;
mod modes;
mod oracle;
mod pixels;
mod scores;
mod symmetry;
