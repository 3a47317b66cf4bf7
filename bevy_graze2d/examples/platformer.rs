//! Collect the coins of a Tiled level, with a slope, one-way ledges and a lift. The arrow keys walk
//! and space jumps. `cargo run --example platformer --features gizmos,bevy/2d`

use bevy::prelude::*;
use bevy_graze2d::prelude::*;

/// The classes of the level's tiles and objects, in the order of their pictures in `tiles.png`.
const PICTURES: [&str; 5] = ["Grass", "Earth", "Slope", "Ledge", "Coin"];
const CELL: f32 = 16.0;
/// In pixels and seconds.
const WALK: f32 = 110.0;
const JUMP: f32 = 330.0;
const GRAVITY: f32 = 900.0;

#[derive(Component, Default)]
pub(crate) struct Hero {
    rise: f32,
    slid: Slid,
}

#[derive(Component)]
pub(crate) struct Lift {
    bottom: f32,
    phase: f32,
}

#[derive(Resource, Default)]
struct Coins(u32);

fn main() {
    App::new().add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), game)).run();
}

pub(crate) fn game(app: &mut App) {
    app.add_plugins((Graze2dPlugin::new(FixedPostUpdate), ColliderGizmoPlugin))
        .init_resource::<Coins>()
        .add_observer(dress)
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, raise_lifts.before(CollisionSystems::Query))
        .add_systems(FixedUpdate, walk.in_set(CollisionSystems::Query))
        .add_systems(Update, show_coins);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands
        .spawn((Camera2d, Transform::from_xyz(320.0, -176.0, 0.0).with_scale(Vec3::splat(0.5))));
    commands.spawn((LevelColliders(assets.load("hills.tmx")), Visibility::default()));
}

/// Draws each piece of the level, and gives its objects their bodies.
fn dress(
    added: On<Add, LevelPiece>,
    pieces: Query<(&LevelPiece, &Transform)>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) -> Result {
    let (piece, at) = pieces.get(added.entity)?;
    let picture = |class: &str| {
        let left = CELL * PICTURES.iter().position(|&own| own == class).unwrap_or(0) as f32;
        let rect = Some(Rect::new(left, 0.0, left + CELL, CELL));
        Sprite { rect, ..Sprite::from_image(assets.load("tiles.png")) }
    };
    let mut entity = commands.entity(added.entity);
    match piece.class() {
        // The hero's body keeps its shape while its picture changes, so no stride catches a wall.
        Some("Hero") => {
            let layout =
                assets.add(TextureAtlasLayout::from_grid(UVec2::splat(24), 4, 1, None, None));
            let sprite = Sprite::from_atlas_image(assets.load("hero.png"), layout.into());
            entity.insert((Hero::default(), sprite, Collider::capsule(5.0, 12.0)));
        }
        Some("Lift") => {
            let sprite = Sprite::from_color(Color::srgb(0.5, 0.6, 0.7), Vec2::new(44.0, 6.0));
            let collider = Collider::rectangle(44.0, 6.0).one_way(Vec2::Y);
            entity.insert((Lift { bottom: at.translation.y, phase: 0.0 }, sprite, collider));
        }
        Some("Coin") => {
            entity.insert((picture("Coin"), Collider::from_sprite().sensor(true))).observe(collect);
        }
        _ => {
            let [columns, rows] = piece.piece().tiles().map_or([0, 0], TileMap::size);
            entity.insert(Visibility::default());
            for cell in (0..rows).flat_map(|y| (0..columns).map(move |x| UVec2::new(x, y))) {
                if let Some(class) = piece.label(Some(cell)).and_then(|label| label.class()) {
                    // A layer's rows go down, as in the editor.
                    let center = ((cell.as_vec2() + 0.5) * CELL).extend(-1.0);
                    let sprite = Sprite { flip_y: true, ..picture(class) };
                    entity.with_child((sprite, Transform::from_translation(center)));
                }
            }
        }
    }
    Ok(())
}

fn raise_lifts(mut lifts: Query<(&mut Lift, &mut Transform)>, time: Res<Time>) {
    for (mut lift, mut transform) in &mut lifts {
        lift.phase += time.delta_secs();
        transform.translation.y = lift.bottom + 62.0 * (1.0 - lift.phase.cos());
    }
}

fn walk(
    mut collisions: Collisions,
    hero: Single<(Entity, &mut Hero, &mut Transform, &mut Sprite)>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) -> Result {
    let (entity, mut hero, mut transform, mut sprite) = hero.into_inner();
    let [left, right, jump] =
        [KeyCode::ArrowLeft, KeyCode::ArrowRight, KeyCode::Space].map(|key| keys.pressed(key));
    let way = f32::from(right) - f32::from(left);
    if hero.slid.floor().is_some() {
        hero.rise = if jump { JUMP } else { 0.0 };
    }
    hero.rise -= GRAVITY * time.delta_secs();
    let slide = Slide::new(Vec2::new(way * WALK, hero.rise) * time.delta_secs()).with_up(Vec2::Y);
    collisions.slide(entity, &mut transform, slide, &mut hero.slid)?;

    if way != 0.0 {
        sprite.flip_x = way < 0.0;
    }
    if let Some(atlas) = &mut sprite.texture_atlas {
        atlas.index = (way.abs() * 10.0 * time.elapsed_secs()) as usize % 4;
    }
    Ok(())
}

fn collect(
    begin: On<CollisionBegin>,
    heroes: Query<(), With<Hero>>,
    mut coins: ResMut<Coins>,
    mut commands: Commands,
) {
    if heroes.contains(begin.other) {
        coins.0 += 1;
        commands.entity(begin.entity).try_despawn();
    }
}

fn show_coins(coins: Res<Coins>, mut window: Single<&mut Window>) {
    if coins.is_changed() {
        window.title = format!("Coins: {}", coins.0);
    }
}
