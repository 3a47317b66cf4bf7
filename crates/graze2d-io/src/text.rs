//! Text as editors save it.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Result};

/// The encoding that the first bytes give away, and the length of its byte order mark.
/// JSON and XML start with an ASCII character, so a zero beside it means UTF-16.
fn sniff(start: &[u8]) -> Option<(&'static Encoding, usize)> {
    Encoding::for_bom(start).or(match start {
        [1..=127, 0, ..] => Some((UTF_16LE, 0)),
        [0, 1..=127, ..] => Some((UTF_16BE, 0)),
        _ => None,
    })
}

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, and failing those Windows-1252.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    decode_or(bytes, WINDOWS_1252)
}

pub(crate) fn decode_or<'a>(bytes: &'a [u8], legacy: &'static Encoding) -> Result<Cow<'a, str>> {
    if bytes.starts_with(b"\xFF\xFE\0\0") || bytes.starts_with(b"\0\0\xFE\xFF") {
        return Err(Error::new("the text is UTF-32; save it as UTF-8"));
    }
    match sniff(bytes) {
        Some((encoding, mark)) => encoding
            .decode_without_bom_handling_and_without_replacement(&bytes[mark..])
            .ok_or_else(|| Error::new(format!("the text is not valid {}", encoding.name()))),
        None => Ok(match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) => legacy.decode_without_bom_handling(bytes).0,
        }),
    }
}

/// Drops a stream's byte order mark and turns UTF-16 into UTF-8. Other bytes pass unchanged.
///
/// It waits for three bytes at most, so a program may write a line and wait for the answer.
pub fn text_reader(mut input: impl Read) -> io::Result<impl BufRead> {
    let mut start = Vec::new();
    input.by_ref().take(3).read_to_end(&mut start)?;
    let (encoding, mark) = sniff(&start).unwrap_or((UTF_8, 0));
    start.drain(..mark);
    let decoder = DecodeReaderBytesBuilder::new()
        .bom_sniffing(false)
        .encoding(Some(encoding).filter(|&encoding| encoding != UTF_8))
        .build(Cursor::new(start).chain(input));
    Ok(BufReader::new(decoder))
}
