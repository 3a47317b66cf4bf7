//! The stored form of each kind of collider.

use crate::collider::{Collider, ColliderRef, TileMap};
use crate::shape::Shape;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StoredCollider {
    /// An index into the world's shapes.
    Shape(usize),
    Tiles(TileMap),
}

/// The shapes of a world's bodies, each shared one once.
#[derive(Default)]
pub struct ShapeTable {
    pub shapes: Vec<Shape>,
    /// The index of each shape, by its identity.
    indices: BTreeMap<usize, usize>,
}

impl StoredCollider {
    pub fn new(collider: ColliderRef<'_>, ShapeTable { shapes, indices }: &mut ShapeTable) -> Self {
        match collider {
            ColliderRef::Shape(shape) => {
                Self::Shape(*indices.entry(shape.identity()).or_insert_with(|| {
                    shapes.push(shape.clone());
                    shapes.len() - 1
                }))
            }
            ColliderRef::Tiles(map) => Self::Tiles(map.clone()),
        }
    }

    /// `None` if it names a shape that is not among `shapes`.
    pub fn restore(self, shapes: &[Shape]) -> Option<Collider> {
        match self {
            Self::Shape(index) => shapes.get(index).cloned().map(Collider::Shape),
            Self::Tiles(map) => Some(Collider::Tiles(map)),
        }
    }
}
