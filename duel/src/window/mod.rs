//! The game in a window or a page: passes miniquad's events to the [`App`] and shows its pixels.

mod app;
mod keys;
mod meter;
mod screen;

use miniquad::conf::{Conf, Icon};
use miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, window};

pub use app::App;

use crate::{art, draw, host};
use screen::Screen;

pub fn conf() -> Conf {
    let [window_width, window_height] = draw::SIZE.map(|side| side as i32);
    let icon = Some(Icon { small: icon(16), medium: icon(32), big: icon(64) });
    Conf {
        window_title: "duel".to_owned(),
        window_width,
        window_height,
        high_dpi: true,
        icon,
        ..Conf::default()
    }
}

/// The player's ship, `side` pixels square.
fn icon<const BYTES: usize>(side: usize) -> [u8; BYTES] {
    std::array::from_fn(|byte| {
        let [x, y] = [byte / 4 % side, byte / 4 / side].map(|pixel| pixel * 32 / side);
        art::PLAYER.frame(0)[y * 32 + x][byte % 4]
    })
}

pub struct Window {
    app: App,
    screen: Screen,
    fullscreen: bool,
}

impl Window {
    pub fn open(app: App) -> Box<dyn EventHandler> {
        Box::new(Window { app, screen: Screen::new(), fullscreen: false })
    }
}

impl EventHandler for Window {
    fn update(&mut self) {
        self.app.attempt(App::update);
    }

    fn draw(&mut self) {
        let started = host::now();
        self.app.attempt(App::paint);
        self.screen.show(self.app.painter.pixels());
        self.app.meter.count_frame(host::now(), host::now() - started);
    }

    fn key_down_event(&mut self, key: KeyCode, modifiers: KeyMods, repeat: bool) {
        // Ctrl+R, Ctrl+S and the like belong to the browser or the desktop.
        if repeat || modifiers.ctrl || modifiers.logo {
            return;
        }
        if key == KeyCode::F11 {
            self.fullscreen = !self.fullscreen;
            window::set_fullscreen(self.fullscreen);
        }
        self.app.keys.press(key);
        self.app.attempt(|app| app.press(key));
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.app.keys.release(key);
    }

    fn char_event(&mut self, character: char, modifiers: KeyMods, repeat: bool) {
        if !(repeat || modifiers.ctrl || modifiers.logo) {
            self.app.attempt(|app| app.type_character(character));
        }
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.app.point_at(screen::on_canvas(x, y));
    }

    fn mouse_button_down_event(&mut self, _: MouseButton, x: f32, y: f32) {
        self.app.attempt(|app| app.click(screen::on_canvas(x, y)));
    }

    /// Also called when the focus goes elsewhere, after which no key's release would be seen.
    fn window_minimized_event(&mut self) {
        self.app.keys = keys::Keys::default();
    }

    fn files_dropped_event(&mut self) {
        self.app.attempt(|app| {
            app.open(window::dropped_file_path(0).zip(window::dropped_file_bytes(0)))
        });
    }

    fn quit_requested_event(&mut self) {
        if let Err(error) = self.app.leave_game() {
            host::fail(&error);
        }
    }
}
