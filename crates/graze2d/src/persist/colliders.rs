//! The stored form of each kind of collider.

use crate::collider::{Collider, ColliderRef, Terrain, TileMap};
use crate::shape::Shape;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StoredCollider<E> {
    /// An index into the world's shapes.
    Shape(usize),
    Tiles(TileMap),
    /// A collider, and what its body has that the first version could not hold.
    Extended(E),
    Terrain(Terrain),
}

/// The shapes of a world's bodies, each shared one once.
#[derive(Default)]
pub struct ShapeTable {
    pub shapes: Vec<Shape>,
    /// The index of each shape, by its identity.
    indices: BTreeMap<usize, usize>,
}

impl<E> StoredCollider<E> {
    pub fn new(collider: ColliderRef<'_>, ShapeTable { shapes, indices }: &mut ShapeTable) -> Self {
        match collider {
            ColliderRef::Shape(shape) => {
                Self::Shape(*indices.entry(shape.identity()).or_insert_with(|| {
                    shapes.push(shape.clone());
                    shapes.len() - 1
                }))
            }
            ColliderRef::Tiles(map) => Self::Tiles(map.clone()),
            ColliderRef::Terrain(terrain) => Self::Terrain(terrain.clone()),
        }
    }

    /// `None` if it names a shape that is not among `shapes`.
    pub fn restore(
        self,
        shapes: &[Shape],
        unwrap: impl FnOnce(E) -> Option<Collider>,
    ) -> Option<Collider> {
        match self {
            Self::Shape(index) => shapes.get(index).cloned().map(Collider::Shape),
            Self::Tiles(map) => Some(Collider::Tiles(map)),
            Self::Terrain(terrain) => Some(Collider::Terrain(terrain)),
            Self::Extended(wrapped) => unwrap(wrapped),
        }
    }
}
