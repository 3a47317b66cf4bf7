//! A folder to run `graze` in.

use std::fs;
use std::path::{MAIN_SEPARATOR, PathBuf};
use std::process::Command;

use serde_json::Value;

pub struct Project(tempfile::TempDir);

/// What a run printed.
pub struct Run {
    pub out: String,
    pub messages: String,
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// Changes a file as a script would, reformatting all of it.
    pub fn edit(&self, name: &str, change: impl FnOnce(&mut Value)) {
        let mut file = self.json(name);
        change(&mut file);
        self.write(name, serde_json::to_string_pretty(&file).unwrap());
    }

    /// Saves a PNG: `#` is red, `o` is blue, `m` is magenta, `+` is faint and `.` is clear.
    pub fn draw(&self, name: &str, rows: &[&str]) {
        let pixels = rows.concat().into_bytes().into_iter().flat_map(|letter| match letter {
            b'#' => [255, 0, 0, 255],
            b'o' => [0, 0, 255, 255],
            b'm' => [255, 0, 255, 255],
            b'+' => [255, 0, 0, 77],
            _ => [0; 4],
        });
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, rows[0].len() as u32, rows.len() as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().unwrap().write_image_data(&Vec::from_iter(pixels)).unwrap();
        self.write(name, bytes);
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_graze"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command
    }

    #[track_caller]
    pub fn run(&self, status: i32, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        let [out, messages] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert_eq!(output.status.code(), Some(status), "graze {line}\n{messages}");
        Run { out, messages: messages.replace(MAIN_SEPARATOR, "/") }
    }
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    pub fn says(&self, words: &[&str]) -> &Self {
        assert!(
            words.iter().all(|word| self.messages.contains(word)),
            "{:?} lacks one of {words:?}",
            self.messages
        );
        self
    }
}

pub fn names<'a>(file: &'a Value, list: &str) -> Vec<&'a str> {
    file[list].as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap()).collect()
}

/// The left, top, right and bottom of a frame's first polygon.
pub fn extent(frame: &Value) -> [f64; 4] {
    let outline: Vec<[f64; 2]> =
        serde_json::from_value(frame["parts"][0]["outline"].clone()).unwrap();
    let along = |axis: usize| outline.iter().map(move |point| point[axis]);
    let ([left, top], [right, bottom]) = (
        [0, 1].map(|axis| along(axis).fold(f64::MAX, f64::min)),
        [0, 1].map(|axis| along(axis).fold(f64::MIN, f64::max)),
    );
    [left, top, right, bottom]
}
