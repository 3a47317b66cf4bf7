use std::io::Write;

use base64::prelude::*;
use graze2d::{Filter, Geometry, Part, Shape, World};
use graze2d_io::{Art, Level, ReadOptions, Value};

use crate::{Files, assert_refused, encodings, lookup, names, png, read, rows};

const TMX: &str = include_str!("../data/level/cave.tmx");
const TSX: &str = include_str!("../data/level/cave.tsx");
const TX: &str = include_str!("../data/level/crate.tx");

/// The first tile has a box of 8 by 4 in its top left corner. These are its centres in the eight
/// cells of the first row, flipped: not, x, y, both, then the same after the diagonal.
const TIPS: [[f32; 2]; 8] = [
    [4.0, 2.0],
    [12.0, 2.0],
    [4.0, 14.0],
    [12.0, 14.0],
    [2.0, 4.0],
    [14.0, 4.0],
    [2.0, 12.0],
    [14.0, 12.0],
];

fn on_disk(name: &str) -> String {
    format!("{}/tests/data/level/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn level(files: Files) -> graze2d_io::Result<Level> {
    Level::read(files[0].0, &ReadOptions::new(), lookup(files))
}

fn cave(map: impl AsRef<[u8]>) -> graze2d_io::Result<Level> {
    level(&[("cave.tmx", map.as_ref()), ("cave.tsx", TSX.as_bytes()), ("crate.tx", TX.as_bytes())])
}

/// A map of the cave's tiles, with other attributes and layers.
fn map(attributes: &str, layers: &str) -> graze2d_io::Result<Level> {
    let size = r#"width="2" height="2" tilewidth="16" tileheight="16""#;
    cave(format!(
        r#"<map {size} {attributes}><tileset firstgid="1" source="cave.tsx"/>{layers}</map>"#
    ))
}

/// The class and name of what is at a point, as a game would find them.
fn at(level: &Level, point: [f32; 2]) -> Option<(&str, &str)> {
    let (mut world, mut touches) = (World::new(), Vec::new());
    level.insert_into(&mut world, |index, _| Some(index)).unwrap();
    world.view().at_point(point, Filter::ALL, &mut touches).unwrap();
    let touch = touches.first()?;
    let label = level.pieces()[*world.data(touch.body).unwrap()].label(touch.cell).unwrap();
    Some((label.class().unwrap_or_default(), label.name().unwrap_or_default()))
}

fn corners(shape: &Shape) -> [f32; 4] {
    let bounds = shape.bounds().unwrap();
    [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y]
}

#[test]
fn ids_match_the_pieces_also_after_one_that_is_skipped() {
    let (level, mut world) = (cave(TMX).unwrap(), World::new());
    let ids = level.insert_into(&mut world, |index, _| (index != 1).then_some(index)).unwrap();
    assert!(ids.len() == level.pieces().len() && ids.len() > 2);
    for (index, id) in ids.into_iter().enumerate() {
        assert_eq!(id.map(|id| *world.data(id).unwrap()), (index != 1).then_some(index));
    }
}

#[test]
fn a_world_tells_spikes_from_ladders_through_every_flip() {
    for name in ["cave.tmx", "cave.tmj"] {
        let level = Level::open(on_disk(name), &ReadOptions::new()).unwrap();
        for cell in 0..8 {
            // Two flips' boxes share a corner, so each is probed at its far end.
            let far = TIPS.map(|tip| {
                tip.map(|at| {
                    if at == 4.0 {
                        7.0
                    } else if at == 12.0 {
                        9.0
                    } else {
                        at
                    }
                })
            });
            let hits = far.map(|[x, y]| at(&level, [x + 16.0 * cell as f32, y]).is_some());
            assert_eq!(hits, std::array::from_fn(|flip| flip == cell), "{name}, cell {cell}");
        }
        assert_eq!(at(&level, TIPS[0]), Some(("spikes", "")));
        assert_eq!(at(&level, [8.0, 24.0]), Some(("ladder", "")));

        let ground = &level.pieces()[0];
        assert_eq!(ground.label(Some([1, 0])).unwrap().properties()["damage"], Value::Int(3));
        assert_eq!(ground.part_label(Some([1, 0]), 0).unwrap().name(), Some("tip"));
        assert_eq!((ground.label(Some([5, 1])), level.size()), (None, [128.0, 32.0]));
        let [.., ladder, ledge] = ground.tiles().unwrap().shapes() else { panic!("shapes") };
        assert!(ladder.parts()[0].is_sensor());
        assert_eq!(ledge.parts()[0].one_way_direction(), Some([0.0, -1.0].into()));
    }
}

#[test]
fn objects_are_placed_turned_and_repaired() {
    for name in ["cave.tmx", "cave.tmj"] {
        let level = Level::open(on_disk(name), &ReadOptions::new()).unwrap();
        let [_, plank, ramp, ball, egg, bow, start, tile, chest] = level.pieces() else {
            panic!("nine")
        };
        assert_eq!(
            (plank.position(), plank.id(), plank.layer().name().unwrap()),
            ([110.0, 200.0], Some(1), "props")
        );
        assert_eq!(
            plank.shape().unwrap().parts(),
            [Part::rect([-4.0, 0.0], [0.0, 20.0]).named("plank")]
        );
        assert_eq!(corners(ramp.shape().unwrap()), [-7.0711, 0.0, 7.0711, 14.1421]);
        assert_eq!(ball.shape().unwrap().parts(), [Part::circle([5.0, 5.0], 5.0).named("ball")]);
        assert_eq!(corners(egg.shape().unwrap()), [0.0, 0.0, 20.0, 10.0]);
        let Geometry::Polygon { outline, .. } = egg.shape().unwrap().parts()[0].geometry() else {
            panic!("polygon")
        };
        assert!(
            outline.iter().all(|[x, y]| ((x / 10.0 - 1.0).hypot(y / 5.0 - 1.0) - 1.0).abs() < 1e-4)
        );
        assert_eq!(
            start.shape().unwrap().parts(),
            [Part::circle([0.0, 0.0], 0.0).named("start").sensor(true)]
        );
        assert_eq!(corners(tile.shape().unwrap()), [16.0, -32.0, 32.0, -24.0]);
        assert_eq!(tile.label(None).unwrap().class(), Some("spikes"));

        let [warning] = level.warnings() else { panic!("one warning") };
        assert!(warning.contains("object 5 \"bow\"") && warning.contains("repaired"), "{warning}");
        let inside = [[1.0, 5.0], [9.0, 5.0], [5.0, 1.0]]
            .map(|[x, y]| at(&level, [210.0 + x, 200.0 + y]).is_some());
        assert_eq!((inside, bow.position()), ([true, true, false], [210.0, 200.0]));

        assert_eq!(at(&level, [289.0, 205.0]), Some(("box", "crate")));
        let properties = chest.label(None).unwrap().properties();
        assert_eq!(
            (properties["loot"].as_str(), &properties["mass"]),
            (Some("gem"), &Value::Float(2.0))
        );
    }
}

#[test]
fn a_map_gives_a_frame_for_each_layer_and_tile() {
    let art = Art::open(on_disk("cave.tmx"), &ReadOptions::new().with_pivot([0.0, 0.0])).unwrap();
    assert_eq!(names(&art), ["ground", "things/props", "cave_0", "cave_1", "cave_2", "cave_3"]);
    let [ground, _, spikes, ..] = art.sprites() else { unreachable!() };
    for ((part, [x, y]), cell) in ground.drawn().shape().parts().iter().zip(TIPS).zip(0..) {
        let Geometry::Rect { min, max } = part.geometry() else { panic!("rectangle") };
        assert_eq!([0, 1].map(|axis| (min[axis] + max[axis]) / 2.0), [x + 16.0 * cell as f32, y]);
        assert_eq!(part.name(), Some("spikes"));
    }
    assert_eq!((spikes.drawn().class(), spikes.is_drawn()), (Some("spikes"), true));
    assert_eq!(
        (art.animations()[0].frames(), art.animations()[0].durations()),
        (&[4, 5][..], &[30, 90][..])
    );

    let json = Art::open(on_disk("cave.tmj"), &ReadOptions::new().with_pivot([0.0, 0.0])).unwrap();
    assert!(
        art.sprites()
            .iter()
            .map(|sprite| sprite.drawn())
            .eq(json.sprites().iter().map(|sprite| sprite.drawn()))
    );
    let things =
        Art::open(on_disk("cave.tmx"), &ReadOptions::new().with_layers(["things"])).unwrap();
    assert_eq!(names(&things), ["things/props"]);
}

#[test]
fn a_tileset_without_shapes_is_left_to_be_fitted() {
    let tileset = r#"<tileset name="t" tilewidth="2" tileheight="1" spacing="1"><image source="t.png"/></tileset>"#;
    let art = read(&[("t.tsx", tileset.as_bytes()), ("t.png", &png(&["#.#.#"]))]).unwrap();
    assert_eq!(Vec::from_iter(art.sprites().iter().flat_map(rows)), ["#.", ".#"]);
    assert!(!art.sprites()[0].is_drawn());

    let keyed = tileset.replace("/>", r#" trans="c82828"/>"#);
    let art = read(&[("t.tsx", keyed.as_bytes()), ("t.png", &png(&["#."]))]).unwrap();
    assert_eq!(rows(&art.sprites()[0]), [".."]);
}

#[test]
fn every_encoding_of_text_and_of_cells_reads_alike() {
    for bytes in encodings(TMX) {
        assert_eq!(cave(bytes).unwrap().pieces().len(), 9);
    }
    let raw = [0_u32, 0, 0, 2].map(u32::to_le_bytes).concat();
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    zlib.write_all(&raw).and_then(|()| gzip.write_all(&raw)).unwrap();
    let zstd =
        ruzstd::encoding::compress_to_vec(&raw[..], ruzstd::encoding::CompressionLevel::Fastest);
    let packed = [
        ("", raw),
        ("zlib", zlib.finish().unwrap()),
        ("gzip", gzip.finish().unwrap()),
        ("zstd", zstd),
    ];
    let packed = packed.map(|(name, bytes)| {
        format!(
            "<data encoding='base64' compression='{name}'>\n {}\n</data>",
            BASE64_STANDARD.encode(bytes)
        )
    });
    for data in packed
        .iter()
        .map(String::as_str)
        .chain(["<data><tile/><tile/><tile/><tile gid='2'/></data>"])
    {
        let level = map("", &format!("<layer width='2' height='2'>{data}</layer>")).unwrap();
        assert_eq!(
            [at(&level, [24.0, 24.0]), at(&level, [8.0, 24.0])],
            [Some(("ladder", "")), None]
        );
    }
}

#[test]
fn an_infinite_map_takes_memory_only_for_its_chunks() {
    let chunk = |at: i32| format!("<chunk x='{at}' y='{at}' width='1' height='1'>2</chunk>");
    for (far, maps) in [(3, 1), (500_000, 2)] {
        let layer =
            format!("<layer><data encoding='csv'>{}{}</data></layer>", chunk(-2), chunk(far));
        let level = map("infinite='1'", &layer).unwrap();
        assert_eq!(level.pieces().len(), maps);
        assert!([-2, far].iter().all(|&cell| at(&level, [cell as f32 * 16.0 + 8.0; 2]).is_some()));
    }
}

#[test]
fn other_orientations_place_each_tile() {
    let layer = "<layer width='2' height='2'><data encoding='csv'>2,2,2,2</data></layer>";
    let cases = [
        ("orientation='isometric'", [[8.0, 0.0], [16.0, 8.0], [0.0, 8.0], [8.0, 16.0]]),
        (
            "orientation='staggered' staggeraxis='y' staggerindex='odd'",
            [[0.0, 0.0], [16.0, 0.0], [8.0, 8.0], [24.0, 8.0]],
        ),
        (
            "orientation='hexagonal' hexsidelength='8' staggeraxis='x' staggerindex='even'",
            [[0.0, 8.0], [12.0, 0.0], [0.0, 24.0], [12.0, 16.0]],
        ),
    ];
    for (attributes, corners) in cases {
        let level = map(attributes, layer).unwrap();
        assert_eq!(Vec::from_iter(level.pieces().iter().map(|piece| piece.position())), corners);
    }
}

#[test]
fn errors_name_the_file_the_place_and_the_cause() {
    assert_refused(
        cave(TMX.replace("2,3,4,", "2,3,")),
        &["cave.tmx", "\"ground\"", "15 tiles for 8x2"],
    );
    assert_refused(cave(TMX.replace("10,10 10,0", "10,NaN 10,0")), &["line 21", "10,NaN"]);
    assert_refused(cave(TMX.replace("x=\"60\"", "x=\"1e30\"")), &["object 3 \"ball\"", "too far"]);
    assert_refused(cave(TMX.replace("cave.tsx", "gone.tsx")), &["cave.tmx: gone.tsx"]);
    assert_refused(cave(TMX.replace("cave.tsx", "cave.tmx")), &["not a tileset"]);
    assert_refused(
        map("", &["<group>".repeat(9999), "</group>".repeat(9999)].concat()),
        &["nested"],
    );
    let bomb = "<layer width='4000000000' height='4000000000'><data encoding='base64' compression='zlib'/></layer>";
    assert_refused(map("", bomb), &["too large"]);
    let options = ReadOptions::new().with_layers(["Ground"]);
    assert_refused(
        Level::open(on_disk("cave.tmx"), &options),
        &["no layer \"Ground\"", "\"ground\""],
    );
}
