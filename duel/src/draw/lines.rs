//! Makes text fit its room, by breaking it into lines or by cutting out its middle.

use super::text::width;

/// `text`, cut in the middle if it has more than `limit` characters. The start of a message names
/// the file and its end the cause.
pub fn abridged(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    let start = text.char_indices().nth(limit / 2).map_or(0, |(at, _)| at);
    let end = text.char_indices().rev().take(limit / 2).last().map_or(text.len(), |(at, _)| at);
    format!("{}...{}", &text[..start], &text[end..])
}

/// The most characters, but at least one, of which `cut` makes a line that fits in `room`.
fn most(size: i32, room: i32, cut: impl Fn(usize) -> String) -> usize {
    // No letter is narrower than two of the font's pixels.
    let counts = Vec::from_iter(1..=(room / size / 2) as usize);
    counts.partition_point(|&count| width(&cut(count), size) <= room).max(1)
}

/// `text`, cut in the middle if it would be wider than `room`.
pub fn shortened(text: &str, size: i32, room: i32) -> String {
    abridged(text, most(size, room, |count| abridged(text, count)))
}

/// `text` in lines no wider than `room`, broken at spaces where it has any.
pub fn wrapped(mut text: &str, size: i32, room: i32) -> Vec<&str> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let end = |count| text.char_indices().nth(count).map_or(text.len(), |(at, _)| at);
        let full = end(most(size, room, |count| text[..end(count)].to_owned()));
        let space = text[..full].rfind(' ').filter(|_| full < text.len());
        let (line, rest) = text.split_at(space.map_or(full, |at| at + 1));
        lines.push(line.trim_end());
        text = rest;
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_loses_nothing_and_every_line_fits() {
        let long = "/folder".repeat(30);
        for text in ["a few short words ".repeat(9), format!("saved {long}"), "船é ".repeat(60)] {
            let lines = wrapped(&text, 2, 300);
            assert!(lines.len() > 2 && lines.iter().all(|line| width(line, 2) <= 300), "{lines:?}");
            assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
        }
    }

    #[test]
    fn only_a_name_that_is_too_wide_is_cut() {
        assert_eq!(shortened("héros", 3, 290), "héros");
        for letter in ["W", "Ж", "船", "\u{301}", "\n"] {
            let short = shortened(&format!("a{}z", letter.repeat(9000)), 3, 290);
            assert!(short.starts_with('a') && short.ends_with('z') && width(&short, 3) <= 290);
        }
    }
}
