//! What is solid in a Tiled map, and where.

use std::fs;

use graze2d::{Filter, Part, World};
use graze2d_io::{Level, ReadOptions};

use crate::{assert_refused, lookup, png};

/// Tile 1 is scenery, 2 has a shape, 3 `collides` and 4 is not `solid`.
const TILES: &str = r#"<tileset firstgid="1" tilewidth="16" tileheight="16">
  <tile id="1"><objectgroup><object width="16" height="16"/></objectgroup></tile>
  <tile id="2"><properties><property name="Collides" value="True"/></properties></tile>
  <tile id="3"><properties><property name="solid" type="int" value="0"/></properties></tile>
</tileset>"#;
const ROW: &str = r#"width="4" height="1" tilewidth="16" tileheight="16""#;

fn text(attributes: &str, layers: &str) -> String {
    format!("<map {attributes}>{TILES}{layers}</map>")
}

fn read(text: &str, options: &ReadOptions) -> graze2d_io::Result<Level> {
    Level::read("m.tmx", options, lookup(&[("m.tmx", text.as_bytes()), ("t.png", &png(&["###"]))]))
}

fn map(attributes: &str, layers: &str) -> Level {
    read(&text(attributes, layers), &ReadOptions::new()).unwrap()
}

fn property(name: &str, kind: &str, value: &str) -> String {
    format!("<properties><property name='{name}' type='{kind}' value='{value}'/></properties>")
}

fn layer(attributes: &str, inner: &str) -> String {
    format!(
        "<layer {attributes} width='4' height='1'>{inner}<data encoding='csv'>1,2,3,4</data></layer>"
    )
}

fn is_hit(level: &Level, point: [f32; 2]) -> bool {
    let (mut world, mut touches) = (World::new(), Vec::new());
    level.insert_into(&mut world, |_, _| Some(())).unwrap();
    world.view().at_point(point, Filter::ALL, &mut touches).unwrap();
    !touches.is_empty()
}

fn row(level: &Level) -> String {
    [8.0, 24.0, 40.0, 56.0]
        .iter()
        .map(|&x| if is_hit(level, [x, 8.0]) { '#' } else { '.' })
        .collect()
}

#[test]
fn a_layers_properties_name_and_parallax_say_whether_it_blocks() {
    let [on, off] = ["true", "false"].map(|value| property("collides", "bool", value));
    let objects = |inner: &str| {
        format!("<objectgroup>{off}<object gid='3' y='16'>{inner}</object></objectgroup>")
    };
    for (layers, wanted) in [
        (layer("", ""), ".##."),
        (layer("", &on), "###."),
        (layer("", &off), "...."),
        (layer("name='Collisions'", ""), "###."),
        (layer("name='collisionLayer2'", ""), "###."),
        (layer("name='No collision'", ""), ".##."),
        (layer("name='collisions'", &off), "...."),
        (layer("parallaxy='0.5'", ""), "...."),
        (layer("parallaxy='0.5'", &on), "###."),
        (format!("<group parallaxx='2'>{}</group>", layer("", "")), "...."),
        (format!("<group parallaxx='2'>{}</group>", layer("parallaxx='0.5'", "")), ".##."),
        (format!("<group>{off}{}</group>", layer("", &property("Solid", "string", "yes"))), "###."),
        (objects(""), "...."),
        (objects(&on), "#..."),
    ] {
        assert_eq!(row(&map(ROW, &layers)), wanted, "{layers}");
    }
}

#[test]
fn the_caller_names_solid_layers_and_is_told_of_likely_ones() {
    let walls = layer("name='walls'", "").replace("1,2,3,4", "1,0,1,0");
    let text = text(ROW, &format!("{}{walls}", layer("parallaxx='0'", "")));
    let solid = |name| read(&text, &ReadOptions::new().with_solid_layers([name]));
    let (plain, named) = (read(&text, &ReadOptions::new()).unwrap(), solid("walls").unwrap());
    assert_eq!([row(&plain), row(&named)], ["....", "#.#."]);
    assert!(plain.warnings()[0].contains("\"walls\"") && named.warnings().is_empty());
    assert_refused(solid("wall"), &["no layer \"wall\""]);
}

fn first_part(level: &Level) -> &Part {
    &level.pieces()[0].shape().unwrap().parts()[0]
}

#[test]
fn a_property_acts_whatever_its_type_and_case_or_else_gets_a_warning() {
    let plain = || Part::rect([0.0, 0.0], [1.0, 1.0]);
    for (name, kind, value, wanted) in [
        ("layers", "float", "4", plain().with_layers(4)),
        ("Layers", "string", " 0x10", plain().with_layers(16)),
        ("mask", "int", "-2", plain().with_mask(u32::MAX - 1)),
        ("oneWay", "string", "Left", plain().one_way([-1.0, 0.0])),
        ("one_way", "string", "TRUE", plain().one_way([0.0, -1.0])),
        ("SENSOR", "int", "1", plain().sensor(true)),
        ("Conveyor", "float", "-1.5", plain().conveyor([-1.5, 0.0])),
        ("conveyor", "string", "inf", plain()),
        ("layers", "float", "1.5", plain()),
        ("one_way", "string", "upp", plain()),
    ] {
        let object =
            format!("<object width='1' height='1'>{}</object>", property(name, kind, value));
        let level = map(ROW, &format!("<objectgroup>{object}</objectgroup>"));
        let is_warned = level.warnings().iter().any(|text| text.contains(value));
        assert_eq!((first_part(&level), is_warned), (&wanted, wanted == plain()), "{name} {value}");
    }
}

#[test]
fn the_project_gives_a_class_its_defaults() {
    let folder = tempfile::tempdir().unwrap();
    let (project, file) = (folder.path().join("a.tiled-project"), folder.path().join("maps/m.tmx"));
    let class = |name, members| {
        format!(r#"{{"name": "{name}", "useAs": ["object"], "members": [{members}]}}"#)
    };
    let zone =
        class("Zone", r#"{"name": "sensor", "value": true}, {"name": "layers", "value": 2}"#);
    let wall = class("Wall", r#"{"name": "collides", "value": true}"#);
    let object = format!(
        "<object type='Zone' width='1' height='1'>{}</object>",
        property("layers", "int", "8")
    );
    fs::create_dir(folder.path().join("maps")).unwrap();
    fs::write(
        &file,
        text(ROW, &format!("<objectgroup>{object}</objectgroup>{}", layer("class='Wall'", ""))),
    )
    .unwrap();
    for (holds, is_named, is_used) in
        [(".", false, true), ("other", false, false), ("other", true, true)]
    {
        fs::write(
            &project,
            format!(r#"{{"folders": ["{holds}"], "propertyTypes": [{zone}, {wall}]}}"#),
        )
        .unwrap();
        let options =
            if is_named { ReadOptions::new().with_project(&project) } else { ReadOptions::new() };
        let level = Level::open(&file, &options).unwrap();
        assert_eq!((first_part(&level).is_sensor(), first_part(&level).layers()), (is_used, 8));
        assert_eq!(row(&level), ".##.", "the class is not one for layers");
    }
}

#[test]
fn a_solid_cell_is_its_diamond_or_hexagon() {
    let one = "<layer width='1' height='1'><data encoding='csv'>2147483651</data></layer>";
    for (orientation, wanted) in [
        ("'orthogonal'", [true; 3]),
        ("'isometric'", [false, false, true]),
        ("'staggered'", [false, false, true]),
        ("'hexagonal' hexsidelength='8' staggeraxis='x'", [false, true, true]),
    ] {
        let level = map(
            &format!(
                "width='1' height='1' tilewidth='16' tileheight='16' orientation={orientation}"
            ),
            one,
        );
        assert_eq!(
            [[1.0, 1.0], [5.0, 1.0], [1.0, 8.0]].map(|at| is_hit(&level, at)),
            wanted,
            "{orientation}"
        );
    }
}

#[test]
fn odd_hexagons_are_spaced_as_by_the_tiled_that_saved_them() {
    let hexagons = "orientation='hexagonal' hexsidelength='7' staggeraxis='x' staggerindex='odd'";
    for (version, left) in [("1.10.1", 22.0), ("1.9.2", 20.0)] {
        let size = "width='4' height='1' tilewidth='15' tileheight='15'";
        let level = map(&format!("{hexagons} {size} tiledversion='{version}'"), &layer("", ""));
        assert_eq!(level.pieces()[1].position(), [left, 0.0]);
        // A tile 16 high stands on a cell of 14.
        assert_eq!(level.pieces()[0].shape().unwrap().bounds().unwrap().min.y, -2.0);
    }
}

#[test]
fn an_infinite_map_is_as_large_as_its_tiles() {
    let chunk = "<layer><data encoding='csv'><chunk x='32' y='16' width='1' height='1'>2</chunk></data></layer>";
    assert_eq!(map(&format!("{ROW} infinite='1'"), chunk).size(), [33.0 * 16.0, 17.0 * 16.0]);
}

#[test]
fn a_tile_whose_image_states_no_size_has_that_of_the_file() {
    let text = text(ROW, &layer("", "")).replace(r#"id="2">"#, r#"id="2"><image source="t.png"/>"#);
    let level = read(&text, &ReadOptions::new()).unwrap();
    assert_eq!(
        [[34.5, 15.5], [35.5, 15.5], [34.5, 14.5]].map(|at| is_hit(&level, at)),
        [true, false, false]
    );
}

#[test]
fn old_json_keeps_its_tiles_properties_apart() {
    let text = r#"{"width": 2, "height": 1, "tilewidth": 16, "tileheight": 16,
        "layers": [{"type": "tilelayer", "width": 2, "height": 1, "data": [1, 2]}],
        "tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 16,
                      "tileproperties": {"1": {"collides": "true"}}}]}"#;
    assert_eq!(row(&read(text, &ReadOptions::new()).unwrap()), ".#..");
}
