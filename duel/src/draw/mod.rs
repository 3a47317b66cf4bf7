//! Turns a game into pixels. It reads the rules' state and never changes it.

mod camera;
mod canvas;
mod effects;
mod hud;
mod lab;
mod overlay;
mod palette;
mod scene;
mod text;
mod title;

use anyhow::Result;
use graze2d::Pose;

pub use canvas::SIZE;
pub use title::{Choice, MENU, choice_at};

use crate::art;
use crate::rules::{Game, Mode};
use camera::Camera;
use canvas::{Area, Canvas};
use effects::Effects;

/// The Storm's second view: the whole field while the main one is close, and the other way round.
const INSET: Area = Area::new(944, 552, 320, 200);
const CLOSE_ZOOM: f32 = 2.0;

/// The readings that the display shows. Times are from the last second, in seconds.
#[derive(Clone, Copy, Default)]
pub struct FrameStats {
    /// Frames in the last whole second.
    pub last_second: u32,
    /// Frames a second since the start.
    pub average: f64,
    /// The collision time of the median tick.
    pub collision: f64,
    /// The mean time to draw a frame.
    pub drawing: f64,
}

fn field_area(game: &Game) -> Area {
    if game.setup.mode == Mode::Lab { lab::FIELD } else { Area::WHOLE }
}

pub struct Painter {
    /// Whether colliders and contacts are drawn.
    pub overlay: bool,
    /// Whether the Storm's main view heads for the player's ship or for the whole field.
    pub close_up: bool,
    /// How far the Storm's camera has zoomed in: 0 is the whole field, and 1 is close.
    closeness: f32,
    canvas: Canvas,
    sky: Canvas,
    effects: Effects,
}

impl Painter {
    pub fn new(overlay: bool) -> Painter {
        let mut sky = Canvas::new();
        sky.sprite(&art::SKY, 0, Pose::new(Area::WHOLE.centre()).with_scale(4.0), 1.0);
        Painter {
            overlay,
            close_up: false,
            closeness: 0.0,
            canvas: Canvas::new(),
            sky,
            effects: Effects::new(),
        }
    }

    /// The RGBA rows of the last picture, of [`SIZE`].
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.canvas.pixels
    }

    /// Updates the effects from the last tick's events. Call it after each tick.
    pub fn observe(&mut self, game: &Game) {
        self.effects.observe(game);
    }

    /// Moves the Storm's camera on by `seconds`.
    pub fn advance_zoom(&mut self, seconds: f32) {
        self.closeness =
            (self.closeness + if self.close_up { seconds } else { -seconds } / 0.8).clamp(0.0, 1.0);
    }

    /// Paints a game `lag` ticks before its present state. `stats` is `None` for a picture made
    /// with no window.
    pub fn game(&mut self, game: &Game, lag: f32, stats: Option<&FrameStats>) -> Result<()> {
        self.field(game, lag)?;
        let (canvas, area) = (&mut self.canvas, field_area(game));
        if game.setup.mode == Mode::Lab {
            lab::panel(canvas, game)?;
        } else {
            hud::scores(canvas, game);
            hud::collider(canvas, game);
        }
        if let Some(storm) = &game.storm {
            hud::storm(canvas, game, storm.count(), stats);
        }
        if self.overlay {
            overlay::legend(
                canvas,
                if game.setup.mode == Mode::Lab { [area.x + 20, 742] } else { [20, 716] },
            );
        }
        hud::briefing(canvas, game, area.centre().x as i32);
        if let Some(stats) = stats {
            hud::footer(canvas, game.setup.mode, stats);
        }
        if let Some((outcome, _)) = game.outcome {
            hud::outcome(canvas, game, outcome);
        }
        Ok(())
    }

    /// Paints the menu over a game that the computer plays.
    pub fn title(&mut self, backdrop: &Game, lag: f32, selected: usize) -> Result<()> {
        self.field(backdrop, lag)?;
        title::draw(&mut self.canvas, selected, backdrop.arena.tick);
        Ok(())
    }

    pub fn banner(&mut self, game: &Game, headline: &str, detail: &str) {
        hud::banner(&mut self.canvas, field_area(game), headline, palette::WHITE, detail);
    }

    pub fn notice(&mut self, message: &str) {
        hud::notice(&mut self.canvas, message);
    }

    fn field(&mut self, game: &Game, lag: f32) -> Result<()> {
        let whole = Camera::whole(field_area(game), game.arena.field, lag);
        if game.storm.is_none() {
            self.canvas.pixels.copy_from_slice(&self.sky.pixels);
            return self.view(&whole, game);
        }
        let followed = game.rivals().find(|ship| ship.lives > 0).unwrap_or(&game.ships[0]);
        let centre = whole.pose_of(game, followed.body)?.position();
        let eased = self.closeness * self.closeness * (3.0 - 2.0 * self.closeness);
        let zoom = whole.zoom * (CLOSE_ZOOM / whole.zoom).powf(eased);
        self.view(&Camera { centre, zoom, ..whole }, game)?;
        let map = Camera::whole(INSET, game.arena.field, lag);
        let close = Camera { centre, zoom: CLOSE_ZOOM, ..map };
        self.view(if self.closeness > 0.5 { &map } else { &close }, game)?;
        self.canvas.frame(INSET, 2, palette::GREY);
        Ok(())
    }

    fn view(&mut self, camera: &Camera, game: &Game) -> Result<()> {
        self.canvas.clip = camera.area;
        scene::draw(&mut self.canvas, camera, game)?;
        // On the Storm's small map a ship is less than two pixels.
        if camera.zoom > 0.1 {
            if self.overlay {
                overlay::colliders(&mut self.canvas, camera, game)?;
            }
            self.effects.draw(&mut self.canvas, camera, game, self.overlay)?;
        }
        self.canvas.clip = Area::WHOLE;
        Ok(())
    }
}
