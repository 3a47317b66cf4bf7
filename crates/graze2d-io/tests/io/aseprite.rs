//! Files are built here field by field, from the format's specification.

use std::io::Write;

use flate2::write::ZlibEncoder;
use graze2d::Part;
use graze2d_io::{Art, Direction, ReadOptions};

use crate::{alphas, assert_refused, names, read, read_with, rows};

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn dwords(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [words(&[text.len() as u16]), text.into()].concat()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn block(kind: u16, fields: &[Vec<u8>]) -> Vec<u8> {
    let body = fields.concat();
    [dwords(&[body.len() as u32 + 6]), words(&[kind]), body].concat()
}

/// A 4x2 sprite, whose frame `n` lasts `n + 1` tenths of a second.
fn file(depth: u16, frames: &[&[Vec<u8>]]) -> Vec<u8> {
    let mut bytes =
        [dwords(&[0]), words(&[0xA5E0, frames.len() as u16, 4, 2, depth]), dwords(&[1])].concat();
    bytes.resize(128, 0);
    for (tenths, chunks) in (1..).zip(frames) {
        bytes.extend(block(
            0xF1FA,
            &[words(&[chunks.len() as u16, tenths * 100, 0, 0, 0]), chunks.concat()],
        ));
    }
    bytes
}

fn layer(name: &str, flags: u16, kind: u16, depth: u16, opacity: u8) -> Vec<u8> {
    block(
        0x2004,
        &[
            words(&[flags, kind, depth, 0, 0, 0]),
            vec![opacity, 0, 0, 0],
            string(name),
            dwords(&[0]),
        ],
    )
}

fn cel(layer: u16, x: i16, kind: u16, content: &[Vec<u8>]) -> Vec<u8> {
    block(
        0x2005,
        &[words(&[layer, x as u16, 0]), vec![255], words(&[kind]), vec![0; 7], content.concat()],
    )
}

/// One opaque RGBA pixel in the top row.
fn dot(layer: u16, x: i16) -> Vec<u8> {
    cel(layer, x, 2, &[words(&[1, 1]), packed(&[9, 9, 9, 255])])
}

fn open(bytes: &[u8]) -> Art {
    read(&[("hero.aseprite", bytes)]).unwrap()
}

fn layered() -> Vec<u8> {
    let layers = [
        layer("body", 1, 0, 0, 255),
        layer("boxes", 0, 1, 0, 0),
        layer("hit", 1, 0, 1, 255),
        layer("ghost", 1, 0, 0, 100),
        layer("photo", 65, 0, 0, 255),
    ];
    let first = [&layers[..], &[dot(0, 0), dot(2, 1), dot(3, 2), dot(4, 3)]].concat();
    file(32, &[&first, &[cel(0, 0, 1, &[words(&[0])]), dot(3, -1)]])
}

#[test]
fn visible_layers_are_painted_and_linked_cels_repeat() {
    let art = open(&layered());
    assert_eq!(names(&art), ["hero_0", "hero_1"]);
    assert_eq!(alphas(&art.sprites()[0])[..4], [255, 0, 100, 0]);
    assert_eq!(alphas(&art.sprites()[1])[..4], [255, 0, 0, 0]);
    assert_eq!(art.sprites()[1].drawn().duration(), Some(200));
}

#[test]
fn a_chosen_layer_counts_in_full_even_if_hidden() {
    for (name, row) in
        [("hit", ".#.."), ("boxes", ".#.."), ("boxes/hit", ".#.."), ("ghost", "..#.")]
    {
        let art =
            read_with(&[("a.ase", &layered())], &ReadOptions::new().with_layers([name])).unwrap();
        assert_eq!(rows(&art.sprites()[0])[0], row, "{name}");
    }
}

#[test]
fn a_group_fades_as_one_picture() {
    let layers = [
        layer("mist", 1, 1, 0, 128),
        layer("inner", 1, 1, 1, 128),
        layer("far", 1, 0, 2, 255),
        layer("back", 1, 0, 1, 255),
        layer("front", 1, 0, 1, 255),
    ];
    let mut bytes = file(32, &[&[&layers[..], &[dot(2, 1), dot(3, 0), dot(4, 0)]].concat()]);
    assert_eq!(alphas(&open(&bytes).sprites()[0])[..2], [255, 255]);
    // The header's flag that says the groups' opacity is valid.
    bytes[14] |= 2;
    assert_eq!(alphas(&open(&bytes).sprites()[0])[..2], [128, 64]);
}

#[test]
fn a_tilesets_image_may_be_an_aseprite_file() {
    let tileset =
        br#"<tileset tilewidth="2" tileheight="1"><image source="t.aseprite"/></tileset>"#;
    let art = read(&[("t.tsx", tileset), ("t.aseprite", &layered())]).unwrap();
    assert_eq!(Vec::from_iter(art.sprites().iter().flat_map(rows)), ["#.", "..", "..", ".."]);
    let place = art.sprites()[3].drawn().place().unwrap();
    assert_eq!((&place.image[..], place.tile, place.rect), ("t.aseprite", Some(3), [2, 1, 2, 1]));
}

#[test]
fn indexed_and_grey_pixels_have_their_alpha() {
    let entries = (0..300).flat_map(|index| [0, 0, 1, 2, 3, if index == 2 { 77 } else { 255 }]);
    let palette = block(0x2019, &[dwords(&[300, 0, 299, 0, 0]), entries.collect()]);
    let pixels = cel(0, 0, 0, &[words(&[3, 1]), vec![0, 1, 2]]);
    for (flags, clear) in [(1, 0), (9, 255)] {
        let art =
            open(&file(8, &[&[palette.clone(), layer("a", flags, 0, 0, 255), pixels.clone()]]));
        assert_eq!(alphas(&art.sprites()[0])[..4], [clear, 255, 77, 0]);
    }
    let grey =
        file(16, &[&[layer("a", 1, 0, 0, 255), cel(0, 1, 0, &[words(&[1, 1]), vec![5, 200]])]]);
    assert_eq!(alphas(&open(&grey).sprites()[0])[..2], [0, 200]);
}

#[test]
fn tilemap_layers_are_painted_with_their_flips() {
    let tiles = packed(&[0, 0, 0, 0, 1, 1, 0, 0].map(|solid| [255 * solid; 4]).concat());
    let header = [dwords(&[0, 2, 2]), words(&[2, 2, 1]), vec![0; 14], string("tiles")].concat();
    let tileset = block(0x2023, &[header, dwords(&[tiles.len() as u32]), tiles]);
    let masks = dwords(&[0x1FFF_FFFF, 1 << 31, 1 << 30, 1 << 29]);
    let cells = packed(&dwords(&[1 | 1 << 30, 1 | 1 << 29 | 1 << 31]));
    let map = cel(0, 0, 3, &[words(&[2, 1, 32]), masks, vec![0; 10], cells]);
    let art = open(&file(32, &[&[tileset, layer("map", 1, 2, 0, 255), map]]));
    assert_eq!(rows(&art.sprites()[0]), ["...#", "##.#"]);
}

#[test]
fn tags_are_animations_and_slices_are_parts_or_pivots() {
    let tag = [words(&[0, 1]), vec![3], words(&[4]), vec![0; 10], string("wave")].concat();
    let tags = block(0x2018, &[words(&[1]), vec![0; 8], tag]);
    let fist = block(
        0x2022,
        &[dwords(&[2, 0, 0]), string("fist"), dwords(&[0, 0, 0, 1, 1, 1, 2, 0, 2, 1])],
    );
    let feet =
        block(0x2022, &[dwords(&[1, 2, 0]), string("feet pivot"), dwords(&[0, 1, 1, 1, 1, 0, 1])]);
    let art = open(&file(32, &[&[tags, fist, feet], &[]]));
    let wave = &art.animations()[0];
    assert_eq!((wave.name(), wave.frames()), ("wave", &[0, 1][..]));
    assert_eq!((wave.direction(), wave.repeat()), (Direction::PingPongReverse, Some(4)));
    let second = art.sprites()[1].drawn();
    assert_eq!(second.pivot(), [1.0, 2.0]);
    assert_eq!(second.shape().parts(), [Part::rect([1.0, -2.0], [3.0, -1.0]).named("fist")]);
}

/// Two frames of two sprites side by side, with a tag. The right one has a pivot and a box in it.
fn canvas() -> Vec<u8> {
    let tag = [words(&[0, 1]), vec![0], words(&[0]), vec![0; 10], string("idle")].concat();
    let slice = |name, flags, key: &[u32]| {
        block(0x2022, &[dwords(&[1, flags, 0]), string(name), dwords(key)])
    };
    let first = [
        layer("body", 1, 0, 0, 255),
        block(0x2018, &[words(&[1]), vec![0; 8], tag]),
        slice("bat", 0, &[0, 0, 0, 2, 2]),
        slice("cat", 2, &[0, 2, 0, 2, 2, 1, 2]),
        slice("paw", 0, &[0, 3, 1, 1, 1]),
        dot(0, 3),
    ];
    file(32, &[&first, &[dot(0, 0)]])
}

#[test]
fn a_canvas_is_cut_by_a_grid() {
    let art = read_with(&[("a.ase", &canvas())], &ReadOptions::new().with_grid([2, 2])).unwrap();
    assert_eq!((names(&art), art.warnings()), (vec!["a_0", "a_1", "a_2", "a_3"], &[][..]));
    assert_eq!(
        Vec::from_iter(art.sprites().iter().map(|own| rows(own).remove(0))),
        ["..", ".#", "#.", ".."]
    );
    let played = Vec::from_iter(art.animations().iter().map(|own| (own.name(), own.frames())));
    assert_eq!(played, [("idle_0", &[0, 2][..]), ("idle_1", &[1, 3])]);
    let last = art.sprites()[3].drawn();
    assert_eq!((last.duration(), last.place().unwrap().rect), (Some(200), [2, 0, 2, 2]));
    assert_eq!(last.shape().parts()[1], Part::rect([0.0, -1.0], [1.0, 0.0]).named("paw"));
}

#[test]
fn a_canvas_is_cut_by_its_outermost_slices() {
    let by_slices = ReadOptions::new().with_frames_by_slices(true);
    let art = read_with(&[("a.ase", &canvas())], &by_slices).unwrap();
    assert_eq!(names(&art), ["bat_0", "cat_0", "bat_1", "cat_1"]);
    let cat = &art.sprites()[1];
    assert_eq!((rows(cat), cat.drawn().pivot()), (vec![".#".into(), "..".into()], [1.0, 2.0]));
    assert_eq!(cat.drawn().shape().parts(), [Part::rect([0.0, -1.0], [1.0, 0.0]).named("paw")]);
    assert_eq!(
        (art.animations()[1].name(), art.animations()[1].frames()),
        ("cat/idle", &[1, 3][..])
    );
    assert_refused(read_with(&[("a.ase", &layered())], &by_slices), &["no slices"]);
}

#[test]
fn damaged_and_oversized_files_are_refused() {
    let whole = layered();
    for length in 6..whole.len() {
        assert_refused(read(&[("a.ase", &whole[..length])]), &["a.ase: ", "ends early"]);
    }
    let with_cel = |cel| read(&[("a.ase", &file(32, &[&[layer("top", 1, 0, 0, 255), cel]]))]);
    assert_refused(
        with_cel(cel(0, 0, 2, &[words(&[65_535, 65_535]), packed(&[0])])),
        &["too large"],
    );
    assert_refused(
        with_cel(cel(0, 0, 2, &[words(&[2, 2]), packed(&[0])])),
        &["frame 0", "\"top\"", "16 bytes"],
    );
    assert_refused(with_cel(cel(0, 0, 1, &[words(&[0])])), &["links to frame 0"]);
}
