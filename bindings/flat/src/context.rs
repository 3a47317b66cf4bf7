//! [`Context`], and the buffers that spare a running game every allocation.

use bytemuck::Pod;
use graze2d::{Shape, World};

use crate::filter::Jury;
use crate::handles::Table;
use crate::names::Names;

/// All that a binding's objects stand for.
pub struct Context {
    pub(crate) shapes: Table<Shape>,
    pub(crate) worlds: Table<World<u64>>,
    pub(crate) names: Names,
    pub(crate) jury: Jury,
    pub(crate) scratch: Scratch,
    /// One for each list of the call that has the most.
    pub(crate) lists: [List; 3],
}

impl Default for Context {
    fn default() -> Self {
        Self {
            shapes: Table::new("shape"),
            worlds: Table::new("world"),
            names: Names::default(),
            jury: Jury::default(),
            scratch: Scratch::default(),
            lists: Default::default(),
        }
    }
}

/// Arguments and results in the library's own types.
#[derive(Default)]
pub(crate) struct Scratch {
    pub ids: Vec<graze2d::BodyId>,
    pub poses: Vec<graze2d::Pose>,
    pub overlaps: Vec<graze2d::BodyOverlap>,
    pub hits: Vec<graze2d::Hit>,
    pub first_hits: Vec<Option<graze2d::Hit>>,
    pub near: Vec<graze2d::Near>,
    pub contacts: Vec<graze2d::BodyContact>,
    pub parts: Vec<graze2d::Overlap>,
    pub pairs: Vec<graze2d::Pair>,
    pub part_pairs: Vec<graze2d::PartPair>,
    pub bullet_hits: graze2d::BulletHits,
    pub events: graze2d::Events<u64>,
    pub slid: graze2d::Slid,
}

/// Room for records of any one kind.
#[derive(Default)]
pub(crate) struct List(Vec<u32>);

impl List {
    /// Replaces the records.
    pub fn fill<R: Pod>(&mut self, records: impl IntoIterator<Item = R>) -> &[R] {
        self.clear();
        records.into_iter().for_each(|record| self.push(record));
        self.records()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn push<R: Pod>(&mut self, record: R) {
        self.0.extend_from_slice(bytemuck::cast_slice(&[record]));
    }

    pub fn records<R: Pod>(&self) -> &[R] {
        bytemuck::cast_slice(&self.0)
    }
}
