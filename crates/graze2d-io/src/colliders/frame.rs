//! One frame of a collider file.

use graze2d::Shape;

use super::Properties;

/// One picture's collider. Units are pixels, with y down.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub(crate) name: String,
    pub(crate) size: [u32; 2],
    pub(crate) pivot: [f32; 2],
    pub(crate) shape: Shape,
    pub(crate) duration: Option<u32>,
    pub(crate) class: Option<String>,
    pub(crate) properties: Properties,
    pub(crate) extras: Properties,
}

impl Frame {
    /// A frame of `size` pixels, whose shape is relative to `pivot`.
    pub fn new(
        name: impl Into<String>,
        size: [u32; 2],
        pivot: impl Into<[f32; 2]>,
        shape: Shape,
    ) -> Self {
        Self {
            name: name.into(),
            size,
            pivot: pivot.into(),
            shape,
            duration: None,
            class: None,
            properties: Properties::new(),
            extras: Properties::new(),
        }
    }

    /// Sets how long the frame shows, in milliseconds.
    #[must_use]
    pub fn with_duration(self, milliseconds: impl Into<Option<u32>>) -> Self {
        Self { duration: milliseconds.into(), ..self }
    }

    /// Sets the class. An empty one is none.
    #[must_use]
    pub fn with_class(self, class: &str) -> Self {
        Self { class: (!class.is_empty()).then(|| class.into()), ..self }
    }

    /// Sets the properties.
    #[must_use]
    pub fn with_properties(self, properties: Properties) -> Self {
        Self { properties, ..self }
    }

    /// The name, which no other frame of its file has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The width and height of the untrimmed, unrotated picture.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Where the shape's origin is, from the picture's top left corner.
    pub fn pivot(&self) -> [f32; 2] {
        self.pivot
    }

    /// The collider, relative to the pivot.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// How long the frame shows, in milliseconds.
    pub fn duration(&self) -> Option<u32> {
        self.duration
    }

    /// What kind of thing this is to the game, such as a Tiled tile's class.
    pub fn class(&self) -> Option<&str> {
        self.class.as_deref()
    }

    /// The game's own data.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    /// The frame's other keys, such as the `source` and `fit` that `graze fit` records.
    pub fn extras(&self) -> &Properties {
        &self.extras
    }

    /// The extra keys, to change. A key that the format itself uses is not saved.
    pub fn extras_mut(&mut self) -> &mut Properties {
        &mut self.extras
    }
}
