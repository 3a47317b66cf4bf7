//! From bytes to text, for every reader: UTF-8, or the encoding that the bytes state. Nothing is
//! guessed, since a wrong guess garbles names, and the next save makes that permanent.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Result};

/// Decodes UTF-8, or what a byte order mark states.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    decode(bytes, UTF_8)
}

/// A byte order mark outranks the declared encoding.
pub(crate) fn decode<'a>(bytes: &'a [u8], declared: &'static Encoding) -> Result<Cow<'a, str>> {
    let (text, encoding, is_malformed) = declared.decode(bytes);
    // JSON and XML allow no NUL. UTF-32, and UTF-16 with no mark, decode to text that is full of it.
    let Some(fault) = text.find(|letter| letter == '\0' || is_malformed && letter == '\u{fffd}')
    else {
        return Ok(text);
    };
    let error = Error::new(format!("the text is not valid {}; save it as UTF-8", encoding.name()));
    let line = 1 + text[..fault].matches('\n').count();
    Err(if text.contains('\n') { error.at(format!("line {line}")) } else { error })
}

/// Drops a stream's byte order mark, and turns UTF-16 that has one into UTF-8. Other bytes pass
/// unchanged, for [`decode_text`] to judge a line at a time.
///
/// It reads three bytes ahead at most, so a program may write a line and wait for the answer.
pub fn text_reader(input: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input))
}
