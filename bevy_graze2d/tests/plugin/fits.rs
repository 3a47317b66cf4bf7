//! Fits are made in the background, once.

use crate::game::*;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_graze2d::prelude::*;

/// A row of two discs of different radii, each in a square of `side` pixels.
fn discs(game: &mut Game, side: u32) -> Sprite {
    let pixel = |x: u32, y: u32| {
        let from_center = UVec2::new(x % side, y).as_vec2() / side as f32 - 0.5;
        if from_center.length() < 0.25 + 0.2 * (x / side) as f32 { '#' } else { '.' }
    };
    let rows =
        Vec::from_iter((0..side).map(|y| String::from_iter((0..2 * side).map(|x| pixel(x, y)))));
    let image = game.add(image(&Vec::from_iter(rows.iter().map(|row| &row[..]))));
    let layout = game.add(TextureAtlasLayout::from_grid(UVec2::splat(side), 2, 1, None, None));
    Sprite::from_atlas_image(image, layout.into())
}

fn show(game: &mut Game, entity: Entity, index: usize) {
    game.edit(entity).get_mut::<Sprite>().unwrap().texture_atlas.as_mut().unwrap().index = index;
    game.update();
}

#[test]
fn a_whole_atlas_is_fitted_while_frames_go_on() {
    let mut game = Game::new();
    let sprite = discs(&mut game, 300);
    let entity = game.spawn((sprite, Collider::from_sprite()));
    assert!(!colliders_ready(game.world()));
    game.settle();
    assert_eq!([70.0, 80.0].map(|x| game.is_solid([x, 0.0])), [true, false]);
    // It is too large for a stand-in, so only a fit that was ready can be there in one frame.
    show(&mut game, entity, 1);
    assert_eq!([130.0, 140.0].map(|x| game.is_solid([x, 0.0])), [true, false]);
    assert!(colliders_ready(game.world()));
}

#[test]
fn an_animation_with_an_off_centre_anchor_makes_each_shape_once() {
    let mut game = Game::new();
    let sprite = discs(&mut game, 16);
    let entity = game.spawn((sprite, Anchor::BOTTOM_LEFT, Collider::from_sprite()));
    game.settle();
    let [a, b, c, d] = [0, 1, 0, 1].map(|index| {
        show(&mut game, entity, index);
        game.ask(|it| {
            let body = it.body(entity).unwrap();
            it.view().posed(body).unwrap().shape().clone()
        })
    });
    assert_ne!(a, b);
    assert!(std::ptr::eq(a.parts(), c.parts()) && std::ptr::eq(b.parts(), d.parts()));
}
