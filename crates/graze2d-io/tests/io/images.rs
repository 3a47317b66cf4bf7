use graze2d_io::ReadOptions;
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, ImageFormat};

use crate::{assert_refused, encode, names, picture, png, read, read_with, rows};

const SHAPE: [&str; 2] = ["#..", "##."];

#[test]
fn every_format_gives_the_same_pixels() {
    use ImageFormat::*;
    for format in [Png, Gif, Bmp, WebP, Tga] {
        let name = format!("ship.v2.{}", format.extensions_str()[0].to_uppercase());
        let art = read(&[(&name, &encode(&SHAPE, format))]).unwrap();
        let [sprite] = art.sprites() else { panic!("one frame") };
        assert_eq!(rows(sprite), SHAPE, "{format:?}");
        assert_eq!((sprite.drawn().name(), sprite.drawn().pivot()), ("ship.v2", [1.5, 1.0]));
    }
}

#[test]
fn a_plain_bmp_has_alpha_only_if_some_is_set() {
    let fields = [0_u32, 0, 54, 40, 2, 1, 1 | 32 << 16, 0, 0, 0, 0, 0, 0].map(u32::to_le_bytes);
    for (alpha, row) in [(255, "#."), (0, "##")] {
        let bmp = [b"BM", &fields.concat()[..], &[1, 2, 3, alpha, 1, 2, 3, 0]].concat();
        assert_eq!(rows(&read(&[("a.bmp", &bmp)]).unwrap().sprites()[0]), [row]);
    }
}

#[test]
fn the_contents_say_the_format_and_not_the_name() {
    for name in ["ship.gif", "ship.tga", "ship"] {
        assert_eq!(rows(&read(&[(name, &png(&SHAPE))]).unwrap().sprites()[0]), SHAPE);
    }
}

#[test]
fn an_animated_gif_is_an_animation() {
    let mut gif = Vec::new();
    let frames = [(["#."], 50), ([".#"], 120)].map(|(rows, milliseconds)| {
        image::Frame::from_parts(picture(&rows), 0, 0, Delay::from_numer_denom_ms(milliseconds, 1))
    });
    GifEncoder::new(&mut gif).encode_frames(frames).unwrap();
    let art = read(&[("spin.gif", &gif)]).unwrap();
    assert_eq!(names(&art), ["spin_0", "spin_1"]);
    assert_eq!(
        (rows(&art.sprites()[1]), art.sprites()[1].drawn().duration()),
        (vec![".#".into()], Some(120))
    );
    assert_eq!((art.animations()[0].name(), art.animations()[0].frames()), ("spin", &[0, 1][..]));
}

#[test]
fn an_animation_plays_as_many_times_as_its_file_says() {
    let passes = |name, bytes: &[u8]| read(&[(name, bytes)]).unwrap().animations()[0].repeat();
    for (repeat, wanted) in
        [(None, Some(1)), (Some(Repeat::Finite(2)), Some(3)), (Some(Repeat::Infinite), None)]
    {
        let mut gif = Vec::new();
        let mut encoder = GifEncoder::new(&mut gif);
        repeat.into_iter().for_each(|repeat| encoder.set_repeat(repeat).unwrap());
        encoder
            .encode_frames([["#."], [".#"]].map(|rows| image::Frame::new(picture(&rows))))
            .unwrap();
        drop(encoder);
        assert_eq!(passes("a.gif", &gif), wanted);
    }
    for (plays, wanted) in [(1, Some(1)), (0, None)] {
        let mut apng = Vec::new();
        let mut encoder = ::png::Encoder::new(&mut apng, 1, 1);
        encoder.set_animated(2, plays).unwrap();
        let mut writer = encoder.write_header().unwrap();
        (0..2).for_each(|grey| writer.write_image_data(&[grey]).unwrap());
        writer.finish().unwrap();
        assert_eq!(passes("a.png", &apng), wanted);
    }
}

#[test]
fn a_grid_is_cut_row_by_row() {
    let sheet = png(&[".....", ".#...", ".....", "...#.", "....."]);
    let cut = |options: ReadOptions| read_with(&[("a.png", &sheet)], &options);
    let art = cut(ReadOptions::new().with_grid([1, 1]).with_gaps(1, 1)).unwrap();
    assert_eq!(Vec::from_iter(art.sprites().iter().flat_map(rows)), ["#", ".", ".", "#"]);
    assert!(art.warnings().is_empty());

    let art = cut(ReadOptions::new().with_grid([2, 5])).unwrap();
    assert_eq!(names(&art), ["a_0", "a_1"]);
    assert!(art.warnings()[0].contains("1 pixels at the right"));
    assert_refused(cut(ReadOptions::new().with_grid([6, 1])), &["a.png", "6x1", "5x5"]);
    assert_refused(cut(ReadOptions::new().with_grid([0, 0])), &["does not fit"]);
}

#[test]
fn an_oversized_image_is_refused_from_its_header() {
    let mut huge = png(&SHAPE);
    huge[16..20].copy_from_slice(&16_385_u32.to_be_bytes());
    assert_refused(read(&[("a.png", &huge[..40])]), &["a.png", "16385x2", "16384"]);

    let mut huge = encode(&SHAPE, ImageFormat::Gif);
    huge[6..10].fill(0xFF);
    assert_refused(read(&[("a.gif", &huge)]), &["65535x65535", "16384"]);
}

#[test]
fn a_webp_picture_larger_than_its_canvas_is_refused_undecoded() {
    let canvas = b"VP8X\x0A\0\0\0\0\0\0\0\x01\0\0\x01\0\0";
    let picture = b"VP8 \x0A\0\0\0\x10\0\0\x9D\x01\x2A\xFF\x3F\xFF\x3F";
    let webp = [&b"RIFF\x28\0\0\0WEBP"[..], canvas, picture].concat();
    assert_refused(read(&[("a.webp", &webp)]), &["not the size that it declares"]);
}

#[test]
fn a_broken_image_is_an_error_that_names_it() {
    let whole = png(&SHAPE);
    let cut_short = read(&[("a.png", &whole[..whole.len() - 24])]);
    assert_refused(cut_short.and_then(|art| art.sprites()[0].image()), &["a.png", "PNG"]);
    assert_refused(read(&[("a.png", b"")]), &["a.png", "empty"]);
    assert_refused(read(&[("a.png", b"<html>")]), &["not a .png"]);
    assert_refused(
        read(&[("a.png", b"version https://git-lfs.github.com/spec/v1")]),
        &["git lfs pull"],
    );
    assert_refused(read(&[("a.jpg", b"\xFF\xD8\xFF\xE0")]), &["JPEG", "save it as PNG"]);
}

#[test]
fn a_png_with_part_of_a_colour_in_its_palette_is_refused_undecoded() {
    let whole = png(&SHAPE);
    let damaged = [&whole[..33], b"\0\0\0\x02PLTE\x01\x02\0\0\0\0", &whole[33..]].concat();
    assert_refused(read(&[("a.png", &damaged)]), &["a.png", "palette"]);
}
