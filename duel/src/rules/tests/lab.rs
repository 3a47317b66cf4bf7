use graze2d::Part;
use graze2d_fit::{Background, Settings};
use graze2d_io::{Art, Colliders, ReadOptions, Value};

use super::*;

fn picture(size: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 4]) -> Command {
    let pixels: Vec<_> =
        (0..size[0] * size[1]).map(|index| pixel(index % size[0], index / size[0])).collect();
    Command::Load {
        name: "my.ship.png".to_owned(),
        png: crate::art::encode(size, &pixels).unwrap(),
    }
}

#[test]
fn a_bigger_budget_fits_better() {
    let mut game = game(Mode::Lab, 1);
    for kind in [Kind::Circles, Kind::Polygon] {
        while game.hangar.kind != kind {
            game.apply(&Command::NextCollider).unwrap();
        }
        let before = game.hangar.designs[0].score;
        game.apply(&Command::More).unwrap();
        assert!(game.hangar.kind == kind && game.hangar.designs[0].score > before);
    }
}

#[test]
fn a_picture_of_any_size_can_be_flown_shot_at_and_saved() {
    let mut game = game(Mode::Duel, 1);
    for size in [[1, 1], [300, 200], [3, 40]] {
        game.apply(&picture(size, |_, _| [9, 9, 9, 254])).unwrap();
        assert_eq!(shoot(&mut game).unwrap().target, Actor::Target);
        let file: Colliders = game.hangar.designs[0].collider_file().unwrap().parse().unwrap();
        let frame = file.frame("my.ship").unwrap();
        assert_eq!((frame.size(), frame.shape()), (size, &game.hangar.designs[0].shape));
    }
}

#[test]
fn it_starts_with_the_default_fit_and_saves_what_graze_fit_would() {
    let (plain, keyed) =
        (Settings::default(), Settings::default().with_background(Background::Auto));
    let faint = ([9, 9, 9, 70], [9, 9, 9, 20], plain);
    let opaque = ([9, 9, 9, 255], [0; 4], plain);
    let on_white = ([9, 9, 9, 255], [255; 4], keyed);
    for (ink, ground, settings) in [faint, opaque, on_white] {
        // A tank, whose barrel is a fiftieth of its area.
        let is_solid =
            |x, y| (2..32).contains(&x) && (2..32).contains(&y) || (32..50).contains(&x) && y == 9;
        let load = picture([52, 34], |x, y| if is_solid(x, y) { ink } else { ground });
        let mut game = game(Mode::Lab, 1);
        game.apply(&load).unwrap();
        let design = &game.hangar.designs[0];
        assert_eq!((game.hangar.kind, design.mask.solid_count()), (Kind::Default, 918));
        assert!(design.score >= 0.95 && design.distance <= 1.5, "{}", game.hangar.caption());

        let Command::Load { name, png } = load else { unreachable!() };
        let art = Art::read(name, &ReadOptions::new(), |_| Ok(png.clone())).unwrap();
        let fitted = art.fit(&settings).unwrap();
        let saved: Colliders = design.collider_file().unwrap().parse().unwrap();
        let [saved, fitted] = [&saved, &fitted].map(|file| file.frame("my.ship").unwrap());
        assert!(
            saved.shape().parts().iter().map(Part::geometry).eq(fitted
                .shape()
                .parts()
                .iter()
                .map(Part::geometry))
        );
        assert_eq!(saved.extras()["fit"], fitted.extras()["fit"]);
        assert_eq!(saved.extras()["match"], Value::Float((design.score * 1e4).round() / 1e4));
    }
}

#[test]
fn the_worst_distance_shows_what_the_match_hides() {
    let mut game = game(Mode::Lab, 1);
    // A disc of radius 20 about (20, 20), and a whisker that ends 20 pixels past it.
    let is_solid = |x: u32, y: u32| (x as f32 - 19.5).hypot(y as f32 - 19.5) < 20.0 || y == 20;
    game.apply(&picture([60, 40], |x, y| [if is_solid(x, y) { 255 } else { 0 }; 4])).unwrap();
    while game.hangar.kind != Kind::Circle {
        game.apply(&Command::NextCollider).unwrap();
    }
    let Design { score, distance, .. } = game.hangar.designs[0];
    assert!(score > 0.95 && (distance - 20.0).abs() < 1.0, "{score} {distance}");
    assert!(game.hangar.caption().ends_with(&format!("{score:.3}, worst {distance:.1} px")));
}

#[test]
fn a_bad_picture_is_explained_and_changes_nothing() {
    let mut game = game(Mode::Duel, 0);
    play(&mut game, 50, IDLE);
    let before = game.state_hash().unwrap();
    let text = Command::Load { name: "notes.png".to_owned(), png: b"not a picture".to_vec() };
    let cases = [
        (text, "notes.png: not a readable PNG"),
        (picture([4, 4], |_, _| [0; 4]), "blank"),
        (picture([4097, 1], |_, _| [9; 4]), "limit of 4096"),
    ];
    for (command, cause) in cases {
        let message = format!("{:#}", game.apply(&command).unwrap_err());
        assert!(message.contains(cause), "{message}");
        assert_eq!(game.state_hash().unwrap(), before);
    }
}
