//! Real files from other people's tools, each held to another file that shows the same art.
//! They cannot be committed, so `.ci/steps/art` runs these where it finds them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use graze2d::Part;
use graze2d_io::{Art, Direction, Level, ReadOptions, Sprite};

use crate::{alphas, names};

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("GRAZE2D_ART").expect("GRAZE2D_ART names the folder")).join(name)
}

fn open(name: &str) -> Art {
    let art = Art::open(path(name), &ReadOptions::new()).unwrap();
    assert_eq!(art.warnings(), [""; 0]);
    art
}

fn sheet(name: &str) -> Art {
    open(&format!("sheets/{name}"))
}

fn solid(alphas: &[u8]) -> usize {
    alphas.iter().filter(|&&alpha| alpha >= 128).count()
}

/// A sprite's alphas, less its clear border.
fn trimmed(sprite: &Sprite) -> Vec<Vec<u8>> {
    let (alphas, width) = (alphas(sprite), sprite.drawn().size()[0] as usize);
    let shown = || (0..alphas.len()).filter(|&at| alphas[at] > 0);
    let columns =
        shown().map(|at| at % width).min().unwrap()..=shown().map(|at| at % width).max().unwrap();
    let rows = shown().min().unwrap() / width..=shown().max().unwrap() / width;
    rows.map(|row| alphas[row * width..][columns.clone()].to_vec()).collect()
}

#[test]
#[ignore = "needs the shared art"]
fn every_png_colour_type_and_depth() {
    let counts = std::fs::read(path("pngsuite/solid_counts.json")).unwrap();
    let counts: BTreeMap<String, usize> = serde_json::from_slice(&counts).unwrap();
    assert!(counts.len() >= 44);
    for (name, count) in counts {
        assert_eq!(
            solid(&alphas(&open(&format!("pngsuite/{name}")).sprites()[0])),
            count,
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs the shared art"]
fn each_packed_frame_equals_the_sprite_of_its_name() {
    let art = sheet("packed-array/packed.json");
    assert_eq!(art.sprites().len(), 25);
    for packed in art.sprites() {
        let lone = open(&format!("sprites/{}", packed.drawn().name()));
        let lone = &lone.sprites()[0];
        assert_eq!(
            (packed.drawn().size(), packed.drawn().pivot()),
            (lone.drawn().size(), lone.drawn().pivot())
        );
        assert!(alphas(packed) == alphas(lone), "{}", packed.drawn().name());
    }
}

#[test]
#[ignore = "needs the shared art"]
fn kenneys_xml_frames_equal_the_lone_sprites() {
    let art = sheet("kenney-xml/sheet.xml");
    assert_eq!(art.sprites().len(), 294);
    for (prefix, name) in
        [("ship", "ufoRed.png"), ("ship", "enemyBlack1.png"), ("rock", "meteorBrown_big1.png")]
    {
        let packed = art.sprites().iter().find(|sprite| sprite.drawn().name() == name).unwrap();
        let lone = alphas(&open(&format!("sprites/{prefix}_{name}")).sprites()[0]);
        // The two were smoothed differently, by up to 32 levels. A slip of one pixel would give 255.
        assert_eq!(alphas(packed).len(), lone.len());
        assert!(alphas(packed).iter().zip(lone).all(|(a, b)| a.abs_diff(b) <= 32), "{name}");
    }
}

#[test]
#[ignore = "needs the shared art"]
fn one_atlas_reads_alike_as_json_and_as_xml() {
    let [json, xml] =
        ["json", "xml"].map(|kind| sheet(&format!("texturepacker-json-and-xml/atlas-test.{kind}")));
    assert_eq!([json.sprites().len(), xml.sprites().len()], [7, 7]);
    for (a, b) in json.sprites().iter().zip(xml.sprites()) {
        assert_eq!(a.image().unwrap(), b.image().unwrap());
    }
}

#[test]
#[ignore = "needs the shared art"]
fn a_sheet_at_twice_the_scale_shows_the_same_stars() {
    let [small, large] =
        ["", "@2x"].map(|scale| sheet(&format!("texturepacker-hash/building1{scale}.json")));
    assert_eq!((names(&small), small.animations()[0].frames()), (names(&large), &[1, 2, 3, 4][..]));
    for (small, large) in small.sprites().iter().zip(large.sprites()).skip(1) {
        let (small, large) = (alphas(small), alphas(large));
        let differs =
            |at: &usize| (large[*at] >= 128) != (small[at / 128 * 32 + at % 64 / 2] >= 128);
        assert!((0..64 * 64).filter(differs).count() * 5 < solid(&large));
    }
}

#[test]
#[ignore = "needs the shared art"]
fn the_utf16_sheet_holds_each_solid_pixel_of_its_image_once() {
    let art = sheet("flash-json-utf16/p1_walk.json");
    assert!(
        art.sprites().len() == 11
            && art.sprites().iter().all(|sprite| sprite.drawn().size() == [73, 97])
    );
    // Repeated frames share one place in the image.
    let distinct = std::collections::BTreeSet::from_iter(art.sprites().iter().map(trimmed));
    let whole = alphas(&sheet("flash-json-utf16/p1_walk.png").sprites()[0]);
    assert_eq!(distinct.iter().map(|rows| solid(&rows.concat())).sum::<usize>(), solid(&whole));
}

#[test]
#[ignore = "needs the shared art"]
fn aseprite_files_equal_their_exports() {
    let pairs = [
        ("aseprite-complex/complex.aseprite", "aseprite-complex/hash/complex.aseprite.json"),
        ("aseprite-complex/complex.aseprite", "aseprite-complex/array/complex.aseprite.json"),
        (
            "aseprite-deliveryman/16x16Deliveryman.aseprite",
            "aseprite-deliveryman/16x16Deliveryman.json",
        ),
    ];
    for (native, export) in pairs.map(|(native, export)| (sheet(native), sheet(export))) {
        assert_eq!(
            (native.sprites().len(), native.animations()),
            (export.sprites().len(), export.animations())
        );
        for (a, b) in native.sprites().iter().zip(export.sprites()) {
            assert_eq!(alphas(a), alphas(b), "{}", a.drawn().name());
            let [a, b] = [a, b]
                .map(Sprite::drawn)
                .map(|f| (f.pivot(), f.duration(), f.shape(), f.properties()));
            assert_eq!(a, b);
        }
    }
    assert_eq!(sheet(pairs[0].0).animations()[2].direction(), Direction::PingPong);
}

#[test]
#[ignore = "needs the shared art"]
fn aseprites_own_test_files() {
    let link = sheet("aseprite-native/link.aseprite");
    assert!(link.sprites().iter().all(|sprite| solid(&alphas(sprite)) > 0));
    let shapes = |art: &Art| {
        Vec::from_iter(art.sprites().iter().map(|sprite| sprite.drawn().shape().clone()))
    };
    assert!(!shapes(&sheet("aseprite-native/slices.aseprite"))[0].parts().is_empty());
    let moving = shapes(&sheet("aseprite-native/slices-moving.aseprite"));
    assert!(moving.len() > 1 && moving[0] != moving[1]);
}

#[test]
#[ignore = "needs the shared art"]
fn tiled_files_hold_what_their_text_says() {
    for name in [
        "demo_platformer/tilesets/ground.tsx",
        "tiles/kenney-sketch-desert.tsx",
        "tiles/orthogonal_1.tsx",
    ] {
        let text = std::fs::read_to_string(path(&format!("sheets/tiled/{name}"))).unwrap();
        let art = sheet(&format!("tiled/{name}"));
        let parts = art.sprites().iter().map(|sprite| sprite.drawn().shape().parts().len());
        assert_eq!(parts.sum::<usize>(), text.matches("<object ").count());
    }
    let map = "sheets/tiled/maps/orthogonal/multiple_layers_with_colliders.tmx";
    let art = Art::open(path(map), &ReadOptions::new().with_pivot([0.0, 0.0])).unwrap();
    let [ball, block] = art.sprites()[0].drawn().shape().parts() else { panic!("two objects") };
    assert_eq!(*ball, Part::circle([299.7466, 400.3726], 43.0646));
    assert_eq!(*block, Part::rect([120.24, 364.131], [163.731, 409.3275]));
    assert_eq!(Level::open(path(map), &ReadOptions::new()).unwrap().pieces().len(), 5);
}
