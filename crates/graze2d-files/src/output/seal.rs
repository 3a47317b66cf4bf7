//! A digest of a file, kept in the file, which tells our own unedited output from anything else.
//!
//! The digest is a CRC-32 of all the other bytes. It guards against slips, not against forgery.

use std::borrow::Cow;

/// Where a format has room for the digest: in each, just before a fixed ending.
#[derive(Clone, Copy)]
pub(super) enum Seal {
    /// In a text chunk, which also names the kind of picture.
    Png(&'static str),
    /// In a comment.
    Svg,
    /// In the object's last key.
    Json,
    /// In the key where PhysicsEditor names itself, with the format that was exported.
    JsonExport(&'static str),
    /// In a comment.
    Tileset,
    /// In hidden metadata of the last node.
    Scene,
}

impl Seal {
    pub(super) fn apply(self, bytes: &[u8]) -> Vec<u8> {
        debug_assert!(bytes.ends_with(self.ending()));
        let (body, ending) = bytes.split_at(bytes.len().saturating_sub(self.ending().len()));
        [body, &self.mark(crc32fast::hash(bytes)), ending].concat()
    }

    pub(super) fn is_intact(self, file: &[u8]) -> bool {
        // Git may have changed the line endings of text, which is no edit.
        let file: Cow<[u8]> = match self {
            Self::Png(_) => file.into(),
            _ => file.iter().copied().filter(|&byte| byte != b'\r').collect(),
        };
        let body = file.len().checked_sub(self.mark(0).len() + self.ending().len());
        body.is_some_and(|body| self.apply(&[&file[..body], self.ending()].concat()) == *file)
    }

    fn ending(self) -> &'static [u8] {
        match self {
            Self::Png(_) => b"\0\0\0\0IEND\xAE\x42\x60\x82",
            Self::Svg => b"</svg>\n",
            Self::Json | Self::JsonExport(_) => b"\n}\n",
            Self::Tileset => b"</tileset>\n",
            Self::Scene => b"\n",
        }
    }

    /// The bytes that hold the digest in the file. Their length is the same for every digest.
    fn mark(self, digest: u32) -> Vec<u8> {
        match self {
            Self::Png(kind) => png_chunk("tEXt", &format!("graze2d\0{kind} {digest:08x}")),
            Self::Svg => format!("<!-- graze2d {digest:08x} -->\n").into(),
            Self::Json => format!(",\n  \"digest\": \"{digest:08x}\"").into(),
            Self::JsonExport(format) => {
                format!(",\n  \"generator_info\": \"graze2d {format} export {digest:08x}\"").into()
            }
            Self::Tileset => format!(" <!-- graze2d tiled export {digest:08x} -->\n").into(),
            Self::Scene => format!("\nmetadata/_graze2d = \"{digest:08x}\"").into(),
        }
    }
}

/// A PNG chunk: the length of the data, the type, the data, and a CRC-32 of the type and the data.
fn png_chunk(kind: &str, data: &str) -> Vec<u8> {
    let content = [kind, data].concat().into_bytes();
    let [length, crc] = [data.len() as u32, crc32fast::hash(&content)].map(u32::to_be_bytes);
    [&length[..], &content, &crc].concat()
}
