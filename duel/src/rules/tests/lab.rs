use graze2d_io::Colliders;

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
        let before = game.hangar.designs[0].score;
        game.apply(&Command::More).unwrap();
        assert!(game.hangar.kind == kind && game.hangar.designs[0].score > before);
        game.apply(&Command::NextCollider).unwrap();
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
fn faint_pictures_and_pictures_on_a_plain_ground_are_understood() {
    for (ink, ground) in [([9, 9, 9, 70], [0; 4]), ([9, 9, 9, 255], [255; 4])] {
        let mut game = game(Mode::Lab, 1);
        game.apply(&picture([10, 10], |x, y| if x / 3 == 1 && y / 4 == 1 { ink } else { ground }))
            .unwrap();
        assert_eq!(game.hangar.designs[0].mask.solid_count(), 12);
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
