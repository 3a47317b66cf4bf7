//! Through any sequence of renames, redraws, repacks and hand edits, each collider follows its
//! picture and each edit stays with it. `GRAZE_SEEDS` sets how many sequences are tried.

use serde_json::{Value, json};

use super::studio::{Edits, Home, Picture, SIDE, Studio};
use crate::project::{Project, extent};

const FILE: &str = "colliders.json";
const BY_HAND: [[i32; 2]; 3] = [[-9, -9], [9, -9], [0, 9]];

struct Game {
    project: Project,
    studio: Studio,
    dice: fastrand::Rng,
    drawings: usize,
    /// The pictures that an animation written by hand plays.
    played: Vec<usize>,
    /// Whether the numbered run has changed its length since the last update.
    has_come_or_gone: bool,
    /// What was done, for a failure's message.
    story: Vec<String>,
}

#[test]
fn edits_stay_with_their_pictures_and_colliders_follow_the_art() {
    for seed in 0..std::env::var("GRAZE_SEEDS").map_or(40, |seeds| seeds.parse().unwrap()) {
        let mut game = Game::new(seed);
        for _ in 0..10 {
            (0..game.dice.usize(..3)).for_each(|_| game.edit_by_hand());
            // A picture that is both redrawn and renamed is a new one, for all that anyone can tell.
            let change = if game.dice.usize(..3) == 0 { Game::redraw } else { Game::rearrange };
            for _ in 0..game.dice.usize(1..4) {
                change(&mut game);
                game.repack();
            }
            game.update();
        }
    }
}

impl Game {
    fn new(seed: u64) -> Self {
        let (project, studio, dice) =
            (Project::new(), Studio(Vec::new()), fastrand::Rng::with_seed(seed));
        let story = vec![format!("seed {seed}")];
        let mut game = Self {
            project,
            studio,
            dice,
            drawings: 0,
            played: Vec::new(),
            has_come_or_gone: false,
            story,
        };
        for index in 0..4 {
            game.add(Home::Loose(index / 2, index % 2));
            game.add(Home::Numbered);
            game.add(Home::Packed(index % 2));
        }
        game.studio.export(&game.project);
        game.project.run(0, "fit art --exact --out colliders.json");
        game
    }

    fn add(&mut self, home: Home) {
        let (id, edits) = (self.drawings, Edits::default());
        let place = self.dice.usize(..=self.studio.0.len());
        self.studio.0.insert(place, Picture { id, drawing: id, home, is_away: false, edits });
        self.drawings += 1;
    }

    fn any(&mut self) -> usize {
        self.dice.usize(..self.studio.0.len())
    }

    fn redraw(&mut self) {
        let at = self.any();
        let picture = &mut self.studio.0[at];
        if !picture.is_away {
            (picture.drawing, self.drawings) = (self.drawings, self.drawings + 1);
            self.story.push(format!("redraw {}", picture.id));
        }
    }

    fn repack(&mut self) {
        let at = self.any();
        if let Home::Packed(_) = self.studio.0[at].home {
            let home = Home::Packed(self.dice.usize(..2));
            let picture = Picture { home, ..self.studio.0.remove(at) };
            self.story.push(format!("repack {}", picture.id));
            self.studio.0.push(picture);
        }
    }

    fn rearrange(&mut self) {
        let (a, b, choice) = (self.any(), self.any(), self.dice.usize(..5));
        let file = self.project.json(FILE);
        let sources = file["frames"].as_array().unwrap().iter().map(|frame| &frame["source"]);
        let listed = file["origin"]["frames"]["art/hero.json"].as_array().unwrap();
        let mut numbered = sources.filter(|source| source["file"] == "art/hero.json");
        let may_add = numbered.all(|source| listed.contains(&source["name"]));
        let pictures = &mut self.studio.0;
        self.story.push(format!("change {choice} of {} and {}", pictures[a].id, pictures[b].id));
        match (choice, pictures[a].home.clone()) {
            // Two folders swap their names.
            (0, _) => pictures.iter_mut().for_each(|picture| {
                if let Home::Loose(folder, _) = &mut picture.home {
                    *folder = 1 - *folder;
                }
            }),
            (1, Home::Loose(folder, _)) => {
                pictures[a].home = Home::Loose(folder, 10 + self.story.len());
            }
            (1 | 2, _) => pictures.swap(a, b),
            // One that came as another went, or under its name, would be that one, redrawn.
            (3, _) if may_add && !self.has_come_or_gone => {
                self.add(Home::Numbered);
                self.has_come_or_gone = true;
            }
            (4, home) if home != Home::Numbered || !self.has_come_or_gone => {
                let is_needed = home == Home::Numbered && self.studio.at(&home).count() == 1;
                self.has_come_or_gone |= home == Home::Numbered;
                let picture = &mut self.studio.0[a];
                picture.is_away = !picture.is_away && !is_needed;
            }
            _ => {}
        }
    }

    fn edit_by_hand(&mut self) {
        let (at, choice, value) = (self.any(), self.dice.usize(..7), self.story.len());
        let mut file = self.project.json(FILE);
        let Some(index) = self.frame_of(&file, &self.studio.0[at]) else { return };
        let Picture { id, drawing, edits, .. } = &mut self.studio.0[at];
        self.story.push(format!("edit {choice} of {id}"));
        let frame = &mut file["frames"][index];
        match choice {
            0 => frame["name"] = json!(edits.name.insert(format!("own{value}"))),
            1 => frame["parts"][0]["name"] = json!(edits.part_name.insert(format!("hull{value}"))),
            2 => frame["parts"][0]["layers"] = json!(edits.layers.insert(value)),
            3 => frame["properties"] = json!({"lives": edits.property.insert(value)}),
            4 => (frame["parts"][0]["outline"], edits.outline) = (json!(BY_HAND), Some(*drawing)),
            5 if self.played.is_empty() => {
                self.played.push(*id);
                list(&mut file["animations"]).push(json!({"name": "own", "frames": [index]}));
            }
            // As a careful user does it, mending the indices after it.
            6 if !self.played.contains(id) => {
                *edits = Edits { is_deleted: true, ..Edits::default() };
                list(&mut file["frames"]).remove(index);
                for animation in list(&mut file["animations"]) {
                    let steps = list(&mut animation["frames"]).iter().map(number);
                    let steps = steps.filter(|&step| step != index);
                    animation["frames"] =
                        steps.map(|step| step - usize::from(step > index)).collect();
                }
            }
            _ => {}
        }
        self.project.write(FILE, file.to_string());
    }

    fn update(&mut self) {
        self.has_come_or_gone = false;
        self.studio.export(&self.project);
        let said = self.project.run(0, "fit --update colliders.json").messages;
        self.story.push(format!("update: {said}"));
        self.check();

        // A conflict fails the check, and goes on failing it, until it is settled.
        for at in 0..self.studio.0.len() {
            let Picture { drawing, is_away, ref edits, .. } = self.studio.0[at];
            if is_away || edits.outline.is_none_or(|then| then == drawing) {
                continue;
            }
            let file = self.project.json(FILE);
            let name = &file["frames"][self.frame_of(&file, &self.studio.0[at]).unwrap()]["name"];
            self.project
                .run(1, "fit --check colliders.json")
                .says(&[&name.to_string(), "hand edit"]);
            let (flag, outline) =
                if self.dice.bool() { ("--keep", Some(drawing)) } else { ("--refit", None) };
            let mut settle = self.project.command("fit --update colliders.json");
            assert!(settle.args([flag, name.as_str().unwrap()]).output().unwrap().status.success());
            self.studio.0[at].edits.outline = outline;
            self.story.push(format!("{flag} {name}"));
            self.check();
        }
        let check = self.project.command("fit --check colliders.json").output().unwrap();
        assert!(check.status.success(), "{check:?}\n{:#?}", self.story);
        let before = self.project.read(FILE);
        self.project.run(0, "fit --update colliders.json");
        assert!(before == self.project.read(FILE), "a second update changed it: {:#?}", self.story);
    }

    fn frame_of(&self, file: &Value, picture: &Picture) -> Option<usize> {
        let [path, name] = (!picture.is_away).then(|| self.studio.source(picture))?;
        file["frames"].as_array().unwrap().iter().position(|frame| {
            let source = &frame["source"];
            source["file"] == path && source["name"] == name && source["gone"].is_null()
        })
    }

    fn check(&self) {
        let (file, story) = (self.project.json(FILE), &self.story);
        let mut count = 0;
        for picture @ Picture { edits, id, .. } in &self.studio.0 {
            let index = self.frame_of(&file, picture);
            assert_eq!(
                index.is_none(),
                picture.is_away || edits.is_deleted,
                "{picture:?} {story:#?}"
            );
            let is_edited =
                !edits.is_deleted && *edits != Edits::default() || self.played.contains(id);
            count += usize::from(index.is_some() || is_edited);
            let Some(frame) = index.map(|index| &file["frames"][index]) else { continue };

            let part = &frame["parts"][0];
            let found = [&part["name"], &part["layers"], &frame["properties"]["lives"]];
            let wanted = [&json!(edits.part_name), &json!(edits.layers), &json!(edits.property)];
            assert_eq!(found, wanted, "{picture:?} {story:#?}");
            let (name, [_, in_art]) =
                (frame["name"].as_str().unwrap(), self.studio.source(picture));
            let is_named = edits.name.as_ref().map_or(name.contains(&in_art), |own| own == name);
            assert!(is_named, "{name} for {picture:?} {story:#?}");

            let (half, [width, height]) =
                (SIDE as f64 / 2.0, picture.block().map(|side| side as f64));
            let block = [-half, -half, width - half, height - half];
            let outline = if edits.outline.is_some() { [-9.0, -9.0, 9.0, 9.0] } else { block };
            assert_eq!(extent(frame), outline, "{picture:?} {story:#?}");
            if !matches!(picture.home, Home::Loose(..)) {
                assert_eq!(frame["in_sheet"]["rect"][0], self.studio.left(picture), "{story:#?}");
            }
        }
        assert_eq!(file["frames"].as_array().unwrap().len(), count, "{story:#?}");

        let walk =
            self.studio.at(&Home::Numbered).filter_map(|picture| self.frame_of(&file, picture));
        assert_eq!(file["animations"][0]["frames"], Value::from_iter(walk), "{story:#?}");
        let own = self.studio.0.iter().find(|picture| self.played.contains(&picture.id));
        if let Some(index) = own.and_then(|picture| self.frame_of(&file, picture)) {
            assert_eq!(file["animations"][1]["frames"], json!([index]), "{story:#?}");
        }
    }
}

fn list(value: &mut Value) -> &mut Vec<Value> {
    value.as_array_mut().unwrap()
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}
