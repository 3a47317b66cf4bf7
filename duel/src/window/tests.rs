//! The window's behaviour, without a window.

use clap::Parser;
use graze2d::Vec2;
use serde_json::{Value, json};

use super::App;
use crate::draw::{Key, Readout, SIZE};
use crate::options::Options;
use crate::rules::{Game, Mode};

const PLAYER: &[u8] = include_bytes!("../../art/player.png");
const VERSION_1: &[u8] = include_bytes!("../../tests/version-1.replay.json");

/// A name and its bytes.
type File<'a> = (&'a str, &'a [u8]);

/// Presses a key for each character, with `<` for Esc, and plays a tick for each `.`.
fn play(app: &mut App, keys: &str) {
    for key in keys.chars() {
        app.attempt(|app| match key {
            '.' => app.tick(),
            '<' => app.press(Key::Escape),
            _ => app.press(Key::Character(key)),
        });
    }
    app.paint().unwrap();
}

fn after(keys: &str) -> App {
    let mut app = App::new(Options::parse_from(["duel", "--seed=1", "--bullets=1000"])).unwrap();
    play(&mut app, keys);
    app
}

fn drop_files(app: &mut App, files: &[File]) {
    let files = files.iter().map(|&(name, bytes)| (name.into(), bytes.to_vec()));
    app.attempt(|app| app.open(files.collect()));
    app.paint().unwrap();
}

fn game(app: &App) -> &Game {
    &app.session.current().unwrap().game
}

fn readout(app: &App) -> Value {
    Readout::of_game(game(app), &app.status).to_json()
}

#[test]
fn the_lab_is_found_as_it_was_left_and_a_replay_of_that_agrees() {
    let mut app = after("");
    drop_files(&mut app, &[("mine.png", PLAYER)]);
    play(&mut app, "--t");
    let left = game(&app).hangar.designs[0].collider_file().unwrap();
    for away in ["<5", "<1..r<4.<5"] {
        play(&mut app, away);
        assert_eq!(game(&app).hangar.designs[0].collider_file().unwrap(), left);
    }
    play(&mut app, "...");
    let replay = app.session.current().unwrap().replay().unwrap().to_json().unwrap();
    drop_files(&mut app, &[("game.json", replay.as_bytes())]);
    play(&mut app, "......");
    assert!(app.status.replay.is_some_and(|replay| replay.is_over && !replay.differs));
    assert_eq!(game(&app).hangar.designs[0].collider_file().unwrap(), left);
}

#[test]
fn a_wrong_drop_is_named_for_what_it_is_and_changes_nothing() {
    let colliders = game(&after("5")).hangar.designs[0].collider_file().unwrap();
    let jpeg = b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01\x01";
    let cases: [(&[File], &str); 6] = [
        (&[("ship.jpg", jpeg)], "ship.jpg: this is a JPEG picture"),
        (&[("ship.png", jpeg)], "ship.png: this is a JPEG picture"),
        (&[("a.png", PLAYER), ("b.png", PLAYER)], "2 files were dropped"),
        (&[("moth.colliders.json", colliders.as_bytes())], "but a collider file"),
        (&[("moth.txt", colliders.as_bytes())], "but a collider file"),
        (&[], "a folder"),
    ];
    for (files, cause) in cases {
        let mut app = after("3.<v");
        drop_files(&mut app, files);
        assert!(app.status.notice.as_ref().unwrap().contains(cause), "{:?}", app.status.notice);
        assert!(app.status.replay.is_some() && game(&app).setup.mode == Mode::Rocks);
    }
}

#[test]
fn a_notice_takes_the_briefings_place_and_goes_at_the_next_command() {
    for command in ["o", "<", "r"] {
        let mut app = after("1");
        assert!(app.status.briefing(game(&app)).is_some());
        drop_files(&mut app, &[]);
        assert!(app.status.notice.is_some() && app.status.briefing(game(&app)).is_none());
        play(&mut app, command);
        assert_eq!(app.status.notice, None);
    }
}

#[test]
fn a_pause_always_has_one_sign() {
    for (keys, banner, tag) in [("1p", Some("PAUSED"), None), ("1po", None, Some("PAUSED"))] {
        let app = after(keys);
        let headline = app.status.banner(game(&app)).map(|banner| banner.headline);
        assert_eq!((headline.as_deref(), app.status.tag(game(&app)).as_deref()), (banner, tag));
        assert_eq!(app.status.briefing(game(&app)), None);
    }
}

#[test]
fn the_storm_shows_no_collision_time_but_that_of_its_present_count() {
    let is_timed = |app: &App| readout(app)["lines"][1].as_str().unwrap().ends_with(" ms");
    let mut app = after("4..p");
    assert!(is_timed(&app));
    play(&mut app, "+");
    assert!(!is_timed(&app) && readout(&app)["lines"][0] == "5,000 bullets, 241 ships");
    play(&mut app, "p.");
    assert!(is_timed(&app));
}

#[test]
fn a_replay_is_marked_and_says_if_it_ends_otherwise() {
    let mut app = after(&format!("1{}<v......", ".".repeat(30)));
    assert_eq!(readout(&app)["alerts"], json!(["REPLAY 0.1 of 0.5 s"]));
    let edited = str::from_utf8(VERSION_1).unwrap().replace("e9e8", "0000");
    drop_files(&mut app, &[("game.json", edited.as_bytes())]);
    play(&mut app, &".".repeat(360));
    let banner = app.status.banner(game(&app)).unwrap();
    assert_eq!(banner.headline, "END OF REPLAY");
    assert!(banner.detail.unwrap().contains("did not end as recorded"));
}

#[test]
fn every_button_that_is_offered_can_be_clicked() {
    for keys in ["1.<", "1", "4", "5", "5.<v"] {
        let app = after(keys);
        let offered = match keys.ends_with('<') {
            true => Readout::of_title(&app.status).to_json(),
            false => readout(&app),
        };
        let points = (0..SIZE[0] * SIZE[1]).step_by(7).map(|i| [i % SIZE[0], i / SIZE[0]]);
        let mut found = Vec::new();
        for key in points.filter_map(|at| app.painter.key_at(Vec2::from(at.map(|v| v as f32)))) {
            found.extend((!found.contains(&key)).then_some(key));
        }
        assert_eq!(found.len(), offered["buttons"].as_array().unwrap().len(), "{keys}");
        assert_eq!(found.contains(&Key::Character('s')), keys.starts_with('5'));
    }
}

#[test]
fn names_outside_ascii_are_told_apart() {
    let pictures = ["h?ros.png", "héros.png", "hèros.png", "h船ros.png"].map(|name| {
        let mut app = after("");
        drop_files(&mut app, &[(name, PLAYER)]);
        app.painter.pixels()[..SIZE[0] as usize * 56].to_vec()
    });
    assert!((1..4).all(|index| !pictures[..index].contains(&pictures[index])));
}
