use std::path::{Path, PathBuf};

use super::update::Side;
use crate::art::flags::Fitting;
use crate::art::reading::Reading;
use crate::export::{self, Format};

/// The name that stands for every frame and animation.
pub const ALL: &str = "*";

const EXAMPLES: &str = "\
Match is the intersection over union of a collider and the solid pixels.

Examples:
  graze fit ship.png --circles 3 --out ship.json --preview preview.png
  graze fit sprites/ --vertices 16 --out colliders.json
  graze fit walk.png --grid 32x32 --pivot 16,32 --background auto
  graze fit hero.aseprite --layer hitbox --exact
  graze fit world.ldtk --solid walls --sensor water --out levels.json
  graze fit sprites/ --to phaser --out shapes.json
  graze fit sprites/ --out colliders.json --preview preview.png --watch
  graze fit --update colliders.json
  graze fit --update colliders.json --refit boss --circles 8
  graze fit --check colliders.json";

/// Fit colliders to images, sheets, Aseprite files or levels
#[derive(Clone, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Images, folders, JSON, XML or .atlas sheets, or Aseprite, Tiled or LDtk files
    #[arg(value_name = "INPUT", required_unless_present_any = ["update", "check"])]
    pub inputs: Vec<PathBuf>,

    /// Write the collider file, or with --to the export, here and not to standard output
    #[arg(short, long, value_name = "FILE")]
    pub out: Option<PathBuf>,

    /// Draw the colliders over the art, with each frame's match and worst distance
    #[arg(long, value_name = "FILE.png")]
    pub preview: Option<PathBuf>,

    /// Refit the frames whose art changed, each by its own settings, and keep hand edits
    #[arg(long, value_name = "FILE")]
    pub update: Option<PathBuf>,

    /// With --update, refit this frame by the flags given, dropping edits to its outlines and
    /// settling its conflicts for the art. '*' refits every frame whose outlines are unedited
    #[arg(long, value_name = "NAME", requires = "update")]
    pub refit: Vec<String>,

    /// With --update, settle this frame's or animation's conflicts for the hand edit; '*' for all
    #[arg(long, value_name = "NAME", requires = "update")]
    pub keep: Vec<String>,

    /// Change nothing, and fail if --update has work to do
    #[arg(long, value_name = "FILE", conflicts_with_all = ["update", "out", "preview", "to", "watch"])]
    pub check: Option<PathBuf>,

    /// Keep running, and update the outputs whenever the art is saved
    #[arg(long)]
    pub watch: bool,

    /// Export for another engine, as `graze export` does; --update still updates its file
    #[arg(long, value_name = "FORMAT")]
    pub to: Option<Format>,

    /// Replace --out and --preview even if they are not unedited outputs of graze
    #[arg(long)]
    pub force: bool,

    #[command(flatten)]
    pub fitting: Fitting,

    #[command(flatten)]
    pub reading: Reading,

    #[command(flatten)]
    pub export: export::Options,
}

impl Args {
    /// The collider file that is being brought up to date.
    pub fn existing(&self) -> Option<&Path> {
        self.update.as_deref().or(self.check.as_deref())
    }

    /// The collider file to write.
    pub fn target(&self) -> Option<&Path> {
        self.out
            .as_deref()
            .filter(|_| self.to.is_none())
            .or(self.existing())
            .filter(|&path| path != Path::new("-"))
    }

    pub fn refits_all(&self) -> bool {
        self.refit.iter().any(|name| name == ALL)
    }

    /// Who wins the conflicts of a frame or an animation, if the user has said.
    pub fn winner(&self, name: &str) -> Option<Side> {
        let is_refitted = self.refit.iter().any(|own| own == name);
        let is_kept = self.keep.iter().any(|own| own == name || own == ALL);
        is_refitted.then_some(Side::Art).or(is_kept.then_some(Side::File))
    }
}
