//! An artillery game: shells dig craters, a tank drives through them, and what is cut loose falls.
//! Here y points down. The last frame is written to standard output, as an SVG picture.

use graze2d::{Body, BodyId, Bullet, BulletHits, Error, Filter, Island, Part, PixelRect, Shape};
use graze2d::{Slid, Slide, Terrain, Vec2, World, trig};

const SIZE: [u32; 2] = [480, 220];
const GRAVITY: f32 = 0.1;
const GUN: Vec2 = Vec2::new(30.0, 120.0);
/// The velocity of each shell. One is fired every 40 frames.
const AIMS: [[f32; 2]; 6] =
    [[3.0, -2.0], [3.4, -2.1], [2.2, -2.0], [5.2, -3.0], [6.4, -2.25], [4.3, -4.4]];

/// A game would read the alpha of its PNG: hills, the gun's tower, and a tree.
fn level(x: u32, y: u32) -> u8 {
    let at = Vec2::new(x as f32, y as f32);
    let hills = 165.0 - 16.0 * trig::sin_cos(at.x / 45.0).0;
    let is_tower = (at.x - 24.0).abs() < 8.0 && at.y > 124.0;
    let is_trunk = (at.x - 340.0).abs() < 6.0 && at.y > 70.0;
    let is_crown = (at - Vec2::new(340.0, 62.0)).length() < 26.0;
    if at.y > hills || is_tower || is_trunk || is_crown { 255 } else { 0 }
}

struct Game {
    world: World,
    ground: BodyId,
    tank: BodyId,
    blast: Shape,
    /// The position and the velocity of each shell in flight.
    shells: Vec<[Vec2; 2]>,
    /// Each piece that is falling, and its speed.
    falling: Vec<(Island, f32)>,
    /// The alpha of the ground, as the game draws it.
    texture: Vec<u8>,
    hits: BulletHits,
    slid: Slid,
}

impl Game {
    fn new() -> Result<Self, Error> {
        let (mut world, hull) = (World::new(), Shape::new([Part::circle([0.0, 0.0], 6.0)])?);
        let mut game = Self {
            ground: world.insert(Body::terrain(Terrain::from_alpha(SIZE, 1.0, level)?, ()))?,
            tank: world.insert(Body::new(&hull, ()).at([60.0, 140.0]))?,
            world,
            blast: Shape::new([Part::circle([0.0, 0.0], 18.0)])?,
            shells: Vec::new(),
            falling: Vec::new(),
            texture: vec![0; (SIZE[0] * SIZE[1]) as usize],
            hits: BulletHits::new(),
            slid: Slid::new(),
        };
        game.redraw(Some(PixelRect { corner: [0, 0], size: SIZE }))?;
        Ok(game)
    }

    fn frame(&mut self) -> Result<(), Error> {
        let drive = Slide::new([0.36, 1.0]).with_up([0.0, -1.0]).with_snap(2.0);
        self.world.view().slide(self.tank, drive, &mut self.slid)?;
        self.world.apply_slide(self.tank, &self.slid)?;
        self.fly_shells()?;
        self.drop_pieces()?;
        self.world.clear_motions();
        Ok(())
    }

    fn fly_shells(&mut self) -> Result<(), Error> {
        let pool = self.shells.iter().map(|&[at, by]| Some(Bullet::new(at, by, 2.0)));
        self.world.view().cast_pool(pool, &mut self.hits);
        for [at, by] in &mut self.shells {
            (*at, by.y) = (*at + *by, by.y + GRAVITY);
        }
        let mut islands = Vec::new();
        // Backwards, so that removing a shell does not renumber those still to come.
        for index in (0..self.hits.hits().len()).rev() {
            let shot = self.hits.hits()[index];
            let edit = self.world.cut(self.ground, self.blast.at(shot.hit.point)?, &mut islands)?;
            eprintln!("a shell clears {} pixels; pieces cut loose: {}", edit.area, islands.len());
            self.redraw(edit.redraw)?;
            self.falling.extend(islands.drain(..).map(|island| (island, 0.0)));
            self.shells.swap_remove(shot.bullet);
        }
        Ok(())
    }

    /// A piece that lands becomes ground again.
    fn drop_pieces(&mut self) -> Result<(), Error> {
        for (mut piece, speed) in std::mem::take(&mut self.falling) {
            let (posed, by) = (piece.shape.at(piece.position)?, Vec2::new(0.0, speed + GRAVITY));
            if let Some(hit) = self.world.view().blocking_sweep(posed, by, Filter::ALL)? {
                // It sinks in a little, so that the two join.
                let rest = piece.position + by * hit.t + Vec2::new(0.0, 3.0);
                let edit = self.world.fill(self.ground, piece.shape.at(rest)?)?;
                eprintln!("a piece of {} pixels lands", piece.area);
                self.redraw(edit.redraw)?;
            } else {
                piece.position += by;
                self.falling.push((piece, by.y));
            }
        }
        Ok(())
    }

    /// Copies the pixels that an edit changed to the texture.
    fn redraw(&mut self, rect: Option<PixelRect>) -> Result<(), Error> {
        let Some(rect @ PixelRect { corner: [left, top], size: [width, height] }) = rect else {
            return Ok(());
        };
        let mut alphas = vec![0; (width * height) as usize];
        self.world.terrain(self.ground)?.read_alpha(rect, &mut alphas)?;
        for (row, y) in alphas.chunks(width as usize).zip(top..) {
            self.texture[(y * SIZE[0] + left) as usize..][..row.len()].copy_from_slice(row);
        }
        Ok(())
    }

    /// The texture, and over it each collider's outline and the `trails` of the shells.
    fn picture(&self, trails: &[Vec2]) -> Result<String, Error> {
        let (mut soil, mut lines) = (String::new(), String::new());
        for (y, row) in self.texture.chunks(SIZE[0] as usize).enumerate() {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a >> 7 == b >> 7) {
                soil.extend((run[0] >= 128).then(|| format!("M{x} {y}.5h{}", run.len())));
                x += run.len();
            }
        }
        let mut line = |_, a: Vec2, b: Vec2| {
            lines += &format!("M{:.1} {:.1}L{:.1} {:.1}", a.x, a.y, b.x, b.y);
        };
        self.world.ids().try_for_each(|id| self.world.outline(id, 0.1, &mut line))?;
        for (piece, _) in &self.falling {
            piece.shape.at(piece.position)?.outline(0.1, &mut line);
        }
        let dots: String = trails.iter().map(|at| format!("M{:.1} {:.1}h0", at.x, at.y)).collect();
        let [width, height] = SIZE;
        Ok(format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" stroke-linecap="round">
<rect width="{width}" height="{height}" fill="#e3f1fb"/>
<path stroke="#c89b62" stroke-width="1.4" stroke-linecap="butt" d="{soil}"/>
<path stroke="#d6452f" stroke-width="1.4" d="{dots}"/>
<path stroke="#33261a" d="{lines}"/>
</svg>"##
        ))
    }
}

fn main() -> Result<(), Error> {
    let (mut game, mut trails) = (Game::new()?, Vec::new());
    for frame in 0..280 {
        let aim = AIMS.get(frame / 40).filter(|_| frame % 40 == 0);
        game.shells.extend(aim.map(|&aim| [GUN, aim.into()]));
        game.frame()?;
        trails.extend(game.shells.iter().map(|&[at, _]| at));
    }
    println!("{}", game.picture(&trails)?);

    let mut whole = vec![0; game.texture.len()];
    let ground = game.world.terrain(game.ground)?;
    ground.read_alpha(PixelRect { corner: [0, 0], size: SIZE }, &mut whole)?;
    assert!(game.texture == whole, "the texture keeps up with the edits");
    assert!(!ground.is_solid([340, 40]), "the crown of the tree has fallen");
    assert!(game.slid.floor().is_some(), "the tank is on the ground");
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}
