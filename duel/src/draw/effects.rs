//! Sparks, flashes and labels: what the eye needs to follow the events of the rules.

use anyhow::Result;
use graze2d::Vec2;

use super::camera::{Camera, PartStyle};
use super::canvas::Canvas;
use super::overlay;
use super::palette::{Colour, GOLD, GREEN, VIOLET, WHITE};
use super::text::{self, Style};
use crate::rules::{Actor, Event, Game, Hit, Mode, Random, heading};

const FLASH_TICKS: u32 = 54;
/// The storm strikes many times a tick, so its marks are brief.
const STORM_FLASH_TICKS: u32 = 8;

enum Effect {
    Spark { at: Vec2, velocity: Vec2, colour: Colour },
    Points { at: Vec2, points: u32, colour: Colour },
    Contact { at: Vec2, normal: Option<Vec2> },
    Flash(Hit),
}

struct Timed {
    effect: Effect,
    age: u32,
    life: u32,
}

pub struct Effects {
    live: Vec<Timed>,
    /// A generator apart from the game's own, which drawing must not disturb.
    random: Random,
}

impl Effects {
    pub fn new() -> Effects {
        Effects { live: Vec::new(), random: Random::new(0) }
    }

    /// Ages the effects, and starts new ones for the last tick's events. Call it after each tick.
    pub fn observe(&mut self, game: &Game) {
        self.live.retain_mut(|timed| {
            timed.age += 1;
            timed.age < timed.life && timed.age < game.arena.tick
        });
        for event in &game.arena.events {
            match *event {
                Event::Hit(ref hit) => self.observe_hit(hit),
                Event::Bounce { point, normal } => {
                    self.add(40, Effect::Contact { at: point, normal: Some(normal) });
                    self.sparks(point, 4, 1.0, VIOLET);
                }
                Event::Dig { point, normal } => {
                    self.add(40, Effect::Contact { at: point, normal });
                    self.sparks(point, 14, 2.0, VIOLET);
                }
                Event::Graze { point, .. } => self.sparks(point, 1, 1.2, WHITE),
                Event::Crystal { point } => self.sparks(point, 40, 2.5, GREEN),
                Event::Scored { by, points, point } => {
                    self.add(50, Effect::Points { at: point, points, colour: Colour::of(by) });
                    if game.setup.mode == Mode::Rocks && !game.rocks.all.is_empty() {
                        self.sparks(point, 24, 3.0, VIOLET);
                    }
                }
            }
        }
    }

    fn observe_hit(&mut self, hit: &Hit) {
        let by_storm = hit.shooter == Actor::Storm;
        let life = if by_storm { STORM_FLASH_TICKS } else { FLASH_TICKS };
        // A new flash replaces the body's old one, which keeps the label readable and stops a hail
        // of bullets from whiting the body out. A storm bullet's flash never replaces a shot's.
        let gives_way =
            |old: &Hit| old.body == hit.body && (!by_storm || old.shooter == Actor::Storm);
        self.live.retain(|timed| !matches!(&timed.effect, Effect::Flash(old) if gives_way(old)));
        if !by_storm {
            self.sparks(hit.point, if hit.target.competes() { 40 } else { 10 }, 2.4, GOLD);
        }
        self.add(life, Effect::Contact { at: hit.point, normal: hit.normal });
        self.add(if hit.target == Actor::Rock { 10 } else { life }, Effect::Flash(hit.clone()));
    }

    fn add(&mut self, life: u32, effect: Effect) {
        self.live.push(Timed { effect, age: 0, life });
    }

    fn sparks(&mut self, at: Vec2, count: u32, speed: f32, colour: Colour) {
        for _ in 0..count {
            let velocity = heading(self.random.angle()) * self.random.between(0.2 * speed, speed);
            let life = self.random.between(12.0, 36.0) as u32;
            self.add(life, Effect::Spark { at, velocity, colour });
        }
    }

    pub fn draw(
        &self,
        canvas: &mut Canvas,
        camera: &Camera,
        game: &Game,
        contacts: bool,
        label_size: i32,
    ) -> Result<()> {
        for Timed { effect, age, life } in &self.live {
            let left = 1.0 - *age as f32 / *life as f32;
            match *effect {
                Effect::Spark { at, velocity, colour } => {
                    let flown = velocity * (*age as f32 * (1.0 + left) / 2.0);
                    let place = camera.project(at + flown);
                    let tail = place - velocity * (camera.zoom * (0.5 + 2.0 * left));
                    canvas.line(place, tail, camera.zoom.clamp(1.0, 2.5), colour.faded(left * 1.5));
                }
                Effect::Points { at, points, colour } => {
                    let place = camera.project(at);
                    let style = Style::centred(label_size, colour.faded(left * 3.0));
                    canvas.text(
                        [place.x as i32, place.y as i32 - 10 - *age as i32],
                        style,
                        &format!("+{points}"),
                    );
                }
                Effect::Contact { at, normal } if contacts && camera.zoom >= 1.0 => {
                    overlay::contact(
                        canvas,
                        camera.project(at),
                        normal,
                        12.0 + 10.0 * camera.zoom,
                        left * 3.0,
                    );
                }
                Effect::Contact { .. } => {}
                Effect::Flash(ref hit) => flash(canvas, camera, game, hit, *age, left, label_size)?,
            }
        }
        Ok(())
    }
}

/// Blinks the struck part, and names it.
fn flash(
    canvas: &mut Canvas,
    camera: &Camera,
    game: &Game,
    hit: &Hit,
    age: u32,
    left: f32,
    label_size: i32,
) -> Result<()> {
    // The flash follows a body that flies on, and stays where one that is gone was struck.
    let has_left =
        |at: Vec2| camera.field.offset(at, hit.pose.position()).length() > 3.0 * age as f32 + 3.0;
    let has_respawned = hit
        .target
        .ship()
        .and_then(|i| game.ships.get(i))
        .is_some_and(|ship| ship.invulnerable_ticks > 0 || ship.lives == 0);
    let pose = camera
        .pose_of(game, hit.body)
        .ok()
        .filter(|pose| !has_respawned && !has_left(pose.position()));
    let pose = pose.unwrap_or(hit.pose);
    let colour = if (age / 4).is_multiple_of(2) { WHITE } else { GOLD }.faded(left * 3.0);
    let is_minor = hit.target == Actor::Rock || hit.shooter == Actor::Storm;
    let opacity = if is_minor || hit.shape.parts().len() == 1 { 0.3 } else { 0.7 };
    let style =
        PartStyle { fill: colour.faded(opacity), line: colour, width: camera.zoom.min(2.5) };
    for pose in camera.poses(pose, hit.shape.reach()) {
        canvas.shape(&hit.shape, pose, |part| (part == hit.part).then_some(style))?;
    }
    if is_minor {
        return Ok(());
    }
    // The label keeps clear of the body, on the side that has room. A far or small view has no
    // labels.
    let (place, area) = (camera.project(pose.position()), camera.area);
    let clearance = hit.shape.reach() * pose.scale() * camera.zoom + 12.0 * label_size as f32;
    let y = if place.y - clearance < area.y as f32 + 90.0 {
        place.y + clearance - 10.0
    } else {
        place.y - clearance - 10.0
    };
    let label = hit.part_name().to_uppercase();
    let half = text::width(&label, label_size) / 2 + 8;
    if area.is_near(place, 0.0) && camera.zoom >= 1.0 && area.height > 400 {
        let x = (place.x as i32).clamp(area.x + half, area.x + area.width - half);
        canvas.text([x, y as i32], Style::centred(label_size, GOLD.faded(left * 4.0)), &label);
    }
    Ok(())
}
