//! Reads the field types of the Aseprite format, under the names that its specification gives them.
//! Reading past the end is an error, never a panic.

use crate::{Error, Result};

/// A cursor over the format's little-endian fields.
pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| Error::new("the data ends early"))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N).map(|bytes| bytes.as_chunks().0[0])
    }

    pub fn byte(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn word(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn short(&mut self) -> Result<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn dword(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn long(&mut self) -> Result<i32> {
        self.array().map(i32::from_le_bytes)
    }

    pub fn size(&mut self) -> Result<[u32; 2]> {
        Ok([self.word()?.into(), self.word()?.into()])
    }

    pub fn string(&mut self) -> Result<String> {
        let length = self.word()?;
        Ok(String::from_utf8_lossy(self.take(length.into())?).into())
    }

    /// A frame or a chunk, which starts with a length that counts its own four bytes.
    pub fn block(&mut self) -> Result<Self> {
        let length = self.dword()?.checked_sub(4).ok_or_else(|| Error::new("a length is wrong"))?;
        self.take(length as usize).map(Self)
    }
}
