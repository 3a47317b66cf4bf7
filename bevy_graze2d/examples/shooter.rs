//! Shoot the rocks, or fly into their bays: the colliders are fitted to the sprites. The arrow keys
//! steer and space fires. `cargo run --example shooter --features gizmos,bevy/2d`

use bevy::prelude::*;
use bevy_graze2d::prelude::*;

const SHIP: u32 = 1;
const ROCKS: u32 = 2;
const FIELD: Vec2 = Vec2::new(600.0, 400.0);
const START: Transform = Transform::from_xyz(0.0, -280.0, 0.0);
const SHOT_VELOCITY: Vec2 = Vec2::new(0.0, 1500.0);

#[derive(Component)]
pub(crate) struct Ship;

#[derive(Component)]
pub(crate) struct Rock {
    spin: f32,
}

#[derive(Component)]
struct Shot;

#[derive(Resource, Default)]
pub(crate) struct Score(pub u32);

fn main() {
    App::new().add_plugins((DefaultPlugins, game)).run();
}

pub(crate) fn game(app: &mut App) {
    app.add_plugins((Graze2dPlugin::default(), ColliderGizmoPlugin))
        .init_resource::<Score>()
        .add_systems(Startup, spawn)
        .add_systems(Update, (steer, fall, show_score))
        .add_systems(PostUpdate, fly_shots.in_set(CollisionSystems::Query));
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    let collider = Collider::from_sprite().with_layers(SHIP);
    commands
        .spawn((Ship, Sprite::from_image(assets.load("ship.png")), collider, START))
        .observe(crash);
    for column in -4..=4 {
        let x = column as f32;
        commands.spawn((
            Rock { spin: 0.3 * x + 0.5 },
            Sprite { flip_x: column % 2 == 0, ..Sprite::from_image(assets.load("rock.png")) },
            Collider::from_sprite().with_layers(ROCKS).with_mask(SHIP),
            Transform::from_xyz(130.0 * x, 250.0 + 150.0 * (2.0 * x).sin(), 0.0)
                .with_scale(Vec3::splat(1.0 + 0.4 * (column % 3) as f32 / 2.0)),
        ));
    }
}

fn steer(
    mut commands: Commands,
    mut ship: Single<&mut Transform, With<Ship>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Space};
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way = Vec2::new(axis(ArrowLeft, ArrowRight), axis(ArrowDown, ArrowUp));
    let position = ship.translation.xy() + way * 350.0 * time.delta_secs();
    ship.translation = position.clamp(60.0 - FIELD, FIELD - 60.0).extend(0.0);
    if keys.just_pressed(Space) {
        commands.spawn((Shot, Sprite::from_color(Color::WHITE, Vec2::new(4.0, 12.0)), **ship));
    }
}

fn fall(
    mut commands: Commands,
    mut rocks: Query<(Entity, &Rock, &mut Transform)>,
    time: Res<Time>,
) {
    for (entity, rock, mut transform) in &mut rocks {
        transform.rotate_z(rock.spin * time.delta_secs());
        transform.translation.y -= 120.0 * time.delta_secs();
        if transform.translation.y < -FIELD.y - 60.0 {
            commands.entity(entity).queue(return_to_top);
        }
    }
}

/// Without `Teleport` the rock would sweep the whole field on its way up.
fn return_to_top(mut rock: EntityWorldMut) {
    rock.insert(Teleport)
        .entry::<Transform>()
        .and_modify(|mut at| at.translation.y = FIELD.y + 60.0);
}

/// Shots have no colliders: they are cast in bulk, against the rocks as they fall and spin.
fn fly_shots(
    mut commands: Commands,
    mut collisions: Collisions,
    mut shots: Query<(Entity, &mut Transform), With<Shot>>,
    mut score: ResMut<Score>,
    time: Res<Time>,
) {
    let by = SHOT_VELOCITY * time.delta_secs();
    let bullet = |at: &Transform| Bullet::new(at.translation.xy(), by, 2.0).with_mask(ROCKS);
    for (shot, struck) in collisions.cast_bullets(shots.iter().map(|(shot, at)| (shot, bullet(at))))
    {
        score.0 += 1;
        commands.entity(struck.entity).queue(return_to_top);
        commands.entity(shot).try_despawn();
    }
    for (shot, mut transform) in &mut shots {
        transform.translation += by.extend(0.0);
        if transform.translation.y > FIELD.y {
            commands.entity(shot).try_despawn();
        }
    }
}

fn crash(begin: On<CollisionBegin>, mut commands: Commands, mut score: ResMut<Score>) {
    score.0 = 0;
    commands.entity(begin.entity).insert((START, Teleport));
    commands.entity(begin.other).queue(return_to_top);
}

fn show_score(score: Res<Score>, mut window: Single<&mut Window>) {
    if score.is_changed() {
        window.title = format!("Score: {}", score.0);
    }
}
