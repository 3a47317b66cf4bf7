//! LDtk projects. The fixture has a hall and a cellar side by side, and an attic over the hall.

use graze2d::{Filter, Part, Pose, World};
use graze2d_io::{Art, Label, Level, ReadOptions, Result, Value};
use serde_json::{Value as Json, json};

use crate::{assert_refused, encodings, lookup, names, png};

const KEEP: &str = include_str!("../data/ldtk/keep.ldtk");
const CELLAR: &str = include_str!("../data/ldtk/keep/Cellar.ldtkl");

/// A block with a nick in it, a slope that rises to the right, and a tuft.
fn rocks() -> Vec<u8> {
    let row = |y: usize| {
        let slope = format!("{}{}", ".".repeat(7 - y), "#".repeat(y + 1));
        format!("{}#######{slope}...##...", if y == 0 { '.' } else { '#' })
    };
    png(&Vec::from_iter((0..8).map(row).collect::<Vec<_>>().iter().map(String::as_str)))
}

fn with_files<T>(project: &[u8], read: impl FnOnce(crate::Files) -> T) -> T {
    read(&[
        ("keep.ldtk", project),
        ("keep/Cellar.ldtkl", CELLAR.as_bytes()),
        ("rocks.png", &rocks()),
    ])
}

fn level(project: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Level> {
    with_files(project.as_ref(), |files| Level::read("keep.ldtk", options, lookup(files)))
}

fn art(project: &str, options: &ReadOptions) -> Art {
    with_files(project.as_bytes(), |files| Art::read("keep.ldtk", options, lookup(files))).unwrap()
}

fn edited(change: impl FnOnce(&mut Json)) -> String {
    let mut project = serde_json::from_str(KEEP).unwrap();
    change(&mut project);
    project.to_string()
}

/// The label and the part of each thing at a point, from the hall's top left corner.
fn at(level: &Level, [x, y]: [f32; 2]) -> Vec<(Label, Part)> {
    let (mut world, mut found) = (World::new(), Vec::new());
    level.insert_into(&mut world, |index, _| Some(index)).unwrap();
    let point = [x + level.origin()[0], y + level.origin()[1]];
    world.view().ray_all(point, point, Filter::ALL, &mut found).unwrap();
    let describe = |hit: &graze2d::Hit| {
        let label = level.pieces()[*world.data(hit.body).unwrap()].label(hit.cell).unwrap();
        (label.clone(), world.part(*hit).unwrap().clone())
    };
    found.iter().map(describe).collect()
}

/// The middle of each cell: `#` is solid, `-` one-way and `~` a sensor.
fn plan(level: &Level) -> Vec<String> {
    let letter = |x: u32, y: u32| match at(level, [x, y].map(|at| at as f32 * 8.0 + 4.0)).first() {
        None => '.',
        Some((_, part)) if part.is_sensor() => '~',
        Some((_, part)) if part.one_way_direction().is_some() => '-',
        _ => '#',
    };
    let [columns, rows] = level.size().map(|side| side as u32 / 8);
    Vec::from_iter((0..rows).map(|y| (0..columns).map(|x| letter(x, y)).collect()))
}

#[test]
fn names_say_what_is_solid_and_levels_lie_where_the_editor_has_them() {
    for text in encodings(KEEP) {
        let level = level(text, &ReadOptions::new()).unwrap();
        assert_eq!((level.origin(), level.size()), ([100.0, -40.0], [64.0, 24.0]));
        assert_eq!(plan(&level), ["#~-~#...", "..#~#...", "###.##.."]);
        assert!(at(&level, [33.0, 4.0]).is_empty(), "the cellar's layer is offset");
        let said = level.warnings().concat();
        assert!(
            said.contains(
                r#"["Map/one_way", "Map/stone", "Solid"]; without, ["Map/water", "Map/4", "Moss"]"#
            ),
            "{said}"
        );
        assert!(said.contains(r#"["Attic"] are left out"#), "{said}");
    }
}

#[test]
fn the_user_names_what_is_solid_and_what_is_a_sensor() {
    let hall = ReadOptions::new().with_levels(["Hall"]);
    for (solid, sensors, expected) in [
        (&["stone"][..], &["water"][..], [".~.~", "~..~", "###."]),
        (&["Map/4", "1"], &[], [".~.~", "#..~", "...#"]),
        (&["walls", "Door"], &["Moss"], ["~~.#", "..~#", "###."]),
        (&["Map", "loot"], &[], [".#-~", "#..~", "####"]),
        (&["Props"], &[], ["#~.~", "..#~", "...."]),
    ] {
        let level = level(
            KEEP,
            &hall.clone().with_solid_layers(solid.to_vec()).with_sensor_layers(sensors.to_vec()),
        )
        .unwrap();
        assert_eq!(
            (plan(&level), level.warnings()),
            (expected.map(String::from).into(), &[][..]),
            "{solid:?}"
        );
    }
    assert_refused(
        level(KEEP, &hall.with_solid_layers(["Stone"])),
        &["no layer \"Stone\"", "stone"],
    );
}

#[test]
fn with_no_name_for_walls_what_is_painted_is_solid() {
    let silent = KEEP.replace("walls", "grey").replace("one_way", "floor").replace("Solid", "Hard");
    let level = level(silent, &ReadOptions::new().with_layers(["Map"]).with_levels(["h"])).unwrap();
    assert_eq!(plan(&level), ["....", "....", "####"]);
}

#[test]
fn a_tagged_tile_has_the_shape_of_its_pixels_unless_it_is_nearly_full() {
    let level = level(KEEP, &ReadOptions::new()).unwrap();
    // The slope is flipped.
    assert_eq!(
        [[1.0, 6.0], [6.0, 1.0], [16.2, 8.2]]
            .map(|point| at(&level, point).iter().any(|(label, _)| label.class() == Some("Solid"))),
        [true, false, true]
    );
    let (slope, _) = &at(&level, [1.0, 6.0])[0];
    assert_eq!(
        serde_json::to_value(slope.properties()).unwrap(),
        json!({"tile": 1, "tags": ["Solid", "Moss"], "data": "slippery"})
    );

    let backdrop = edited(|project| project["defs"]["layers"][1]["parallaxFactorX"] = json!(0.2));
    assert!(at(&self::level(backdrop, &ReadOptions::new()).unwrap(), [1.0, 6.0]).is_empty());
}

#[test]
fn an_entity_lies_about_its_pivot_and_carries_its_fields() {
    let level = level(KEEP, &ReadOptions::new()).unwrap();
    let [.., coin, door, cellar] = level.pieces() else { panic!() };
    assert_eq!((coin.position(), door.position()), ([112.0, -36.0], [128.0, -24.0]));
    assert_eq!(
        coin.shape().unwrap().parts(),
        [Part::circle([0.0, 0.0], 3.0).named("Coin").sensor(true)]
    );
    assert_eq!(
        door.shape().unwrap().parts(),
        [Part::rect([-2.0, -16.0], [2.0, 0.0]).named("Door").sensor(true)]
    );
    let label = coin.label(None).unwrap();
    assert_eq!(
        (label.name(), label.properties()),
        (Some("c1"), &[("worth".into(), Value::Float(2.0))].into())
    );
    assert_eq!(cellar.level().unwrap().properties()["music"].as_str(), Some("cellar"));

    let locked = KEEP.replace(
        r#""fieldInstances": []"#,
        r#""fieldInstances": [{"__identifier": "Solid", "__value": true}]"#,
    );
    assert!(!at(&self::level(locked, &ReadOptions::new()).unwrap(), [28.0, 4.0])[0].1.is_sensor());
}

#[test]
fn worlds_are_read_one_at_a_time_and_linear_ones_end_to_end() {
    let two = edited(|project| {
        let levels = project["levels"].take();
        project["levels"] = json!([]);
        project["worlds"] = json!([
            {"identifier": "Tower", "worldLayout": "LinearVertical", "levels": [levels[1], levels[1]]},
            {"identifier": "Roof", "worldLayout": "Free", "levels": [levels[2]]},
        ]);
    });
    let tower = level(&two, &ReadOptions::new()).unwrap();
    assert_eq!(
        (tower.origin(), plan(&tower)),
        ([0.0; 2], ["#...", "#...", "##.."].repeat(2).into_iter().map(String::from).collect())
    );
    assert_eq!(plan(&level(&two, &ReadOptions::new().with_levels(["Roof"])).unwrap()), ["####"; 3]);
    assert_eq!(names(&art(&two, &ReadOptions::new()))[2], "Roof/Attic/Map");
    assert_refused(
        level(&two, &ReadOptions::new().with_levels(["Moat"])),
        &["no level \"Moat\"", "Roof/Attic"],
    );
}

#[test]
fn a_levels_own_file_and_an_old_grid_are_read() {
    let alone = with_files(KEEP.as_bytes(), |files| {
        Level::read("keep/Cellar.ldtkl", &ReadOptions::new(), lookup(files))
    });
    assert_eq!(plan(&alone.unwrap()), ["#...", "#...", "##.."]);

    let old = edited(|project| {
        let layer = project["levels"][2]["layerInstances"][0].as_object_mut().unwrap();
        layer.remove("intGridCsv");
        layer.insert("intGrid".into(), json!([{"coordId": 5, "v": 2}, {"coordId": 6, "v": 0}]));
    });
    assert_eq!(
        plan(&level(old, &ReadOptions::new().with_levels(["Attic"])).unwrap()),
        ["....", ".#..", "...."]
    );
}

#[test]
fn as_art_each_layer_is_a_frame_of_merged_cells() {
    let art = art(KEEP, &ReadOptions::new().with_pivot([0.0, 0.0]));
    assert_eq!(names(&art), ["Hall/Map", "Hall/Props", "Hall/Things", "Cellar/Map", "Attic/Map"]);
    let stone = |min, max| Part::rect(min, max).named("stone");
    let parts = |index: usize| art.sprites()[index].drawn().shape().parts();
    assert_eq!(parts(3), [stone([2.0, 0.0], [10.0, 16.0]), stone([2.0, 16.0], [18.0, 24.0])]);
    assert_eq!(parts(4), [stone([0.0, 0.0], [32.0, 24.0])]);
    let props = art.sprites()[1].drawn().shape().at(Pose::IDENTITY).unwrap();
    assert_eq!(
        [[1.0, 6.0], [6.0, 1.0]].map(|at| graze2d::contains(props, at).unwrap().is_some()),
        [true, false]
    );
    assert_eq!(crate::rows(&art.sprites()[0])[1][..8], *"##......");
    assert_eq!(art.linked_files().len(), 2);

    let bare = self::art(&edited(|project| project["levels"] = json!([])), &ReadOptions::new());
    assert_eq!(names(&bare), ["Rocks_0", "Rocks_1", "Rocks_2"]);
    assert_eq!(
        (bare.sprites()[2].is_drawn(), bare.sprites()[2].drawn().class()),
        (false, Some("Moss"))
    );
}

#[test]
fn faults_are_named_with_their_place() {
    let map = |key: &str, value: Json| {
        edited(|project| project["levels"][0]["layerInstances"][2][key] = value)
    };
    let open = |text: &str| level(text, &ReadOptions::new());
    assert_refused(
        open(&map("__cWid", json!(5))),
        &["level \"Hall\"", "layer \"Map\"", "5x3 cells"],
    );
    assert_refused(open(&map("__gridSize", json!(0))), &["layer \"Map\"", "no size"]);
    assert_refused(open(&map("__pxTotalOffsetX", json!(1e12))), &["too far"]);
    assert_refused(
        open(&KEEP.replace("keep/Cellar", "keep/Lost")),
        &["level \"Cellar\"", "Lost.ldtkl"],
    );
    assert_refused(open(&KEEP[..KEEP.len() / 2]), &["keep.ldtk", "line"]);
    let vast = edited(|project| {
        project["levels"][0]["layerInstances"][1]["__cHei"] = json!(4_000_000_000_u32)
    });
    assert_refused(open(&vast), &["too large"]);
}
