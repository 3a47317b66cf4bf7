//! From bytes to text, for every reader: UTF-8, or the encoding that the bytes state. Nothing is
//! guessed, since a wrong guess garbles names, and the next save makes that permanent.

use std::borrow::Cow;
use std::io;

use encoding_rs::{Encoding, UTF_8};

/// Decodes UTF-8, or what a byte order mark states.
pub fn decode_text(bytes: &[u8]) -> io::Result<Cow<'_, str>> {
    decode(bytes, UTF_8)
}

/// As [`decode_text`], but text with no byte order mark may name its encoding in an XML declaration.
pub fn decode_declared(bytes: &[u8]) -> io::Result<Cow<'_, str>> {
    decode(bytes, declared_encoding(bytes).unwrap_or(UTF_8))
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let rest = bytes.trim_ascii_start().strip_prefix(b"<?xml")?;
    let declaration = str::from_utf8(rest.split(|&byte| byte == b'>').next()?).ok()?;
    let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    // .NET declares UTF-16 in text that it saves as UTF-8. A declaration that could be read as
    // bytes is not in UTF-16, and `output_encoding` maps that to UTF-8.
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
}

/// A byte order mark outranks the declared encoding.
fn decode<'a>(bytes: &'a [u8], declared: &'static Encoding) -> io::Result<Cow<'a, str>> {
    let (text, encoding, is_malformed) = declared.decode(bytes);
    // JSON and XML allow no NUL. UTF-32, and UTF-16 with no mark, decode to text that is full of it.
    let Some(fault) = text.find(|letter| letter == '\0' || is_malformed && letter == '\u{fffd}')
    else {
        return Ok(text);
    };
    let cause = format!("the text is not valid {}; save it as UTF-8", encoding.name());
    let line = 1 + text[..fault].matches('\n').count();
    let message = if text.contains('\n') { format!("line {line}: {cause}") } else { cause };
    Err(io::Error::new(io::ErrorKind::InvalidData, message))
}
