//! Plumbing that knows nothing of geometry.

pub mod buffers;
pub mod id_set;
pub mod short_list;
pub mod threads;
