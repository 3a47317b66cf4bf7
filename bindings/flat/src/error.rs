//! The one kind of error, which a binding turns into its language's own.

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a call was refused, in words.
#[derive(Debug, PartialEq)]
pub struct Error(pub String);

impl Error {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

impl<E: std::error::Error> From<E> for Error {
    #[cold]
    fn from(cause: E) -> Self {
        Self::new(cause)
    }
}

/// Checks that a list has one item for each of something.
pub(crate) fn check_count(found: usize, items: &str, expected: usize, each: &str) -> Result<()> {
    match found == expected {
        true => Ok(()),
        false => Err(Error(format!("there are {found} {items} for {expected} {each}"))),
    }
}
