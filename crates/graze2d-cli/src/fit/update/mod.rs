//! A three-way merge of the art now, the file now, and the file's stamps of what was last
//! generated. Each field follows the art unless the user edited it. Where both changed it, the
//! user's stays and so does its stamp, so the file is stale until that is settled.

pub mod animations;
mod fields;
pub mod frames;
mod geometry;
mod parts;
mod script;
pub mod seal;
pub mod stamp;

pub use fields::Side;

/// One way in which a collider file lags its art.
pub struct Change {
    /// Such as `frame "ship"`.
    pub subject: String,
    pub cause: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// An update follows it without a word.
    Quiet,
    /// An update does this about it, and says so.
    Told(&'static str),
    /// An update cannot follow it without losing an edit.
    Conflict,
}

/// The changes of one frame or animation.
struct Log {
    subject: String,
    changes: Vec<Change>,
}

impl Log {
    fn new(noun: &str, name: &str) -> Self {
        Self { subject: format!("{noun} {name:?}"), changes: Vec::new() }
    }

    fn add(&mut self, cause: impl Into<String>, kind: Kind) {
        self.changes.push(Change { subject: self.subject.clone(), cause: cause.into(), kind });
    }

    /// Adds what a merge found of one field.
    fn field(&mut self, name: &str, verdict: fields::Verdict) {
        match verdict {
            fields::Verdict::Keep => {}
            fields::Verdict::Follow => self.add(format!("the art changed its {name}"), Kind::Quiet),
            fields::Verdict::Conflict => {
                self.add(format!("both the art and a hand edit changed its {name}"), Kind::Conflict)
            }
        }
    }
}
