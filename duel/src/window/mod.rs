//! The game in a window or a page: passes miniquad's events to the [`App`] and shows its pixels.

mod app;
mod keyboard;
mod keys;
mod meter;
mod screen;
mod session;
#[cfg(test)]
mod tests;

use miniquad::conf::{Conf, Icon};
use miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, window};

pub use app::App;

use crate::draw::Key;
use crate::{art, draw, host};
use keyboard::Keyboard;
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
    keyboard: Keyboard,
    fullscreen: bool,
}

impl Window {
    pub fn open(app: App) -> Box<dyn EventHandler> {
        Box::new(Window {
            app,
            screen: Screen::new(),
            keyboard: Keyboard::default(),
            fullscreen: false,
        })
    }

    fn obey(&mut self, keys: [Option<Key>; 2]) {
        keys.into_iter().flatten().for_each(|key| self.app.attempt(|app| app.press(key)));
    }
}

impl EventHandler for Window {
    fn update(&mut self) {
        let unfinished = self.keyboard.finish();
        self.obey([unfinished, None]);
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
        let commands = self.keyboard.press(key);
        self.obey(commands);
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.app.keys.release(key);
    }

    fn char_event(&mut self, character: char, modifiers: KeyMods, repeat: bool) {
        if !(repeat || modifiers.ctrl || modifiers.logo) {
            self.app.keys.type_character(character);
            let commands = self.keyboard.type_character(character);
            self.obey(commands);
        }
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.app.point_at(screen::on_canvas(x, y));
    }

    /// A browser lets a page start a download or a file chooser as a finger lifts, not as it lands.
    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if button == MouseButton::Left {
            self.app.attempt(|app| app.click(screen::on_canvas(x, y)));
        }
    }

    /// Also called when the focus goes elsewhere, after which no key's release would be seen.
    fn window_minimized_event(&mut self) {
        self.app.keys = keys::Keys::default();
    }

    fn files_dropped_event(&mut self) {
        let file = |index| window::dropped_file_path(index).zip(window::dropped_file_bytes(index));
        let files = (0..window::dropped_file_count()).filter_map(file).collect();
        self.app.attempt(|app| app.open(files));
    }

    fn quit_requested_event(&mut self) {
        if let Err(error) = self.app.leave_game() {
            host::fail(&error);
        }
    }
}
