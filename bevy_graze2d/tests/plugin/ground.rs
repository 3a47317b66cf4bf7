//! Tile maps and terrain.

use crate::game::*;
use bevy::prelude::*;
use bevy_graze2d::prelude::*;

#[test]
fn a_tile_map_follows_its_cells_and_its_transform() {
    let mut game = Game::new();
    let slope = Shape::new([Part::polygon([[0.0, 0.0], [10.0, 0.0], [10.0, 10.0]])]).unwrap();
    let mut tiles = TileCollider::new(TileMap::new([4, 3], [10.0, 10.0], [slope]).unwrap());
    tiles.set([2, 1], Some(Tile::new(0))).unwrap();
    let map = game.spawn(tiles);
    for scale in [[1.0, 1.0], [2.0, 3.0], [-1.0, 1.0], [1.0, -2.0]].map(Vec2::from) {
        game.edit(map).insert(at(100.0, 0.0).with_scale(scale.extend(1.0)));
        game.update();
        let place = |x, y| Vec2::new(100.0, 0.0) + Vec2::new(x, y) * scale;
        assert_eq!(
            [place(28.0, 12.0), place(22.0, 18.0)].map(|at| game.is_solid(at)),
            [true, false]
        );
        let cell =
            game.ask(|it| it.ray(place(25.0, 0.0), place(25.0, 30.0), Filter::ALL).unwrap()?.cell);
        assert_eq!(cell, Some(UVec2::new(2, 1)), "at {scale}");

        for tile in [Some(Tile::new(0)), None] {
            game.edit(map).get_mut::<TileCollider>().unwrap().set([0, 0], tile).unwrap();
            game.update();
            assert_eq!(game.is_solid(place(8.0, 2.0)), tile.is_some());
        }
    }
    assert_eq!(warnings(), [""; 0]);
}

/// A sprite of 40 by 40 pixels whose lower half is ground.
fn hill(game: &mut Game) -> (Entity, Handle<Image>) {
    let rows = [".".repeat(40), "#".repeat(40)];
    let image = game.add(image(&Vec::from_iter((0..40).map(|y| &rows[y / 20][..]))));
    let hill = game.spawn((Sprite::from_image(image.clone()), TerrainCollider, at(100.0, 0.0)));
    game.update();
    assert_eq!([-1.0, 1.0].map(|y| game.is_solid([110.0, y])), [true, false]);
    (hill, image)
}

#[test]
fn terrain_follows_its_image() {
    let mut game = Game::new();
    let (_, handle) = hill(&mut game);
    let mut images = game.world_mut().resource_mut::<Assets<Image>>();
    for (x, y) in (0..100).map(|index| (25 + index % 10, 15 + index / 10)) {
        let color = if y < 20 { Color::WHITE } else { Color::NONE };
        images.get_mut(&handle).unwrap().set_color_at(x, y, color).unwrap();
    }
    (0..2).for_each(|_| game.update());
    assert_eq!(
        [-7.0, -2.0, 2.0, 7.0].map(|y| game.is_solid([110.0, y])),
        [true, false, true, false]
    );
}

#[test]
fn an_image_follows_its_terrain_and_keeps_its_colours() {
    let mut game = Game::new();
    let (hill, handle) = hill(&mut game);
    let crater = Shape::new([Part::circle([0.0, 0.0], 5.0)]).unwrap();
    for fills in [false, true] {
        let brush = crater.at([110.0, -10.0]).unwrap();
        game.ask(|it| if fills { it.fill(hill, brush) } else { it.carve(hill, brush) })
            .unwrap()
            .unwrap();
        (0..3).for_each(|_| game.update());
        assert_eq!([90.0, 110.0].map(|x| game.is_solid([x, -10.0])), [true, fills]);
        let image = game.world().resource::<Assets<Image>>().get(&handle).unwrap();
        let pixel = &image.data.as_ref().unwrap()[4 * (30 * 40 + 30)..][..4];
        assert_eq!(pixel, [255, 255, 255, if fills { 255 } else { 0 }]);
    }
}
