//! The debug overlay: bounds, parts, and the points and normals of recent contacts.

use anyhow::Result;
use graze2d::Vec2;

use super::camera::{Camera, PartStyle};
use super::canvas::{Area, Canvas};
use super::palette::{BLUE, GOLD, GREEN, GREY, NIGHT, PINK, WHITE};
use super::scene::asteroid_edges;
use crate::rules::{Game, SHOT_RADIUS, State};

pub fn colliders(canvas: &mut Canvas, camera: &Camera, game: &Game) -> Result<()> {
    let ships = game.ships.iter().filter(|ship| ship.state == State::Flying).map(|ship| ship.body);
    let width = camera.zoom.clamp(0.6, 2.0);
    for body in ships.chain(game.rocks.all.iter().map(|rock| rock.body)) {
        let shape = game.arena.world.shape(body)?;
        for pose in camera.poses(camera.pose_of(game, body)?, shape.reach() * 1.5) {
            let posed = shape.at(pose)?;
            if let (Some(circle), Some(bounds)) = (posed.enclosing_circle(), posed.bounds()) {
                let [x, y, right, bottom] =
                    [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y]
                        .map(|v| v.round() as i32);
                canvas.frame(Area::new(x, y, right - x, bottom - y), 1, GREY.faded(0.4 * width));
                canvas.ring(circle.center, circle.radius, 1.4, BLUE.faded(0.45 * width));
            }
            let is_solid = |part: usize| !shape.parts()[part].is_sensor();
            let style = |part: usize| {
                let line = if is_solid(part) { GREEN } else { GOLD.faded(0.6) };
                PartStyle { fill: line.faded(0.0), line, width }
            };
            // A shadow keeps the lines clear of the bright art beneath them.
            let shadow =
                PartStyle { fill: NIGHT.faded(0.2), line: NIGHT.faded(0.8), width: 2.5 * width };

            canvas.shape(shape, pose, |part| is_solid(part).then_some(shadow))?;
            canvas.shape(shape, pose, |part| Some(style(part)))?;
        }
    }
    asteroid_edges(camera, game)?
        .into_iter()
        .for_each(|[from, to]| canvas.line(from, to, width, GREEN));
    for shot in game.shots.iter().filter(|shot| !shot.exploding) {
        for place in camera.places(shot.position - shot.velocity * camera.lag, SHOT_RADIUS) {
            canvas.ring(place, SHOT_RADIUS * camera.zoom, width, GREEN);
        }
    }
    Ok(())
}

/// A dot at a contact point, and an arrow along its normal.
pub fn contact(canvas: &mut Canvas, place: Vec2, normal: Option<Vec2>, length: f32, strength: f32) {
    if let Some(normal) = normal {
        let (tip, across) = (place + normal * length, Vec2::new(-normal.y, normal.x));
        for end in [
            place,
            tip + (across * 0.15 - normal * 0.25) * length,
            tip - (across * 0.15 + normal * 0.25) * length,
        ] {
            canvas.line(tip, end, 2.5, PINK.faded(strength));
        }
    }
    canvas.disc(place, length * 0.1, WHITE.faded(strength));
}

pub fn legend(canvas: &mut Canvas, [x, y]: [i32; 2]) {
    let entries = [
        (GREEN, "parts"),
        (BLUE, "bounding circle"),
        (GREY, "bounding rectangle"),
        (PINK, "contact and normal"),
    ];
    entries.into_iter().fold(x, |x, (colour, name)| {
        canvas.rect(Area::new(x, y + 2, 10, 10), colour);
        canvas.caption([x + 16, y], colour, name) + 20
    });
}
