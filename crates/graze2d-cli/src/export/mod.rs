//! `graze export`: colliders in other engines' formats. Each format's module makes its files in
//! memory, and none is written until all may be.

mod box2d;
mod convex;
mod godot;
mod losses;
mod names;
mod phaser;
mod pictures;
mod polygons;
mod tiled;

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use graze2d_files::{Kind, Output};
use graze2d_io::{Colliders, Frame};

use self::losses::Losses;
use crate::art::library::Library;
use crate::art::paths::{Home, has_extension, is_picture};
use crate::lookup;
use crate::report::{self, Failure, Result};

const EXAMPLES: &str = "\
Whatever a format cannot hold is converted where it can be, and otherwise named in a warning.

Examples:
  graze export colliders.json --to godot --out scenes
  graze export colliders.json --to phaser --out shapes.json
  graze export colliders.json --to box2d --pixels-per-meter 16 --frame ship --out ship-box2d.json
  graze export colliders.json --to tiled --out sprites.tsx";

/// Write a collider file's shapes for another engine
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The collider file
    #[arg(value_name = "COLLIDERS.json")]
    colliders: PathBuf,

    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    to: Format,

    /// The file to write, or for Godot the folder [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    out: Option<PathBuf>,

    /// Replace files even if they are not unedited exports
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// A collider file whose polygons are convex and have no holes
    Convex,
    /// JSON of circles, capsules and convex polygons for Box2D 3, in metres
    Box2d,
    /// The JSON that Phaser's Matter physics takes as `shape`
    Phaser,
    /// A Godot 4 scene for each frame, with its sprite
    Godot,
    /// A tileset whose tiles carry the colliders: .tsx, or .tsj or .json
    Tiled,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Exporting")]
pub struct Options {
    /// Export only this frame, by name or index; may be repeated
    #[arg(long, value_name = "NAME", requires = "to")]
    frame: Vec<String>,

    /// For convex and box2d, the most vertices in a piece [default: 8]
    #[arg(long, value_name = "N", requires = "to", value_parser = clap::value_parser!(u32).range(3..))]
    max_vertices: Option<u32>,

    /// For box2d, the scale of the game [default: 32]
    #[arg(long, value_name = "N", requires = "to", value_parser = scale)]
    pixels_per_meter: Option<f64>,

    /// For godot, each scene's root node [default: area]
    #[arg(long, value_name = "NODE", requires = "to")]
    body: Option<godot::Body>,
}

fn scale(text: &str) -> std::result::Result<f64, &'static str> {
    let scale = text.parse().ok().filter(|scale| (1e-3..=1e6).contains(scale));
    scale.ok_or("expected a number from 0.001 to 1000000")
}

impl Options {
    /// Finds the mistakes in the command line.
    pub fn check(&self, format: Format, out: Option<&Path>) -> std::result::Result<(), String> {
        use Format::*;
        let out = out.filter(|&path| path != Path::new("-"));
        let cause = match (format, out) {
            (Box2d, _) if self.max_vertices > Some(8) => {
                "Box2D takes at most 8 vertices in a polygon"
            }
            (Phaser | Godot | Tiled, _) if self.max_vertices.is_some() => {
                "--max-vertices is for convex and box2d"
            }
            _ if format != Box2d && self.pixels_per_meter.is_some() => {
                "--pixels-per-meter is for box2d"
            }
            _ if format != Godot && self.body.is_some() => "--body is for godot",
            (Godot, None) => "give --out a folder for the scenes",
            (Godot, Some(path)) if has_extension(path, &["tscn"]) => {
                "give --out a folder, and not a scene: each frame's scene has that frame's name"
            }
            (Tiled, _)
                if !out.is_some_and(|path| has_extension(path, &["tsx", "xml", "tsj", "json"])) =>
            {
                "give --out a file for the tileset, ending in .tsx, .tsj or .json"
            }
            _ => return Ok(()),
        };
        Err(cause.into())
    }

    fn max_vertices(&self) -> usize {
        self.max_vertices.unwrap_or(8) as usize
    }
}

pub fn run(args: &Args) -> Result<()> {
    args.options.check(args.to, args.out.as_deref()).map_err(Failure::Usage)?;
    let job = Job {
        format: args.to,
        options: &args.options,
        out: args.out.as_deref(),
        force: args.force,
    };
    job.run(&Colliders::open(&args.colliders)?, Some(&args.colliders), &mut Library::default())
}

/// Whether a file is one of this command's JSON exports or tilesets, and so is not art.
pub fn is_ours(path: &Path) -> bool {
    let mut end = String::new();
    let read =
        |mut file: File| file.seek(SeekFrom::End(-64)).and_then(|_| file.read_to_string(&mut end));
    File::open(path).and_then(read).is_ok() && end.contains("graze2d ") && end.contains(" export ")
}

pub struct Job<'a> {
    pub format: Format,
    pub options: &'a Options,
    pub out: Option<&'a Path>,
    pub force: bool,
}

/// What a format's module works from, and where it puts its files.
struct Export<'a> {
    colliders: &'a Colliders,
    frames: Vec<&'a Frame>,
    options: &'a Options,
    /// Where the collider file's paths lead from.
    home: Home,
    library: &'a mut Library,
    losses: Losses<'a>,
    files: Vec<(PathBuf, Kind<'static>, Vec<u8>)>,
}

impl Job<'_> {
    /// Exports `colliders`, which is the `file` if it has one.
    pub fn run(
        &self,
        colliders: &Colliders,
        file: Option<&Path>,
        library: &mut Library,
    ) -> Result<()> {
        let in_file = |cause: String| {
            file.map_or(cause.clone(), |file| format!("{}: {cause}", file.display()))
        };
        let frames = lookup::frames(colliders, &self.options.frame).map_err(in_file)?;
        if frames.is_empty() {
            return Err(in_file("it has no frames to export".into()).into());
        }
        let out = self.out.filter(|&path| path != Path::new("-"));
        if let Some(path) = out.filter(|path| is_picture(path)) {
            return Err(format!(
                "{}: this is a picture's name, and an export is none",
                path.display()
            )
            .into());
        }
        let (home, losses, files) = (Home::of(file), Losses::default(), Vec::new());
        let mut export =
            Export { colliders, frames, options: self.options, home, library, losses, files };
        let path = out.unwrap_or(Path::new(""));
        let main = match self.format {
            Format::Convex => convex::write(&mut export, out).map(|text| Some(("convex", text))),
            Format::Box2d => box2d::write(&mut export).map(|text| Some(("box2d", text))),
            Format::Phaser => phaser::write(&mut export).map(|text| Some(("phaser", text))),
            Format::Godot => godot::write(&mut export, path).map(|()| None),
            Format::Tiled => tiled::write(&mut export, path).map(|()| None),
        };
        match (main.map_err(in_file)?, out) {
            (Some((format, text)), Some(path)) => {
                export.files.push((path.into(), Kind::JsonExport(format), text.into()))
            }
            (Some((_, text)), None) => report::print(&text)?,
            (None, _) => {}
        }
        self.save(&export, file)?;
        export.losses.report();
        Ok(())
    }

    fn save(&self, export: &Export, colliders: Option<&Path>) -> Result<()> {
        let files = export
            .files
            .iter()
            .map(|(path, kind, bytes)| (Output::new(path, *kind, self.force), bytes));
        // Engines import a file again whenever it is written.
        let files = Vec::from_iter(files.filter(|(output, bytes)| !output.holds(bytes)));
        let art = export.art_paths();
        let folder = |output: &Output| Path::new(".").join(output.path()).with_file_name("");
        for (output, _) in &files {
            output.spare(art.iter().map(PathBuf::as_path).chain(colliders))?;
            // Folders are made for an export's several files, but not for a mistyped path.
            let is_named = Some(output.path()) == self.out;
            if is_named || folder(output).exists() {
                output.check()?;
            }
        }
        for (output, bytes) in &files {
            let folder = folder(output);
            fs::create_dir_all(&folder).map_err(|cause| {
                format!("{}: cannot make the folder: {cause}", folder.display())
            })?;
            output.write(bytes)?;
        }
        Ok(())
    }
}

fn in_frame(frame: &Frame, cause: impl Display) -> String {
    format!("frame {:?}: {cause}", frame.name())
}

/// The lines of a JSON object or list, one for each item.
fn lines(items: impl IntoIterator<Item = String>, indent: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| format!("\n{indent}{item}"))).join(",")
}

/// The shortest decimal that reads as this `f32`: 0.3, not 0.30000001192.
fn decimal(value: f32) -> f64 {
    (value + 0.0).to_string().parse().unwrap_or(value.into())
}

/// Rounds to a number of decimals, so that sums print briefly.
fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    (value * scale).round() / scale + 0.0
}
