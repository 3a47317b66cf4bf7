//! Draws the field's bullets, asteroid, rocks, ships and shots.

use anyhow::Result;
use graze2d::{Pose, Shape, Vec2};

use super::camera::{Camera, PartStyle};
use super::canvas::{Area, Canvas};
use super::palette::{BLUE, Colour, GOLD, GREEN, NIGHT, PINK, RED, SLATE, VIOLET, WHITE};
use crate::art;
use crate::rules::{
    Actor, BULLET_RADIUS, CRYSTAL_RADIUS, EXPLOSION_FRAME_TICKS, Game, Random, Ship, State, Storm,
    cross, heading, perpendicular,
};

/// Far enough from a frame's middle to take in its corners and its glow.
const SPRITE_REACH: f32 = 32.0;
const ROCK: Colour = Colour::hex(0x2c2552);
const ROCK_GLOW: Colour = Colour { alpha: 40, ..VIOLET };
const ROCK_EDGE: Colour = Colour::hex(0xd4c2ff);

pub fn draw(canvas: &mut Canvas, camera: &Camera, game: &Game) -> Result<()> {
    if let Some(storm) = &game.storm {
        grid(canvas, camera);
        bullets(canvas, camera, storm);
    }
    asteroid(canvas, camera, game)?;
    rocks(canvas, camera, game)?;
    game.ships.iter().rev().try_for_each(|each| ship(canvas, camera, game, each))?;
    shots(canvas, camera, game);
    Ok(())
}

/// The Storm's ground, which shows how the camera moves.
fn grid(canvas: &mut Canvas, camera: &Camera) {
    const SPACING: f32 = 160.0;
    let Area { x, y, width, height } = camera.area;
    let colour = SLATE.faded(camera.zoom * 0.6);
    canvas.rect(camera.area, NIGHT);
    for line in 0..(camera.field.0.x / SPACING) as u32 {
        let at = camera.project(camera.field.wrap(Vec2::new(1.0, 1.0) * (line as f32 * SPACING)));
        canvas.rect(Area::new(at.x as i32, y, 1, height), colour);
        if line as f32 * SPACING < camera.field.0.y {
            canvas.rect(Area::new(x, at.y as i32, width, 1), colour);
        }
    }
}

/// Draws the Storm's bullets, each volley as one batch of one colour.
fn bullets(canvas: &mut Canvas, camera: &Camera, storm: &Storm) {
    let colour_of = |emitter: usize| [PINK, BLUE, GOLD, VIOLET, GREEN, RED, BLUE][emitter % 7];
    let radius = BULLET_RADIUS * camera.zoom;
    for volley in storm.volleys() {
        let colour = colour_of(volley.emitter).faded((1.05 - volley.age) * 6.0);
        let places = volley.positions.iter().zip(volley.moves);
        let places = places
            .map(|(&at, &step)| camera.project(Vec2::from(at) - Vec2::from(step) * camera.lag));
        let visible = places.filter(|&place| camera.area.is_near(place, radius));
        if radius < 0.7 {
            let colour = colour.faded(radius * 3.0);
            visible.for_each(|place| canvas.subpixel_dot(place, colour));
        } else {
            for place in visible {
                canvas.disc(place, radius * 1.15, colour);
                canvas.subpixel_dot(place, WHITE);
            }
        }
    }
    for (emitter, position) in storm.emitters().enumerate() {
        canvas.glow(camera.project(position), 110.0 * camera.zoom, colour_of(emitter).faded(0.7));
    }
}

/// The asteroid's surface on the canvas, if the game has one.
pub fn asteroid_edges(camera: &Camera, game: &Game) -> Result<Vec<[Vec2; 2]>> {
    let mut edges = Vec::new();
    if let Some(asteroid) = &game.asteroid {
        game.arena.world.outline(asteroid.body, 0.0, |_, from, to| {
            edges.push([from, to].map(|end| camera.project(end)))
        })?;
    }
    Ok(edges)
}

fn asteroid(canvas: &mut Canvas, camera: &Camera, game: &Game) -> Result<()> {
    let Some(asteroid) = &game.asteroid else { return Ok(()) };
    let (edges, terrain) =
        (asteroid_edges(camera, game)?, game.arena.world.terrain(asteroid.body)?);
    canvas.fill(edges.iter().copied(), ROCK);
    // Flecks of ore, which are the same in every frame.
    let mut random = Random::new(0);
    for _ in 0..6000 {
        let pixel = terrain.size().map(|side| random.between(0.0, side as f32));
        let (radius, colour) = (random.between(0.8, 2.2), VIOLET.faded(random.between(0.1, 0.4)));
        if terrain.is_solid(pixel.map(|at| at as u32)) {
            canvas.disc(camera.project(Vec2::from(pixel) * terrain.cell_size()), radius, colour);
        }
    }
    for (width, colour) in [(9.0, ROCK_GLOW), (2.2, ROCK_EDGE)] {
        edges.iter().for_each(|&[from, to]| canvas.line(from, to, width, colour));
    }
    Ok(())
}

fn rocks(canvas: &mut Canvas, camera: &Camera, game: &Game) -> Result<()> {
    for rock in &game.rocks.all {
        let (shape, pose) = (game.arena.world.shape(rock.body)?, camera.pose_of(game, rock.body)?);
        for pose in camera.poses(pose, shape.reach() + 4.0) {
            let body = PartStyle { fill: ROCK, line: ROCK_GLOW, width: 9.0 };
            let edge = PartStyle { fill: body.fill.faded(0.0), line: ROCK_EDGE, width: 2.2 };
            canvas.shape(shape, pose, |_| Some(body))?;
            if game.asteroid.is_none() {
                bevel(canvas, shape, pose)?;
            }
            canvas.shape(shape, pose, |_| Some(edge))?;
            if let Some(place) = rock.crystal(pose) {
                crystal(canvas, place, CRYSTAL_RADIUS * camera.zoom, game.arena.tick);
            }
        }
    }
    Ok(())
}

/// A facet inside each edge of a rock. The light stays put, so they glint as the rock spins.
fn bevel(canvas: &mut Canvas, shape: &Shape, pose: Pose) -> Result<()> {
    let mut corners = Vec::new();
    shape.at(pose)?.outline(0.2, |_, from, _| corners.push(from));
    let corner = |index: usize| corners[index % corners.len()];
    let turn = (0..corners.len()).map(|i| cross(corner(i), corner(i + 1))).sum::<f32>().signum();
    let unit = |vector: Vec2| vector * vector.length().recip();
    let inwards = |edge: usize| unit(perpendicular(corner(edge + 1) - corner(edge))) * turn;
    let depth = 0.17 * shape.reach() * pose.scale();
    let inner = |index: usize| corner(index) + unit(inwards(index - 1) + inwards(index)) * depth;
    for edge in 1..=corners.len() {
        let lit = inwards(edge).dot(Vec2::new(0.6, 0.8));
        let colour = if lit > 0.0 { VIOLET.faded(0.5 * lit) } else { NIGHT.faded(-0.7 * lit) };
        canvas.quad([corner(edge), corner(edge + 1), inner(edge + 1), inner(edge)], colour);
    }
    Ok(())
}

fn crystal(canvas: &mut Canvas, place: Vec2, radius: f32, tick: u32) {
    let (up, side) = (Vec2::new(0.0, -1.3 * radius), Vec2::new(0.8 * radius, 0.0));
    let ridge = side * (tick as f32 * 0.06).sin();
    canvas.glow(place, radius * 4.0, GREEN.faded(0.55));
    for (left, right, colour) in
        [(-side, ridge, Colour::hex(0xc8ffdf)), (ridge, side, Colour::hex(0x1fc873))]
    {
        canvas.quad([up, right, -up, left].map(|corner| place + corner), colour);
    }
}

fn ship(canvas: &mut Canvas, camera: &Camera, game: &Game, ship: &Ship) -> Result<()> {
    let (sheet, tick) = (game.hangar.design(ship.actor).sheet(), game.arena.tick);
    for pose in camera.poses(camera.pose_of(game, ship.body)?, sheet.span()) {
        let (place, size) = (pose.position(), pose.scale() * sheet.span());
        match ship.state {
            State::Flying => {
                if ship.actor.competes() {
                    canvas.glow(place, size * 0.8, Colour::of(ship.actor).faded(0.22));
                }
                if ship.controls.thrust {
                    canvas.glow(
                        place - heading(pose.angle()) * (size * 0.4),
                        size * 0.4,
                        Colour::of(ship.actor).faded(0.6),
                    );
                }
                let frame = if ship.controls.thrust { 1 + tick / 3 % 2 } else { 0 };
                canvas.sprite(sheet, frame, pose, 1.0);
                if ship.invulnerable_ticks > 0 && (ship.invulnerable_ticks > 40 || tick % 8 < 4) {
                    canvas.ring(place, size * 0.47, 2.0, Colour::of(ship.actor).faded(0.8));
                }
                // From afar a ship is a few pixels, so the ones that matter are ringed.
                if ship.actor.competes() && camera.zoom < 0.6 {
                    canvas.ring(place, 6.0 + size, 2.0, WHITE);
                }
            }
            State::Exploding { ticks, .. } => {
                let left =
                    1.0 - ticks as f32 / (art::EXPLOSION.frames * EXPLOSION_FRAME_TICKS) as f32;
                canvas.glow(place, size * 1.2, Colour::hex(0xff8a3d).faded(left * 0.7));
                canvas.sprite(sheet, 0, pose, left * 3.0 - 1.0);
                canvas.sprite(
                    &art::EXPLOSION,
                    ticks / EXPLOSION_FRAME_TICKS,
                    pose.with_angle(0.0),
                    1.0,
                );
            }
            State::Gone => {}
        }
    }
    Ok(())
}

fn shots(canvas: &mut Canvas, camera: &Camera, game: &Game) {
    for shot in game.shots.iter() {
        for pose in
            camera.poses(Pose::new(shot.position - shot.velocity * camera.lag), SPRITE_REACH)
        {
            if shot.exploding {
                canvas.sprite(&art::BURST, shot.age / EXPLOSION_FRAME_TICKS, pose, 1.0);
                continue;
            }
            for behind in 0..shot.age.min(8) {
                let place = pose.to_world(shot.velocity * (-0.5 * behind as f32));
                let strength = 1.0 - behind as f32 / 8.0;
                canvas.glow(
                    place,
                    (4.0 + 6.0 * strength) * camera.zoom,
                    Colour::of(shot.shooter).faded(strength * 0.6),
                );
            }
            let frame = 2 * u32::from(shot.shooter != Actor::Player) + shot.age / 3 % 2;
            canvas.sprite(&art::SHOTS, frame, pose, 1.0);
        }
    }
}
