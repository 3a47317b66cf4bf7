//! What `fit` and `show` share: finding art, and the record that ties a frame to it.

pub mod digest;
pub mod flags;
pub mod library;
pub mod paths;
pub mod reading;
pub mod record;
