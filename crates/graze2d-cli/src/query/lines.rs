//! Numbered lines of bounded length, each given as soon as its end has arrived.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use graze2d_files::decode_text;

use super::{Result, at_key};

/// Drops a stream's byte order mark, and turns UTF-16 that has one into UTF-8. Other bytes pass
/// unchanged, to be judged a line at a time.
///
/// It reads three bytes ahead at most, so a program may write a line and wait for the answer.
pub fn text_reader(input: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input))
}

pub struct Lines<R> {
    input: R,
    /// What messages call the input.
    name: String,
    limit: usize,
    number: u64,
    /// The last line ended in CR, so an LF that follows is part of that ending.
    after_return: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R, name: &str, limit: usize) -> Self {
        Self { input, name: name.into(), limit, number: 0, after_return: false }
    }

    /// The next line that is not blank, with its number.
    pub fn next(&mut self) -> io::Result<Option<(u64, Result<String>)>> {
        while let Some(bytes) = self.next_bytes()? {
            self.number += 1;
            let text = if bytes.len() > self.limit {
                Err(format!("the line is longer than the limit of {} MiB", self.limit >> 20))
            } else {
                // DOS ends a file with Ctrl-Z.
                decode_text(&bytes)
                    .map(|text| text.trim_end_matches('\u{1a}').to_owned())
                    .map_err(at_key(&self.name))
            };
            if !text.as_ref().is_ok_and(|text| text.trim().is_empty()) {
                return Ok(Some((self.number, text)));
            }
        }
        Ok(None)
    }

    /// Reads a whole line, but keeps only enough of a long one to tell that it is too long.
    fn next_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffer => buffer?,
            };
            let Some(&first) = buffer.first() else {
                return Ok(Some(line).filter(|line| !line.is_empty()));
            };
            if std::mem::take(&mut self.after_return) && first == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.unwrap_or(buffer.len());
            line.extend_from_slice(&buffer[..length.min(self.limit + 1 - line.len())]);
            self.after_return = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &[u8], limit: usize) -> Vec<(u64, Option<String>)> {
        let mut lines = Lines::new(io::BufReader::with_capacity(2, text), "text", limit);
        std::iter::from_fn(|| lines.next().unwrap())
            .map(|(number, line)| (number, line.ok()))
            .collect()
    }

    #[test]
    fn every_kind_of_line_ending_counts_once() {
        let want = [(1, "a"), (3, "b"), (4, "c"), (6, "d")]
            .map(|(number, text)| (number, Some(text.into())));
        assert_eq!(read(b"a\r\n\r\nb\rc\n \t\nd", 9), want);
    }

    #[test]
    fn a_stream_is_decoded_like_a_file() {
        let marked = "\u{FEFF}fée";
        let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        for bytes in
            [Vec::from("fée"), marked.into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)]
        {
            assert_eq!(io::read_to_string(text_reader(&bytes[..])).unwrap(), "fée");
        }
    }

    #[test]
    fn a_long_line_is_refused_and_the_next_is_read() {
        assert_eq!(
            read(b"abcd\nabcdefghi\nabcde\nx\n", 4),
            [(1, Some("abcd".into())), (2, None), (3, None), (4, Some("x".into()))]
        );
    }
}
