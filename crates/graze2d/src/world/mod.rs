mod id;

pub use id::BodyId;
