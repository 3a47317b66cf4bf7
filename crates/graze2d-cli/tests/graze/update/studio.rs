//! A model of a game's art, which knows where each picture is and what was done to its frame.

use std::fs;

use serde_json::{Value, json};

use crate::project::Project;

/// The side of every picture.
pub const SIDE: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub enum Home {
    /// A file of its own: a folder and a name.
    Loose(usize, usize),
    /// A frame of Aseprite's sheet, which is named by its place among those.
    Numbered,
    /// A page of a packed sheet, where it keeps its name.
    Packed(usize),
}

#[derive(Clone, Debug)]
pub struct Picture {
    pub id: usize,
    /// No two drawings have the same outline.
    pub drawing: usize,
    pub home: Home,
    pub is_away: bool,
    pub edits: Edits,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits {
    pub name: Option<String>,
    pub part_name: Option<String>,
    pub layers: Option<usize>,
    pub property: Option<usize>,
    /// The drawing for which the outline was written by hand.
    pub outline: Option<usize>,
    pub is_deleted: bool,
}

impl Picture {
    /// The width and height of the block in its top left corner.
    pub fn block(&self) -> [usize; 2] {
        assert!(self.drawing < (SIDE - 1) * (SIDE - 1));
        [1 + self.drawing % (SIDE - 1), 1 + self.drawing / (SIDE - 1)]
    }

    fn row(&self, y: usize) -> String {
        let [width, height] = self.block();
        (0..SIDE).map(|x| if x < width && y < height { '#' } else { '.' }).collect()
    }
}

/// The pictures, in the order of their sheets.
#[derive(Debug)]
pub struct Studio(pub Vec<Picture>);

impl Studio {
    pub fn at<'a>(&'a self, home: &'a Home) -> impl Iterator<Item = &'a Picture> {
        self.0.iter().filter(move |picture| picture.home == *home && !picture.is_away)
    }

    /// A picture's file and its name there.
    pub fn source(&self, picture: &Picture) -> [String; 2] {
        match picture.home {
            Home::Loose(folder, name) => {
                [format!("art/set{folder}/pose{name}.png"), format!("pose{name}")]
            }
            Home::Numbered => {
                let place = self.at(&Home::Numbered).position(|other| other.id == picture.id);
                ["art/hero.json".into(), format!("hero {}.aseprite", place.unwrap())]
            }
            Home::Packed(page) => [format!("art/page-{page}.json"), format!("item{}", picture.id)],
        }
    }

    /// Where a picture's left side is in its sheet.
    pub fn left(&self, picture: &Picture) -> usize {
        SIDE * self.at(&picture.home).position(|other| other.id == picture.id).unwrap()
    }

    /// Writes all the art afresh.
    pub fn export(&self, project: &Project) {
        fs::remove_dir_all(project.path("art")).ok();
        let homes = self.0.iter().filter(|picture| !picture.is_away).map(|picture| &picture.home);
        for home in homes {
            let pictures = Vec::from_iter(self.at(home));
            let [file, _] = self.source(pictures[0]);
            let row = |y| String::from_iter(pictures.iter().map(|picture| picture.row(y)));
            let rows = Vec::from_iter((0..SIDE).map(row));
            project.draw(
                &file.replace("json", "png"),
                &Vec::from_iter(rows.iter().map(|row| &row[..])),
            );
            let frames = pictures.iter().map(|picture| {
                let rectangle = json!({"x": self.left(picture), "y": 0, "w": SIDE, "h": SIDE});
                json!({"filename": self.source(picture)[1], "frame": rectangle})
            });
            let mut sheet = json!({"frames": Value::from_iter(frames), "meta": {}});
            if *home == Home::Numbered {
                sheet["meta"]["frameTags"] =
                    json!([{"name": "walk", "from": 0, "to": pictures.len() - 1}]);
            }
            if file.ends_with("json") {
                project.write(&file, sheet.to_string());
            }
        }
    }
}
