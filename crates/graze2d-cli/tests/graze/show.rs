use std::io::Cursor;

use font8x8::{BASIC_FONTS, UnicodeFonts};

use crate::project::Project;

/// The width of a picture, and its pixels.
fn open(project: &Project, name: &str) -> (usize, Vec<[u8; 4]>) {
    let mut reader = png::Decoder::new(Cursor::new(project.read(name))).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    (info.width as usize, bytes.as_chunks().0.to_vec())
}

fn share(project: &Project, name: &str, test: fn(&[u8; 4]) -> bool) -> f64 {
    let (_, pixels) = open(project, name);
    pixels.iter().filter(|pixel| test(pixel)).count() as f64 / pixels.len() as f64
}

fn is_red(&[red, green, blue, _]: &[u8; 4]) -> bool {
    red > 180 && green < 80 && blue < 80
}

#[test]
fn a_preview_is_the_enlarged_art_under_its_collider() {
    let project = Project::new();
    project.draw("a.png", &["#.", ".."]);
    project.run(0, "fit a.png --exact --out a.json --preview fit.png");
    let (width, pixels) = open(&project, "fit.png");
    let [red, green, ..] = pixels[width / 4 * width + width / 4];
    assert!(width >= 600 && red > 180 && green > 30, "the top left pixel is red, tinted green");
    assert!(!is_red(&pixels[width / 4 * width + width * 3 / 4]));

    for line in ["show a.json --out show.png", "show a.json a.png --out show.png"] {
        project.run(0, line);
        assert!(project.read("show.png") == project.read("fit.png"));
    }
}

/// Whether the caption of a picture of one frame, whose letters are 16 pixels, has these words.
fn has_words(project: &Project, name: &str, words: &str) -> bool {
    let (width, pixels) = open(project, name);
    let glyphs = Vec::from_iter(words.chars().map(|letter| BASIC_FONTS.get(letter).unwrap()));
    let is_lit = |x: usize, y: usize| glyphs[x / 16][y / 2] >> (x % 16 / 2) & 1 == 1;
    let dots = || (0..16 * glyphs.len()).flat_map(|x| (0..16).map(move |y| (x, y)));
    (0..pixels.len()).any(|corner| {
        dots().all(|(x, y)| {
            pixels.get(corner + y * width + x).is_some_and(|dot| (dot[2] > 150) == is_lit(x, y))
        })
    })
}

#[test]
fn a_preview_has_the_worst_distance_beside_the_match() {
    let project = Project::new();
    project.draw("a.png", &["########", "########", "########", "########"]);
    project.run(0, "fit a.png --out a.json --preview fit.png");
    assert!(has_words(&project, "fit.png", "match 1.000, worst 0.0 px"));

    project.edit("a.json", |file| {
        file["frames"][0]["parts"] =
            serde_json::json!([{"type": "rect", "min": [-4, -2], "max": [1, 2]}]);
    });
    project.run(0, "show a.json --out show.png");
    assert!(has_words(&project, "show.png", "match 0.625, worst 3.0 px"));
}

#[test]
fn show_finds_each_frame_in_the_image_that_it_is_given() {
    let project = Project::new();
    project.draw("strip.png", &["oo..", "..oo"]);
    project.draw("redrawn.png", &["##..", "..##"]);
    project.run(0, "fit strip.png --grid 2x2 --out a.json");
    project.run(0, "show a.json redrawn.png --out show.png");
    assert!(share(&project, "show.png", is_red) > 0.3);

    // With no sources, the frames' size gives the grid.
    project.edit("a.json", |file| {
        for frame in file["frames"].as_array_mut().unwrap() {
            frame.as_object_mut().unwrap().remove("source");
        }
    });
    project.run(0, "show a.json redrawn.png --frame 1 --out show.png");
    assert!(share(&project, "show.png", is_red) > 0.3);
    project.run(0, "show a.json --out show.png");
    assert!(share(&project, "show.png", is_red) == 0.0);
    assert!(share(&project, "show.png", |pixel| pixel[1] > 200 && pixel[0] < 100) > 0.0);
}

#[test]
fn show_warns_of_missing_art_and_refuses_bad_input() {
    let project = Project::new();
    project.draw("a.png", &["#."]);
    project.run(0, "fit a.png --out a.json");
    project.run(1, "show a.json --out a.png").says(&["an input"]);
    project.run(1, "show a.json gone.png --out show.png").says(&["gone.png"]);
    project.run(1, "show a.json --frame b --out show.png").says(&["no frame \"b\""]);
    project.run(2, "show a.json");
    std::fs::remove_file(project.path("a.png")).unwrap();
    project.run(0, "show a.json --out show.png").says(&["no art was found"]);
}

#[test]
fn extreme_frames_are_drawn() {
    let project = Project::new();
    let frames = r#"[
        {"name": "far", "size": [4000000000, 0], "pivot": [3e38, -3e38], "parts": [
            {"type": "circle", "center": [16777216, 0], "radius": 16777216}]},
        {"name": "", "parts": [{"type": "circle", "center": [0, 0], "radius": 0}]}]"#;
    project
        .write("a.json", format!(r#"{{"format": "graze2d", "version": 1, "frames": {frames}}}"#));
    project.run(0, "show a.json --out show.png");
    assert!(open(&project, "show.png").0 <= 3000);
}
