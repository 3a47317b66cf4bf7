//! Each way of drawing a sprite, with its collider held to the pixels that land on the screen. The
//! expected pixels are looked up from each point, with none of the plugin's or Bevy's code.

use crate::game::*;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_graze2d::fit::{Mode, Settings};
use bevy_graze2d::io::{Colliders, Frame, Place};
use bevy_graze2d::prelude::*;

/// Three pictures of 6 by 4 pixels, with no symmetry.
const SHEET: [&str; 4] =
    ["##.#.........#####", "#....#..#.......#.", "#.###...###.##..#.", "###..#..##..##...#"];
const SIZE: Vec2 = Vec2::new(6.0, 4.0);

fn exact() -> Settings {
    Settings::new(Mode::Exact)
}

fn is_opaque(rows: &[&str], pixel: Vec2) -> bool {
    rows[pixel.y as usize].as_bytes()[pixel.x as usize] == b'#'
}

/// The frame of a picture of `SHEET`, as `graze fit` records it.
fn frame(picture: u32, index: u32, rect: [u32; 4], trim: [i32; 2], rotation: u32) -> Frame {
    let rows = SHEET.map(|row| &row[6 * picture as usize..][..6]);
    let mut place = Place::default();
    (place.image, place.index, place.rect) = ("sheet.png".into(), index, rect);
    (place.trim, place.rotation) = (trim, rotation);
    let frame = Frame::fit(format!("p{picture}"), [6, 4], &image(&rows).data.unwrap(), &exact());
    frame.unwrap().with_place(place)
}

fn cell(picture: u32) -> Frame {
    frame(picture, picture, [6 * picture, 0, 6, 4], [0, 0], 0)
}

fn file(game: &mut Game, frames: impl IntoIterator<Item = Frame>) -> Collider {
    let mut colliders = Colliders::new();
    frames.into_iter().for_each(|frame| _ = colliders.push_frame(frame).unwrap());
    Collider::from_file(game.add(colliders.into()))
}

fn sprite(game: &mut Game, rows: &[&str], cells: &[URect], index: usize) -> Sprite {
    let image = image(rows);
    let layout = game.add(TextureAtlasLayout { size: image.size(), textures: cells.into() });
    Sprite::from_atlas_image(game.add(image), TextureAtlas { layout, index })
}

fn grid(game: &mut Game, index: usize) -> Sprite {
    sprite(game, &SHEET, &[0, 6, 12].map(|x| URect::new(x, 0, x + 6, 4)), index)
}

/// `drawn` takes a point from the top left corner of the centred sprite, with y down.
#[track_caller]
fn assert_draws(game: &mut Game, bundle: impl Bundle, size: Vec2, drawn: impl Fn(Vec2) -> bool) {
    let entity = game.spawn(bundle);
    game.settle();
    let steps = |side: f32| (-4..2 * side as i32 + 4).map(|step| step as f32 / 2.0 + 0.23);
    for from_corner in steps(size.y).flat_map(|y| steps(size.x).map(move |x| Vec2::new(x, y))) {
        let is_drawn =
            Rect::from_corners(Vec2::ZERO, size).contains(from_corner) && drawn(from_corner);
        let point = (from_corner - size / 2.0) * Vec2::new(1.0, -1.0);
        assert_eq!(game.is_solid(point), is_drawn, "at {from_corner}");
    }
    assert_eq!(warnings(), [""; 0]);
    game.edit(entity).despawn();
}

/// Holds a file's collider and a fitted one to the first picture, of which `pixel` is drawn at a point.
#[track_caller]
fn assert_both(size: Vec2, dress: impl Fn(Sprite) -> Sprite, pixel: impl Fn(Vec2) -> Vec2) {
    let game = &mut Game::new();
    for collider in [file(game, [0, 1, 2].map(cell)), Collider::fitted(exact())] {
        let sprite = dress(grid(game, 0));
        assert_draws(game, (sprite, collider), size, |at| is_opaque(&SHEET, pixel(at)));
    }
}

#[test]
fn a_tileset_with_gaps_gives_each_tile_its_own_shape_or_none() {
    let game = &mut Game::new();
    let collider = file(game, [frame(2, 0, [12, 0, 6, 4], [0, 0], 0)]);
    for index in 0..3 {
        let bundle = (grid(game, index), collider.clone());
        assert_draws(game, bundle, SIZE, |at| index == 2 && is_opaque(&SHEET, at + 12.0 * Vec2::X));
    }
}

#[test]
fn the_order_of_a_files_frames_does_not_matter() {
    let game = &mut Game::new();
    let collider = file(game, [1, 2, 0].map(cell));
    for index in 0..3 {
        let (bundle, left) = ((grid(game, index), collider.clone()), 6.0 * index as f32);
        assert_draws(game, bundle, SIZE, |at| is_opaque(&SHEET, at + left * Vec2::X));
    }
}

/// The second picture, trimmed: upright, turned clockwise, and turned the other way.
const PACKED: [&str; 3] = ["#..###.#.", "#####..##", "##..#.###"];

fn doubled(rows: &[&str]) -> Vec<String> {
    let wide = |row: &&str| String::from_iter(row.chars().flat_map(|pixel| [pixel; 2]));
    rows.iter().flat_map(|row| [wide(row), wide(row)]).collect()
}

#[test]
fn a_sheet_that_was_packed_again_at_another_resolution_keeps_its_colliders() {
    let double = doubled(&PACKED);
    let double = Vec::from_iter(double.iter().map(String::as_str));
    for (left, rotation) in [(0, 0), (0, 90), (6, 0), (6, 90)] {
        let game = &mut Game::new();
        let collider = file(game, [frame(1, 0, [20, 7, 3, 3], [2, 1], rotation)]);
        let bundle = (sprite(game, &double, &[URect::new(left, 0, left + 6, 6)], 0), collider);
        let drawn = |at| is_opaque(&double, at + left as f32 * Vec2::X);
        assert_draws(game, bundle, Vec2::splat(6.0), drawn);
    }
}

#[test]
fn a_faint_edge_that_only_the_small_sheet_kept_does_not_shrink_the_collider() {
    let game = &mut Game::new();
    let shape = Shape::new([Part::rect([1.5, 1.5], [19.5, 19.5])]).unwrap();
    let mut place = Place::default();
    (place.rect, place.trim) = ([50, 0, 19, 19], [1, 1]);
    let collider = file(game, [Frame::new("box", [32, 32], [0.0; 2], shape).with_place(place)]);
    let row = "#".repeat(36);
    let bundle = (sprite(game, &[&row[..]; 36], &[URect::new(0, 0, 36, 36)], 0), collider);
    assert_draws(game, bundle, Vec2::splat(36.0), |_| true);
}

#[test]
fn a_frame_with_no_place_is_found_within_a_packers_margin() {
    let game = &mut Game::new();
    let rows = [".....", ".###.", ".##..", ".#...", "....."];
    let corners = [[10, 20], [13, 20], [13, 21], [12, 21], [12, 22], [11, 22], [11, 23], [10, 23]];
    let shape = Shape::new([Part::polygon(corners.map(|at| IVec2::from(at).as_vec2()))]).unwrap();
    let collider = file(game, [Frame::new("stairs", [32, 32], [0.0; 2], shape)]);
    let bundle = (sprite(game, &rows, &[URect::new(0, 0, 5, 5)], 0), collider);
    assert_draws(game, bundle, Vec2::splat(5.0), |at| is_opaque(&rows, at));
}

#[test]
fn trimmed_and_rotated_frames_lie_on_their_pixels() {
    for (left, rotation) in [(0, 0), (3, 90), (6, 270)] {
        let placed = frame(1, 0, [left, 0, 3, 3], [2, 1], rotation);
        // A file of the first release has no places.
        for frame in [placed.clone().with_place(None), placed] {
            let game = &mut Game::new();
            let collider = file(game, [frame]);
            let bundle = (sprite(game, &PACKED, &[URect::new(left, 0, left + 3, 3)], 0), collider);
            let drawn = |at| is_opaque(&PACKED, at + left as f32 * Vec2::X);
            assert_draws(game, bundle, Vec2::splat(3.0), drawn);
        }
    }
}

#[test]
fn art_at_another_resolution_keeps_its_collider() {
    let game = &mut Game::new();
    let double = doubled(&SHEET);
    let double = Vec::from_iter(double.iter().map(String::as_str));
    let sprite = sprite(game, &double, &[0, 12, 24].map(|x| URect::new(x, 0, x + 12, 8)), 2);
    let bundle = (sprite, file(game, [2, 0, 1].map(cell)));
    assert_draws(game, bundle, 2.0 * SIZE, |at| is_opaque(&double, at + 24.0 * Vec2::X));
}

#[test]
fn a_rect_crops_the_collider() {
    let cropped = |sprite| Sprite { rect: Some(Rect::new(2.0, 1.0, 6.0, 4.0)), ..sprite };
    assert_both(Vec2::new(4.0, 3.0), cropped, |at| at + Vec2::new(2.0, 1.0));
    // With no atlas it may span two frames.
    let rect = Some(Rect::new(3.0, 0.0, 10.0, 4.0));
    let spanning = |sprite| Sprite { rect, texture_atlas: None, ..sprite };
    let game = &mut Game::new();
    let bundle = (spanning(grid(game, 0)), Collider::fitted(exact()));
    assert_draws(game, bundle, Vec2::new(7.0, 4.0), |at| is_opaque(&SHEET, at + 3.0 * Vec2::X));
}

#[test]
fn a_sprite_mesh_has_the_collider_of_a_sprite() {
    let game = &mut Game::new();
    for collider in [file(game, [0, 1, 2].map(cell)), Collider::fitted(exact())] {
        let Sprite { image, texture_atlas, .. } = grid(game, 2);
        let custom_size = Some(2.0 * SIZE);
        let mesh = SpriteMesh { image, texture_atlas, custom_size, flip_x: true, ..default() };
        let drawn = |at: Vec2| is_opaque(&SHEET, Vec2::new(18.0 - at.x / 2.0, at.y / 2.0));
        let bundle = (mesh, collider, Anchor::TOP_LEFT, at(-SIZE.x, SIZE.y));
        assert_draws(game, bundle, 2.0 * SIZE, drawn);
    }
}

fn sized(size: Vec2, image_mode: SpriteImageMode) -> impl Fn(Sprite) -> Sprite {
    move |sprite| Sprite { custom_size: Some(size), image_mode: image_mode.clone(), ..sprite }
}

#[test]
fn a_tiled_sprite_has_a_collider_on_each_tile_and_part_of_a_tile() {
    let size = Vec2::new(15.0, 12.0);
    let tiled = |tile_y| SpriteImageMode::Tiled { tile_x: true, tile_y, stretch_value: 1.0 };
    assert_both(size, sized(size, tiled(true)), |at| at % SIZE);
    assert_both(size, sized(size, tiled(false)), |at| Vec2::new(at.x % 6.0, at.y / 3.0));
}

#[test]
fn a_sliced_sprite_keeps_its_corners_and_stretches_the_rest() {
    let size = Vec2::new(14.0, 10.0);
    let slicer = TextureSlicer { border: BorderRect::all(1.0), ..default() };
    let along = |at: f32, room: f32, side: f32| match at {
        ..1.0 => at,
        _ if at > room - 1.0 => at - room + side,
        _ => 1.0 + (at - 1.0) * (side - 2.0) / (room - 2.0),
    };
    let pixel = |at: Vec2| Vec2::new(along(at.x, size.x, SIZE.x), along(at.y, size.y, SIZE.y));
    assert_both(size, sized(size, SpriteImageMode::Sliced(slicer)), pixel);
}

#[test]
fn a_filled_sprite_is_cropped() {
    use SpriteScalingMode::{FillCenter, FillEnd, FillStart};
    let size = Vec2::splat(8.0);
    for (mode, left) in [(FillStart, 0.0), (FillCenter, 1.0), (FillEnd, 2.0)] {
        assert_both(size, sized(size, SpriteImageMode::Scale(mode)), |at| {
            at / 2.0 + left * Vec2::X
        });
    }
}

#[test]
fn a_trimmed_frame_lies_on_its_art() {
    // 4x4 solid pixels, trimmed from the bottom right of a 16x16 frame.
    let mut game = Game::new();
    let shape = Shape::new([Part::rect([4.0, 4.0], [8.0, 8.0])]).unwrap();
    let mut colliders = Colliders::new();
    colliders.push_frame(Frame::new("a", [16, 16], [8.0, 8.0], shape)).unwrap();
    let file = game.add(ColliderFile::from(colliders));
    let image = game.add(image(&["####"; 4]));
    let layout = game.add(TextureAtlasLayout::from_grid(UVec2::splat(4), 1, 1, None, None));
    game.spawn((
        Sprite::from_atlas_image(image, TextureAtlas { layout, index: 0 }),
        Collider::from_file(file),
    ));
    game.update();
    assert!(game.is_solid([0.0, 0.0]), "off its art");
}

#[test]
fn a_tiled_sprite_repeats_its_collider() {
    let mut game = Game::new();
    let image = game.add(image(&["##..", "##..", "##..", "##.."]));
    let image_mode = SpriteImageMode::Tiled { tile_x: true, tile_y: false, stretch_value: 1.0 };
    let custom_size = Some(Vec2::new(16.0, 4.0));
    game.spawn((Sprite { image, image_mode, custom_size, ..default() }, Collider::from_sprite()));
    game.update();
    let solid = [-7.0, -5.0, 5.0, 7.0].map(|x| game.is_solid([x, 0.0]));
    assert_eq!(solid, [true, false, true, false]);
}
