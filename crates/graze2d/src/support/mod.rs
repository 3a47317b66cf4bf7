//! Containers and threading that know nothing of geometry: reused vectors, a set of ids, a
//! fixed-size list, and the splitting of work among threads.

pub mod bit_set;
pub mod buffers;
pub mod id_set;
pub mod short_list;
pub mod threads;
