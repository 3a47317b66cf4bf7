//! The readers of colliders, art and levels.

use std::io::{self, Cursor};
use std::path::Path;
use std::sync::LazyLock;

use graze2d_io::{Art, Colliders, Level, ReadOptions};

/// Small enough for the fuzzer's own limits to show an allocation that escapes it.
const MEMORY_LIMIT: u64 = 8 << 20;

/// Parts an input into a file and those that it links to.
const SEPARATOR: &[u8] = b"\n====\n";

static SHEET: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let image = image::RgbaImage::from_fn(128, 128, |x, y| [0, 0, 0, (x * y) as u8].into());
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
});

pub fn colliders(bytes: &[u8]) {
    let Ok(colliders) = Colliders::from_bytes(bytes) else { return };
    for animation in colliders.animations() {
        for time in [0, 250, u64::MAX] {
            assert_eq!(
                colliders.frame_index_at(animation, time).is_none(),
                animation.frames().is_empty()
            );
        }
    }
    assert_eq!(colliders.to_json().parse().as_ref(), Ok(&colliders));
    for part in colliders.frames().iter().flat_map(|frame| frame.shape().parts()) {
        graze2d::Shape::new(graze2d_io::convex_pieces(part, 5).unwrap()).unwrap();
    }
}

pub fn art(name: &str, bytes: &[u8]) {
    art_with(name, bytes, &options());
}

/// An Aseprite canvas, cut in both ways.
pub fn cut(bytes: &[u8]) {
    art_with("a.ase", bytes, &options().with_grid([5, 3]));
    art_with("a.ase", bytes, &options().with_frames_by_slices(true));
}

fn art_with(name: &str, bytes: &[u8], options: &ReadOptions) {
    let Ok(art) = Art::read(name, options, files(name, bytes)) else { return };
    let mut colliders = Colliders::new();
    for (index, sprite) in art.sprites().iter().enumerate() {
        let [width, height] = sprite.drawn().size();
        // A Tiled layer may be of any size, and is painted only for a preview.
        if index < 8 && u64::from(width) * u64::from(height) * 4 <= MEMORY_LIMIT / 64
            || !sprite.is_drawn() && index < 2
        {
            assert!(sprite.image().map_or(true, |image| image.size() == [width, height]));
        }
        // Tilesets in different files may share names.
        if colliders.frame_index(sprite.drawn().name()).is_none() {
            colliders.push_frame(sprite.drawn().clone()).unwrap();
        }
    }
    let mut played = art.animations().iter().flat_map(|animation| animation.frames());
    assert!(played.all(|&index| index < art.sprites().len()));
    assert_eq!(colliders.to_json().parse().as_ref(), Ok(&colliders));
}

pub fn level(name: &str, bytes: &[u8]) {
    art(name, bytes);
    if let Ok(level) = Level::read(name, &options(), files(name, bytes)) {
        let _ = level.insert_into(&mut graze2d::World::new(), |_, _| Some(()));
    }
}

fn options() -> ReadOptions {
    ReadOptions::new().with_memory_limit(MEMORY_LIMIT)
}

/// Any PNG is one fixed sheet, a template is the input's third part, and other links its second.
fn files<'a>(root: &'a str, bytes: &'a [u8]) -> impl Fn(&Path) -> io::Result<Vec<u8>> + 'a {
    move |path| {
        let index = match path.extension().and_then(|extension| extension.to_str()) {
            _ if path == Path::new(root) => 0,
            Some("png") => return Ok(SHEET.clone()),
            Some("tx" | "tj") => 2,
            _ => 1,
        };
        let cuts = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(SEPARATOR));
        let starts = [0].into_iter().chain(cuts.clone().map(|at| at + SEPARATOR.len()));
        let (start, end) =
            starts.zip(cuts.chain([bytes.len()])).nth(index).ok_or(io::ErrorKind::NotFound)?;
        Ok(bytes.get(start..end).unwrap_or_default().to_vec())
    }
}
