//! The stored form of a terrain: the runs of solid along each row and each column of its lattice.
//!
//! It says nothing of tiles or of tracing. Reading fills an empty terrain with those runs, as with
//! any brush, so damaged data is an error or another sound terrain.

use super::values::Version;
use crate::collider::Terrain;
use alloc::vec::Vec;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
struct StoredTerrain {
    version: Version<1>,
    size: [u32; 2],
    cell_size: f32,
    /// The lines along one border, through the middles of the pixels, and along the other border.
    /// Each has the starts and ends of its runs, in 256ths of a pixel from the first border.
    rows: Vec<Vec<u32>>,
    columns: Vec<Vec<u32>>,
}

impl Serialize for Terrain {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (size, cell_size, [rows, columns]) = (self.size(), self.cell_size(), self.runs());
        StoredTerrain { version: Version(1), size, cell_size, rows, columns }.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Terrain {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let StoredTerrain { size, cell_size, rows, columns, .. } =
            StoredTerrain::deserialize(from)?;
        Self::new(size, cell_size)
            .and_then(|empty| empty.with_runs(&[rows, columns]))
            .map_err(D::Error::custom)
    }
}
