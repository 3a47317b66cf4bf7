//! Sets text in the desktop's own fonts, which have the letters that the game's font lacks.

use std::cmp::Reverse;
use std::sync::LazyLock;

use fontdb::{Database, FaceInfo, ID, Style, Weight};
use swash::scale::{Render, ScaleContext, Source, image::Image};
use swash::shape::{Direction, ShapeContext};
use swash::text::{BidiClass, Codepoint, Script};
use swash::{FontRef, zeno::Vector};

use super::Lettering;

/// The installed fonts, and their faces with the plainest first.
static FONTS: LazyLock<(Database, Vec<ID>)> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    let oddness = |face: &FaceInfo| {
        let name = face.post_script_name.clone();
        let is_plain = face.style == Style::Normal && face.weight == Weight::NORMAL;
        (!is_plain, face.monospaced, !name.contains("Sans"), name.len(), name)
    };
    let mut faces = Vec::from_iter(fonts.faces());
    faces.sort_by_cached_key(|face| oddness(face));
    let order = faces.iter().map(|face| face.id).collect();
    (fonts, order)
});

/// One line in a font of `size` pixels. `None` if no font has one of its letters.
pub fn lettering(mut text: &str, size: u32) -> Option<Lettering> {
    let (mut glyphs, mut pen) = (Vec::new(), 0.0);
    while !text.is_empty() {
        let run = &text[..one_script(text)];
        let covered = |&face: &ID| with_font(face, |font| coverage(font, run)).unwrap_or(0);
        let (faces, whole) = (FONTS.1.iter(), run.len());
        let face = faces.clone().find(|face| covered(face) == whole);
        let face = face.or_else(|| faces.min_by_key(|face| Reverse(covered(face))))?;
        let (run, rest) = text.split_at(Some(covered(face)).filter(|&length| length > 0)?);
        with_font(*face, |font| set(font, run, size as f32, &mut pen, &mut glyphs))?;
        text = rest;
    }

    let (width, height) = (pen.ceil() as i32, (size * 3 / 2) as i32);
    let mut coverage = vec![0u8; (width * height).max(0) as usize];
    for (left, Image { placement, data, .. }) in glyphs {
        for (&ink, index) in data.iter().zip(0..) {
            let x = left + placement.left + index % placement.width as i32;
            let y = size as i32 - placement.top + index / placement.width as i32;
            if (0..width).contains(&x) && (0..height).contains(&y) {
                let pixel = &mut coverage[(y * width + x) as usize];
                *pixel = pixel.saturating_add(ink);
            }
        }
    }
    Some(Lettering { width, coverage })
}

fn with_font<T>(face: ID, work: impl FnOnce(FontRef) -> T) -> Option<T> {
    FONTS
        .0
        .with_face_data(face, |data, index| FontRef::from_index(data, index as usize).map(work))?
}

/// How many bytes at the start of `text` the font has letters for.
fn coverage(font: FontRef, text: &str) -> usize {
    text.find(|letter: char| font.charmap().map(letter) == 0).unwrap_or(text.len())
}

/// The script of a letter; digits, spaces and accents have none of their own.
fn script(letter: char) -> Option<Script> {
    Some(letter.script()).filter(|script| !matches!(script, Script::Common | Script::Inherited))
}

fn is_right_to_left(letter: char) -> bool {
    matches!(letter.bidi_class(), BidiClass::R | BidiClass::AL)
}

/// How many bytes at the start of `text` are of one script and direction, and so are shaped together.
fn one_script(text: &str) -> usize {
    let first = text.chars().find_map(script);
    let is_leftwards = text.starts_with(is_right_to_left);
    let ends_run = |letter: char| {
        let takes_any_direction = letter == ' ' || letter.script() == Script::Inherited;
        script(letter).is_some_and(|script| Some(script) != first)
            || !takes_any_direction && is_right_to_left(letter) != is_leftwards
    };
    text.char_indices()
        .skip(1)
        .find(|&(_, letter)| ends_run(letter))
        .map_or(text.len(), |(at, _)| at)
}

/// Shapes a run, and adds each glyph's picture with its place along the line.
fn set(font: FontRef, run: &str, size: f32, pen: &mut f32, glyphs: &mut Vec<(i32, Image)>) {
    let is_leftwards = run.starts_with(is_right_to_left);
    let (mut shapes, mut scales) = (ShapeContext::new(), ScaleContext::new());
    let mut shaper = shapes
        .builder(font)
        .script(run.chars().find_map(script).unwrap_or(Script::Latin))
        .direction(if is_leftwards { Direction::RightToLeft } else { Direction::LeftToRight })
        .size(size)
        .build();
    shaper.add_str(run);
    let mut clusters = Vec::new();
    shaper.shape_with(|cluster| clusters.push(cluster.glyphs.to_vec()));
    if is_leftwards {
        clusters.reverse();
    }
    let mut scaler = scales.builder(font).size(size).build();
    for glyph in clusters.concat() {
        let offset = Vector::new(pen.fract() + glyph.x, glyph.y);
        let image = Render::new(&[Source::Outline]).offset(offset).render(&mut scaler, glyph.id);
        glyphs.extend(image.map(|image| (*pen as i32, image)));
        *pen += glyph.advance;
    }
}
