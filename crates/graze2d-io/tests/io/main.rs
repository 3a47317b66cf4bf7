//! Each reader against files whose contents are known.

mod aseprite;
mod atlas;
mod colliders;
mod convex;
mod disk;
mod images;
mod ldtk;
mod shared_art;
mod sheets;
mod solid;
mod tags;
mod text;
mod tiled;

use std::io::{self, Cursor};
use std::path::Path;

use graze2d_io::{Art, ReadOptions, Result, Sprite};
use image::{ImageFormat, RgbaImage};

/// Files by name, the first being the one to read.
type Files<'a> = &'a [(&'a str, &'a [u8])];

fn lookup(files: Files<'_>) -> impl Fn(&Path) -> io::Result<Vec<u8>> {
    move |path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        Ok(file.ok_or(io::ErrorKind::NotFound)?.1.to_vec())
    }
}

fn read_with(files: Files, options: &ReadOptions) -> Result<Art> {
    Art::read(files[0].0, options, lookup(files))
}

fn read(files: Files) -> Result<Art> {
    read_with(files, &ReadOptions::new())
}

/// A picture from rows of text, where `#` is solid.
fn picture(rows: &[&str]) -> RgbaImage {
    RgbaImage::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
        let is_solid = rows[y as usize].as_bytes()[x as usize] == b'#';
        if is_solid { [200, 40, 40, 255] } else { [0; 4] }.into()
    })
}

fn encode(rows: &[&str], format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture(rows).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn png(rows: &[&str]) -> Vec<u8> {
    encode(rows, ImageFormat::Png)
}

fn alphas(sprite: &Sprite) -> Vec<u8> {
    sprite.image().unwrap().rgba().iter().skip(3).step_by(4).copied().collect()
}

/// The reverse of [`picture`].
fn rows(sprite: &Sprite) -> Vec<String> {
    let letter = |&alpha: &u8| if alpha >= 128 { '#' } else { '.' };
    let width = sprite.drawn().size()[0] as usize;
    alphas(sprite).chunks(width).map(|row| row.iter().map(letter).collect()).collect()
}

fn names(art: &Art) -> Vec<&str> {
    art.sprites().iter().map(|sprite| sprite.drawn().name()).collect()
}

/// A text as different editors save it.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{text}");
    let mut all =
        vec![marked.clone().into(), text.replace('\n', "\r\n").into(), format!("\n {text}").into()];
    all.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
    all.push(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
    all
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &[&str]) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}
