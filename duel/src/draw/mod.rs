//! Turns a game into pixels. It reads the rules' state and never changes it.

mod buttons;
mod camera;
mod canvas;
mod effects;
mod hud;
mod lab;
mod lines;
mod overlay;
mod palette;
mod readout;
mod scene;
mod status;
mod text;
mod title;

use anyhow::Result;
use graze2d::{Pose, Vec2};

pub use buttons::Key;
pub use canvas::SIZE;
pub use lines::abridged;
pub use readout::Readout;
pub use status::{FrameStats, Status};
pub use title::MENU;

use crate::art;
use crate::rules::{Game, Mode};
use buttons::Targets;
use camera::Camera;
use canvas::{Area, Canvas};
use effects::Effects;

/// The Storm's second view: the whole field while the main one is close, and the other way round.
const INSET: Area = Area::new(944, 552, 320, 200);
const CLOSE_ZOOM: f32 = 2.0;

pub struct Painter {
    /// Whether the Storm's main view heads for the player's ship or for the whole field.
    pub close_up: bool,
    /// Whether small text and buttons are left out, because the page shows a [`Readout`].
    pub is_bare: bool,
    /// How far the Storm's camera has zoomed in: 0 is the whole field, and 1 is close.
    closeness: f32,
    canvas: Canvas,
    sky: Canvas,
    effects: Effects,
    targets: Targets,
}

impl Painter {
    pub fn new() -> Painter {
        let mut sky = Canvas::new();
        sky.sprite(&art::SKY, 0, Pose::new(Area::WHOLE.centre()).with_scale(4.0), 1.0);
        Painter {
            close_up: false,
            is_bare: false,
            closeness: 0.0,
            canvas: Canvas::new(),
            sky,
            effects: Effects::new(),
            targets: Targets::default(),
        }
    }

    /// The RGBA rows of the last picture, of [`SIZE`].
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.canvas.pixels
    }

    /// The key of the last picture's button at a point of the canvas.
    pub fn key_at(&self, point: Vec2) -> Option<Key> {
        self.targets.key_at(point)
    }

    /// Updates the effects from the last tick's events. Call it after each tick.
    pub fn observe(&mut self, game: &Game) {
        self.effects.observe(game);
    }

    /// Drops what is left of the last game that was shown.
    pub fn change_scene(&mut self) {
        (self.effects, self.close_up) = (Effects::new(), false);
    }

    /// Moves the Storm's camera on by `seconds`.
    pub fn advance_zoom(&mut self, seconds: f32) {
        self.closeness =
            (self.closeness + if self.close_up { seconds } else { -seconds } / 0.8).clamp(0.0, 1.0);
    }

    /// Paints a game `lag` ticks before its present state.
    pub fn game(&mut self, game: &Game, lag: f32, status: &Status) -> Result<()> {
        let is_lab = game.setup.mode == Mode::Lab;
        let field = if is_lab { lab::FIELD } else { Area::WHOLE };
        self.field(game, field, lag, status.overlay)?;
        self.targets = Targets::default();
        let (canvas, targets) = (&mut self.canvas, &mut self.targets);
        if is_lab {
            lab::preview(canvas, &game.hangar.designs[0], status.shows_mask, self.is_bare)?;
        }
        if let Some(banner) = status.banner(game) {
            hud::banner(canvas, field, &banner, self.is_bare);
        }
        if self.is_bare {
            return Ok(());
        }
        if is_lab {
            lab::panel(canvas, game);
            targets.draw(canvas, lab::BUTTONS, &buttons::of_lab(game, status));
        } else {
            hud::scores(canvas, game);
        }
        if status.overlay {
            overlay::legend(canvas, [field.x + 20, if is_lab { 742 } else { 716 }]);
        }
        hud::messages(canvas, field, game, status);
        if let Some(stats) = &status.stats {
            hud::footer(canvas, stats);
            targets.draw(canvas, hud::BUTTONS, &buttons::of_game(game, status));
        }
        Ok(())
    }

    /// Paints the menu over a game that the computer plays.
    pub fn title(
        &mut self,
        backdrop: &Game,
        lag: f32,
        selected: usize,
        status: &Status,
    ) -> Result<()> {
        self.field(backdrop, Area::WHOLE, lag, false)?;
        self.targets = Targets::default();
        let (canvas, targets) = (&mut self.canvas, &mut self.targets);
        title::logo(canvas, if self.is_bare { 330 } else { 60 }, backdrop.arena.tick);
        if !self.is_bare {
            title::menu(canvas, targets, selected, status.notice.as_deref());
            targets.draw(canvas, hud::BUTTONS, &buttons::of_title(status));
        }
        Ok(())
    }

    fn field(&mut self, game: &Game, area: Area, lag: f32, overlay: bool) -> Result<()> {
        let whole = Camera::whole(area, game.arena.field, lag);
        if game.storm.is_none() {
            self.canvas.pixels.copy_from_slice(&self.sky.pixels);
            return self.view(&whole, game, overlay);
        }
        let followed = game.rivals().find(|ship| ship.lives > 0).unwrap_or(&game.ships[0]);
        let centre = whole.pose_of(game, followed.body)?.position();
        let eased = self.closeness * self.closeness * (3.0 - 2.0 * self.closeness);
        let zoom = whole.zoom * (CLOSE_ZOOM / whole.zoom).powf(eased);
        self.view(&Camera { centre, zoom, ..whole }, game, overlay)?;
        let map = Camera::whole(INSET, game.arena.field, lag);
        let close = Camera { centre, zoom: CLOSE_ZOOM, ..map };
        self.view(if self.closeness > 0.5 { &map } else { &close }, game, overlay)?;
        self.canvas.frame(INSET, 2, palette::GREY);
        Ok(())
    }

    fn view(&mut self, camera: &Camera, game: &Game, overlay: bool) -> Result<()> {
        self.canvas.clip = camera.area;
        scene::draw(&mut self.canvas, camera, game)?;
        // On the Storm's small map a ship is less than two pixels.
        if camera.zoom > 0.1 {
            if overlay {
                overlay::colliders(&mut self.canvas, camera, game)?;
            }
            let label_size = if self.is_bare { 6 } else { 3 };
            self.effects.draw(&mut self.canvas, camera, game, overlay, label_size)?;
        }
        self.canvas.clip = Area::WHOLE;
        Ok(())
    }
}
