//! One body of a level, with the labels by which a game tells what was hit.

use std::sync::Arc;

use graze2d::{Body, Shape, TileMap};

use super::{Label, figures};
use crate::{Error, Result};

/// What becomes one body of a [`Level`](super::Level): an object, or a layer of tiles.
#[derive(Clone, Debug)]
pub struct Piece {
    pub(crate) layer: Arc<Label>,
    pub(crate) level: Option<Arc<Label>>,
    pub(crate) id: Option<u32>,
    pub(crate) position: [f32; 2],
    pub(crate) collider: Collider,
}

#[derive(Clone, Debug)]
pub(crate) enum Collider {
    One(Arc<Prototype>),
    /// A tile map, with a prototype for each of its shapes.
    Tiles(TileMap, Vec<Arc<Prototype>>),
}

/// The shape and labels of an object, or of a tile with one set of flips. Cells share it.
#[derive(Debug)]
pub(crate) struct Prototype {
    pub shape: Shape,
    pub label: Label,
    pub parts: Vec<Option<Label>>,
}

impl Piece {
    pub(crate) fn new(layer: &Arc<Label>, at: [f64; 2], collider: Collider) -> Result<Self> {
        let position = figures::round(at);
        if !position.iter().all(|value| value.abs() <= graze2d::limits::COORDINATE) {
            return Err(Error::new(format!(
                "the position {position:?} is too far from the origin"
            )));
        }
        Ok(Self { layer: layer.clone(), level: None, id: None, position, collider })
    }

    /// The body, in its place, carrying `data`.
    pub fn body<T>(&self, data: T) -> Body<T> {
        let body = match &self.collider {
            Collider::One(prototype) => Body::new(&prototype.shape, data),
            Collider::Tiles(map, _) => Body::tiles(map.clone(), data),
        };
        body.at(self.position)
    }

    /// The label of the object, or of the tile in a cell: give it a hit's `cell`.
    ///
    /// An object has what its template or tile gives it too. `None` for an empty cell.
    pub fn label(&self, cell: Option<[u32; 2]>) -> Option<&Label> {
        self.prototype(cell).map(|prototype| &prototype.label)
    }

    /// The label of the shape that was drawn for one part: give it a hit's `cell` and `part`.
    pub fn part_label(&self, cell: Option<[u32; 2]>, part: usize) -> Option<&Label> {
        self.prototype(cell)?.parts.get(part)?.as_ref()
    }

    /// The label of its layer, with what that inherits from its groups.
    pub fn layer(&self) -> &Label {
        &self.layer
    }

    /// The name and fields of its LDtk level. `None` in a Tiled map.
    pub fn level(&self) -> Option<&Label> {
        self.level.as_deref()
    }

    /// A Tiled object's id, by which properties refer to it. `None` for anything else.
    pub fn id(&self) -> Option<u32> {
        self.id
    }

    /// The object's position, or the top left corner of the first cell, in pixels.
    pub fn position(&self) -> [f32; 2] {
        self.position
    }

    /// The shape, relative to the position and already rotated, unless this is a tile map.
    pub fn shape(&self) -> Option<&Shape> {
        if let Collider::One(prototype) = &self.collider { Some(&prototype.shape) } else { None }
    }

    /// The tile map, if this is one.
    pub fn tiles(&self) -> Option<&TileMap> {
        if let Collider::Tiles(map, _) = &self.collider { Some(map) } else { None }
    }

    fn prototype(&self, cell: Option<[u32; 2]>) -> Option<&Prototype> {
        match &self.collider {
            Collider::One(prototype) => Some(prototype),
            Collider::Tiles(map, prototypes) => Some(prototypes.get(map.get(cell?)?.index())?),
        }
    }
}
