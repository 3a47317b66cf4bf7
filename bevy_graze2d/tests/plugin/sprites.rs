use crate::game::*;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_graze2d::fit::{Mode, Settings};
use bevy_graze2d::io::Colliders;
use bevy_graze2d::prelude::*;

/// Two frames, with no symmetry.
const SHEET: [&str; 3] = ["##.....#", "#......#", "#....###"];
const FILE: &str = r#"{"format": "graze2d", "version": 1, "frames": [
    {"name": "hook", "size": [4, 3], "pivot": [1, 3],
     "parts": [{"type": "rect", "min": [-1, -3], "max": [0, 0]}, {"type": "rect", "min": [0, -3], "max": [1, -2]}]},
    {"name": "boot", "size": [4, 3], "pivot": [0, 0],
     "parts": [{"type": "polygon", "outline": [[3, 0], [4, 0], [4, 3], [1, 3], [1, 2], [3, 2]]}]}
]}"#;

fn file(game: &mut Game, text: &str) -> Handle<ColliderFile> {
    game.add(text.parse::<Colliders>().unwrap().into())
}

fn sheet(game: &mut Game, index: usize) -> Sprite {
    let layout = game.add(TextureAtlasLayout::from_grid(UVec2::new(4, 3), 2, 1, None, None));
    Sprite::from_atlas_image(game.add(image(&SHEET)), TextureAtlas { layout, index })
}

fn exact() -> Collider {
    Collider::fitted(Settings::new(Mode::Exact))
}

/// Holds the collider to the pixel that Bevy's own picking finds at each point.
fn assert_matches_art(game: &mut Game, entity: Entity) {
    game.update();
    let sprite = game.world().get::<Sprite>(entity).unwrap().clone();
    let anchor = *game.world().get::<Anchor>(entity).unwrap();
    let global = *game.world().get::<GlobalTransform>(entity).unwrap();
    let mut solid_points = 0;
    for index in 0..20 * 20 {
        let local = Vec2::new((index % 20) as f32, (index / 20) as f32) - 9.7;
        let world = game.world();
        let pixel =
            sprite.compute_pixel_space_point(local, anchor, world.resource(), world.resource());
        let drawn =
            pixel.is_ok_and(|pixel| SHEET[pixel.y as usize].as_bytes()[pixel.x as usize] == b'#');
        let point = global.transform_point(local.extend(0.0)).xy();
        assert_eq!(game.is_solid(point), drawn, "{local} of {sprite:?} at {anchor:?}");
        solid_points += usize::from(drawn);
    }
    assert!(solid_points > 0);
}

#[test]
fn fitted_and_loaded_colliders_follow_flip_anchor_size_and_atlas_index() {
    for fitted in [true, false] {
        let mut game = Game::new();
        let collider = if fitted { exact() } else { Collider::from_file(file(&mut game, FILE)) };
        let transform = at(30.0, -20.0)
            .with_rotation(Quat::from_rotation_z(0.5))
            .with_scale(Vec3::new(-2.0, 2.0, 1.0));
        let entity = game.spawn((collider, transform));
        let frames = [sheet(&mut game, 0), sheet(&mut game, 1)];
        for case in 0..16 {
            let [flip_x, flip_y, sized, second] = [1, 2, 4, 8].map(|bit| case & bit != 0);
            let custom_size = sized.then_some(Vec2::new(8.0, 9.0));
            game.edit(entity).insert(Sprite {
                flip_x,
                flip_y,
                custom_size,
                ..frames[usize::from(second)].clone()
            });
            for anchor in [Anchor::CENTER, Anchor::BOTTOM_LEFT, Anchor(Vec2::new(0.25, 0.5))] {
                game.edit(entity).insert(anchor);
                assert_matches_art(&mut game, entity);
            }
        }
    }
}

#[test]
fn a_fit_takes_the_whole_image_or_the_sprites_rect() {
    let mut game = Game::new();
    let (framed, entity) = (sheet(&mut game, 1), game.spawn(exact()));
    let (whole, rect) =
        (Sprite::from_image(framed.image.clone()), Some(Rect::new(1.0, 0.0, 4.0, 2.0)));
    for sprite in [whole.clone(), Sprite { rect, ..whole }, Sprite { rect, ..framed }] {
        game.edit(entity).insert(sprite);
        assert_matches_art(&mut game, entity);
    }
}

#[test]
fn a_sprite_that_keeps_its_proportions_has_a_collider_that_does() {
    use SpriteScalingMode::{FitCenter, FitEnd, FitStart};
    for (mode, left) in [(FitCenter, -4.0), (FitStart, -10.0), (FitEnd, 2.0)] {
        let mut game = Game::new();
        let (image_mode, custom_size) = (SpriteImageMode::Scale(mode), Some(Vec2::new(20.0, 6.0)));
        let sprite = Sprite { image_mode, custom_size, ..sheet(&mut game, 0) };
        game.spawn((sprite, exact()));
        game.update();
        assert_eq!(
            [-0.1, 0.1, 3.9, 4.1].map(|x| game.is_solid([left + x, 2.0])),
            [false, true, true, false]
        );
    }
}

#[test]
fn a_sprite_of_one_colour_is_a_rectangle() {
    let mut game = Game(App::new());
    game.add_plugins((DefaultPlugins.build().disable::<LogPlugin>(), Graze2dPlugin::default()));
    game.spawn((Sprite::from_color(Color::WHITE, Vec2::new(40.0, 6.0)), Collider::from_sprite()));
    game.finish();
    game.update();
    let points = [[19.9, 2.9], [-19.9, -2.9], [20.1, 0.0], [0.0, -3.1]];
    assert_eq!(points.map(|point| game.is_solid(point)), [true, true, false, false]);
}

#[test]
fn the_default_fit_of_a_faint_sprite_keeps_its_thin_barrel() {
    let (hull, barrel) = ("#".repeat(30) + &".".repeat(18), "#".repeat(48));
    let mut rows = [hull.as_str(); 30];
    rows[15] = &barrel;
    let mut art = image(&rows);
    art.data.iter_mut().flatten().for_each(|byte| *byte /= 4);
    let mut game = Game::new();
    let sprite = Sprite::from_image(game.add(art));
    game.spawn((sprite, Collider::from_sprite()));
    game.update();
    assert_eq!([[-9.0, 0.0], [15.0, 9.0]].map(|point| game.is_solid(point)), [true, false]);
    // The barrel's last pixel is about (23.5, -0.5), and the fit may stray from it by 1.5.
    let near_tip = |index: u16| Vec2::new(21.0, -3.0 + f32::from(index) / 64.0);
    assert!((0..320).any(|index| game.is_solid(near_tip(index))));
}

#[test]
fn with_no_sprite_a_frames_pivot_is_the_origin_and_y_points_up() {
    let mut game = Game::new();
    let (file, sprite) = (file(&mut game, FILE), sheet(&mut game, 1));
    let entity = game.spawn((Collider::from_frame(file, "hook"), sprite));
    game.update();
    assert!(
        game.is_solid([-0.5, 1.0]) && !game.is_solid([0.5, 2.5]),
        "the name outranks the index"
    );
    game.edit(entity).remove::<Sprite>();
    game.update();
    assert_eq!([2.5, 0.5, -2.5].map(|y| game.is_solid([0.5, y])), [true, false, false]);
}

#[test]
fn a_plain_shape_mirrors_with_its_sprite() {
    let mut game = Game::new();
    let sprite = Sprite { flip_x: true, ..sheet(&mut game, 0) };
    let entity = game.spawn((collider([Part::circle([1.0, 1.0], 0.25)]), sprite));
    game.update();
    assert!(game.is_solid([-1.0, 1.0]) && !game.is_solid([1.0, 1.0]));
    game.edit(entity).insert(Anchor::BOTTOM_LEFT);
    game.update();
    assert!(game.is_solid([3.0, 1.0]));
}

#[test]
fn a_one_way_part_of_a_file_still_faces_up() {
    let mut game = Game::new();
    let ledge = r#"{"format": "graze2d", "version": 1, "frames": [{"name": "ledge", "parts":
        [{"type": "rect", "min": [-9, 0], "max": [9, 2], "one_way": [0, -1]}]}]}"#;
    let ledge = file(&mut game, ledge);
    game.spawn(Collider::from_file(ledge));
    assert_eq!(crate::queries::falls_and_rises(&mut game), [1.0, 10.0]);
}

#[test]
fn a_changed_image_or_layout_is_fitted_again_with_no_events() {
    let mut game = Game::new();
    let sprite = sheet(&mut game, 0);
    let (art, layout) = (sprite.image.id(), sprite.texture_atlas.as_ref().unwrap().layout.id());
    let (entity, around) = (game.spawn((sprite, exact())), game.spawn(ball(9.0).sensor(true)));
    let is_solid = |game: &mut Game| {
        game.ask(|it| {
            it.at_point(Vec2::new(1.5, 0.0), Filter::ALL.solid_only()).unwrap().count() > 0
        })
    };
    assert_eq!((game.step(), is_solid(&mut game)), (vec![began(entity, around)], false));
    game.world_mut()
        .resource_mut::<Assets<TextureAtlasLayout>>()
        .get_mut(layout)
        .unwrap()
        .textures
        .reverse();
    assert_eq!((game.step(), game.step(), is_solid(&mut game)), (vec![], vec![], true));
    game.world_mut().resource_mut::<Assets<Image>>().insert(art, image(&["....#..."; 3])).unwrap();
    assert_eq!((game.step(), game.step(), is_solid(&mut game)), (vec![], vec![], false));
}

#[test]
fn art_that_gives_no_collider_warns_once_with_the_cause() {
    let mut game = Game::new();
    let (file, sprite) = (file(&mut game, FILE), sheet(&mut game, 7));
    let no_pixels = Sprite::from_image(game.add(Image { data: None, ..image(&SHEET) }));
    for (collider, sprite, cause) in [
        (Collider::from_file(file.clone()), Some(sprite.clone()), "no frame 7: it has 2"),
        (Collider::from_frame(file, "hat"), None, "no frame named \"hat\""),
        (exact(), None, "no Sprite"),
        (exact(), Some(no_pixels), "MAIN_WORLD"),
        (
            exact(),
            Some(Sprite { rect: Some(Rect::new(-1.0, 0.0, 1e30, 2.0)), ..sprite.clone() }),
            "outside the image",
        ),
        (exact(), Some(Sprite { custom_size: Some(Vec2::ZERO), ..sprite.clone() }), "size is zero"),
        (Collider::fitted(Settings::new(Mode::Match(f32::NAN))), Some(sprite), "NaN"),
        (ball(1.0).one_way(Vec2::ZERO), None, "direction"),
    ] {
        let entity = game.spawn(collider);
        if let Some(sprite) = sprite {
            game.edit(entity).insert(sprite);
        }
        game.update();
        game.update();
        let warnings = warnings();
        assert!(warnings.len() == 1 && warnings[0].contains(cause), "{cause}: {warnings:?}");
        assert_eq!(game.ask(|it| it.body(entity)), None);
    }
}
