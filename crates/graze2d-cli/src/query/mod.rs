//! `graze query`: one JSON question a line, one JSON answer a line.

mod answer;
mod body;
mod draw;
mod lines;
mod pair;
mod picture;
mod question;
mod terrain;
mod world;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use answer::Answer;
use body::Files;
use draw::Sketch;
use graze2d_io::MAX_FILE_BYTES;
use lines::Lines;
use picture::Picture;
use question::{Op, parse};

/// The error is a message for the user: the place, then the cause.
type Result<T> = std::result::Result<T, String>;

const HELP: &str = r#"Questions, by "op" (keys in brackets are optional):
  overlap   a, b                               Do they touch, and which parts?
  contains  a, point                           Is the point on or in it?
  distance  a, b                               The gap and the nearest points
  push      a, b                               The shortest move that frees a
  sweep     a, b, [blocking]                   When do they first meet?
  pairs     bodies, [wrap]                     All pairs that overlap
  ray       bodies, from, to, [wrap]           The first body on a segment
  bullets   bodies, bullets, [wrap, piercing]  What each {at, move, radius} hits
  slide     a, bodies, [wrap, up]              Where a ends, sliding along what it meets

A body is {"parts": [...]} or {"file": "ship.json", "frame": NAME or INDEX}, with optional at,
angle, scale, flip, move, turn and one_way. Among `bodies` it may also have layers, mask, sensor,
conveyor and character. A part is one of:
  {"type": "circle", "center": [0, 0], "radius": 8, "name": "hull"}
  {"type": "capsule", "a": [0, 0], "b": [0, 9], "radius": 2}
  {"type": "rect", "min": [0, 0], "max": [4, 2]}
  {"type": "polygon", "outline": [[0, 0], [9, 0], [9, 9]], "holes": []}
  {"type": "polyline", "points": [[0, 0], [5, 1], [9, 0]]}

One of `bodies` may be {"terrain": {"size": [256, 128], "parts": [...], "edits": [{"carve": BODY},
{"fill": BODY}]}}, where "image": "level.png" may stand for size and parts.

A bad line is answered {"error": "line 3: ..."}; the others are still answered, and the exit status is 1.

Examples:
  echo '{"op":"contains","a":{"parts":[{"type":"circle","center":[0,0],"radius":8}]},"point":[3,4]}' | graze query
  graze query questions.jsonl --draw first.svg"#;

/// Answer collision questions, one line of JSON each
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// The questions; standard input if absent or -
    file: Option<PathBuf>,
    /// Picture the first question with its answer
    #[arg(long, value_name = "FILE.svg")]
    draw: Option<PathBuf>,
    /// Let the picture replace any file but an input
    #[arg(long, requires = "draw")]
    force: bool,
}

pub fn run(args: Args) -> ExitCode {
    match converse(&args) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(message) => {
            crate::report::error(message);
            ExitCode::FAILURE
        }
    }
}

/// Answers every line, and says whether all went well.
fn converse(args: &Args) -> Result<bool> {
    let file = args.file.as_deref().filter(|&path| path != Path::new("-"));
    let name = file.unwrap_or(Path::new("standard input")).display().to_string();
    let input: Box<dyn Read> = match file {
        Some(path) => Box::new(File::open(path).map_err(at_key(&name))?),
        None => Box::new(io::stdin()),
    };
    let mut picture = match &args.draw {
        Some(path) => Picture::new(path, args.force, file)?,
        None => Picture::default(),
    };

    let mut lines = Lines::new(lines::text_reader(input), &name, MAX_FILE_BYTES as usize);
    let mut files = Files::new(file.and_then(Path::parent));
    let (mut all_well, mut is_heard) = (true, true);
    while (is_heard || picture.is_waiting())
        && let Some((number, line)) = lines.next().map_err(at_key(&name))?
    {
        line.iter().for_each(|line| picture.spare_files_of(line, &files));
        if !is_heard {
            continue;
        }
        let mut sketch = Sketch::new(picture.is_blank());
        let answer = line.and_then(|line| ask(&line, &mut files, &mut sketch));
        // The picture comes first, so that a script can open it as soon as it has the answer.
        picture.draw(answer.is_ok().then_some(&sketch));
        let answer = answer.unwrap_or_else(|message| Answer::new().failing(message));
        all_well &= !answer.has_failed();
        let mut output = io::stdout().lock();
        match output.write_all(&answer.into_line(number)).and_then(|()| output.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => is_heard = false,
            written => written.map_err(at_key("standard output"))?,
        }
    }
    Ok(picture.finish() && all_well)
}

fn ask(line: &str, files: &mut Files, sketch: &mut Sketch) -> Result<Answer> {
    match question::op(line)? {
        Op::Overlap => pair::overlap(parse(line)?, files, sketch),
        Op::Contains => pair::contains(parse(line)?, files, sketch),
        Op::Distance => pair::distance(parse(line)?, files, sketch),
        Op::Push => pair::push(parse(line)?, files, sketch),
        Op::Sweep => pair::sweep(parse(line)?, files, sketch),
        Op::Pairs => world::pairs(parse(line)?, files, sketch),
        Op::Ray => world::ray(parse(line)?, files, sketch),
        Op::Bullets => world::bullets(parse(line)?, files, sketch),
        Op::Slide => world::slide(parse(line)?, files, sketch),
    }
}

/// Puts the key that an error is about in front of it.
fn at_key<E: std::fmt::Display>(key: impl std::fmt::Display) -> impl Fn(E) -> String {
    move |error| format!("{key}: {error}")
}
