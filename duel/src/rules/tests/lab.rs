use graze2d::Part;
use graze2d_fit::{Background, Mask, Settings};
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
        assert_eq!((game.hangar.kind, design.picture.mask.solid_count()), (Kind::Default, 918));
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

/// The match that `graze show` finds: the file's parts against the pixels that its settings make solid.
fn shown_match(design: &Design, load: &Command) -> f64 {
    let Command::Load { png, .. } = load else { unreachable!() };
    let file: Colliders = design.collider_file().unwrap().parse().unwrap();
    let (frame, mut settings) = (&file.frames()[0], Settings::default());
    let Value::Map(keys) = &frame.extras()["fit"] else { panic!("no settings") };
    if let Some(&Value::Int(alpha)) = keys.get("alpha") {
        settings = settings.with_alpha(alpha as u8);
    }
    if keys.get("background").and_then(Value::as_str) == Some("auto") {
        settings = settings.with_background(Background::Auto);
    }
    let (sheet, [width, height]) = (crate::art::Sheet::decode(png).unwrap(), frame.size());
    let mask = Mask::from_rgba(width, height, sheet.frame(0).as_flattened(), &settings).unwrap();
    graze2d_fit::score(&mask, frame.shape().parts(), frame.pivot())
}

#[test]
fn the_alpha_steps_through_what_leaves_a_pixel_and_is_saved() {
    let load = picture([30, 8], |x, _| [9, 9, 9, [10, 40, 100][x as usize / 10]]);
    let mut game = game(Mode::Lab, 1);
    game.apply(&load).unwrap();
    for expected in [(Some(1), 240), (Some(32), 160), (Some(64), 80), (None, 80)] {
        game.apply(&Command::NextAlpha).unwrap();
        let design = &game.hangar.designs[0];
        assert_eq!((design.picture.settings.alpha(), design.picture.mask.solid_count()), expected);
        assert!(design.score > 0.95 && design.score == shown_match(design, &load));
    }
    let refusal = game.apply(&Command::ToggleBackground).unwrap_err();
    assert!(refusal.to_string().contains("has clear pixels"));
}

#[test]
fn a_background_is_drawn_only_while_it_is_solid() {
    let load =
        picture([8, 8], |x, y| if x / 2 == 1 && y / 2 == 1 { [9, 9, 9, 255] } else { [255; 4] });
    let mut game = game(Mode::Lab, 1);
    game.apply(&load).unwrap();
    for solid in [4, 64, 4] {
        let design = &game.hangar.designs[0];
        let drawn = design.sheet().frame(0).iter().filter(|pixel| pixel[3] > 0).count();
        assert_eq!((design.picture.mask.solid_count(), drawn as u64), (solid, solid));
        assert!(design.score > 0.95 && design.score == shown_match(design, &load));
        game.apply(&Command::ToggleBackground).unwrap();
    }
}

#[test]
fn the_caption_counts_what_was_fitted() {
    let mut game = game(Mode::Lab, 1);
    game.apply(&picture([1, 1], |_, _| [9; 4])).unwrap();
    game.apply(&Command::Fewer).unwrap();
    let circles = game.hangar.designs[0].shape.parts().len();
    let name = game.hangar.name(Kind::Circles);
    assert!(circles < 12 && name.starts_with(&format!("{circles} fitted")), "{name}");
    assert!(name.ends_with("(up to 12)"));
    (0..2).for_each(|_| game.apply(&Command::NextCollider).unwrap());
    assert_eq!(game.hangar.name(Kind::Polygon), "polygon of 4 vertices (up to 32)");
    assert_eq!(game.hangar.name(Kind::Circles), "up to 12 fitted circles");
}

#[test]
fn a_kind_that_is_refused_is_passed_over_with_the_reason() {
    let mut game = game(Mode::Lab, 1);
    (0..2).for_each(|_| game.apply(&Command::NextCollider).unwrap());
    assert_eq!(game.hangar.kind, Kind::Exact);
    game.apply(&picture([800, 800], |x, y| [if (x + y) % 2 == 0 { 255 } else { 0 }; 4])).unwrap();
    let refusal = game.hangar.refusal.as_ref().unwrap();
    assert!(refusal.starts_with("skipped exact pixels: the image is too detailed"), "{refusal}");
    assert_eq!(game.hangar.kind, Kind::Circle);
}

#[test]
fn a_hit_on_a_collider_of_one_part_is_named_by_its_place() {
    for (facing, place) in
        [(UP, "nose"), (DOWN, "tail"), (RIGHT, "left wing"), (-RIGHT, "right wing")]
    {
        let mut game = game(Mode::Lab, 1);
        game.apply(&picture([8, 8], |_, _| [9; 4])).unwrap();
        // The shot crosses the edge of the field on its way.
        put(&mut game, 0, [100.0, 150.0], DOWN);
        put(&mut game, 1, [100.0, 30.0], facing);
        let hit = shoot(&mut game).unwrap();
        assert_eq!((hit.shape.parts().len(), hit.part_name()), (1, place));
    }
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
