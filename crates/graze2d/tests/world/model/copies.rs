//! A world, its clone and its stored copy, whose indexes have different histories, must give the
//! very same answer to every query.

use super::edits::Game;
use super::queries::Sieve;
use graze2d::{BulletHits, Bullets, Error, Events, Motion, Posed, Rect, Slid, Slide, World};

pub fn restored(world: &World<u32>) -> World<u32> {
    let mut copy: World<u32> =
        serde_json::from_str(&serde_json::to_string(world).unwrap()).unwrap();
    assert_eq!(copy.state_hash(), world.state_hash());
    let bytes = postcard::to_allocvec(world).unwrap();
    assert_eq!(postcard::from_bytes::<World<u32>>(&bytes).unwrap().state_hash(), copy.state_hash());
    copy.validate();
    copy
}

#[derive(Debug)]
struct Question<'a> {
    shape: Posed<'a>,
    motion: Motion,
    sieve: Sieve,
    slide: Slide<'a>,
    /// The bodies to ask about, by their place among all.
    bodies: std::ops::Range<usize>,
}

/// Every query's answer as it prints, which keeps every bit.
fn answers(world: &mut World<u32>, question: &Question<'_>) -> Result<Vec<String>, Error> {
    let &Question { shape, motion, sieve, slide, ref bodies } = question;
    let (at, by, filter) = (shape.pose().position(), motion.displacement(), sieve.filter());
    let (mut all, mut pairs, mut slid) = (Vec::new(), Vec::new(), Slid::new());
    let (mut touches, mut hits, mut nears, mut contacts) = (vec![], vec![], vec![], vec![]);
    let (view, mut struck, mut firsts) = (world.view(), BulletHits::new(), Vec::new());
    macro_rules! note {
        ($($call:expr $(=> $out:expr)?;)*) => {$(
            all.push(format!("{}: {:?}", stringify!($call), ($call, $(&$out)?)));
        )*};
    }
    note! {
        view.at_point(at, filter, &mut touches)? => touches;
        view.in_rect(Rect::new(at, at + by), filter, &mut touches)? => touches;
        view.in_shape(shape, filter, &mut touches)? => touches;
        view.nearest(at, filter)?;
        view.nearest_to(shape, filter)?;
        view.k_nearest(at, 3, filter, &mut nears)? => nears;
        view.contacts(shape, filter, &mut contacts)? => contacts;
        view.push_out(shape, filter)?;
        view.ray(at, at + by, filter)?;
        view.ray_all(at, at + by, filter, &mut hits)? => hits;
        view.rays(&[[at.into(), (at + by).into()]], filter, &mut firsts)? => firsts;
        view.sweep(shape, motion, filter)?;
        view.sweep_all(shape, motion, filter, &mut hits)? => hits;
        view.blocking_sweep(shape, by, filter)?;
        view.cast_bullets(Bullets::new(&[at.into()], &[by.into()], 1.0), &mut struck)? => struck;
        view.slide_shape(shape, slide, &mut slid)? => slid;
    }
    for id in view.ids().skip(bodies.start).take(bodies.len()) {
        // A tile map cannot slide, which is an error in every copy.
        note! {
            view.bounds(id)?;
            view.overlaps_of(id, &mut touches)? => touches;
            view.slide(id, slide, &mut slid) => slid;
        }
    }
    note!(world.pairs(&mut pairs) => pairs;);
    Ok(all)
}

impl Game {
    pub fn ask_beside_copies(&mut self) {
        let mut copies = [self.world.clone(), restored(&self.world)];
        let Self { world, model, dice } = self;
        for _ in 0..3 {
            let (art, sieve, motion) = (dice.sprite(), Sieve::random(dice, model), dice.motion());
            let plain = Slide::new(dice.vector(8.0)).with_filter(sieve.filter());
            let character = plain.with_up([0.0, -1.0]).with_snap(2.0).with_step(2.0);
            let slide = dice.pick(&[plain, plain.bouncing(0.5), character, character]);
            let first = dice.rng.usize(..model.things.len());
            let shape = art.shape.at(dice.pose()).unwrap();
            let question = Question { shape, motion, sieve, slide, bodies: first..first + 4 };
            let expected = answers(world, &question).unwrap();
            for copy in &mut copies {
                for (actual, expected) in answers(copy, &question).unwrap().iter().zip(&expected) {
                    assert_eq!(actual, expected, "{question:?}");
                }
            }
        }
    }

    /// Copies must give the very same events, points and order included.
    pub fn step_beside_copies(&mut self) {
        let mut copies = [self.world.clone(), restored(&self.world)];
        let (expected, mut events) = (self.step(), Events::new());
        for copy in &mut copies {
            copy.step(&mut events);
            assert_eq!((events.bodies(), events.parts()), (expected.bodies(), expected.parts()));
            assert_eq!(copy.state_hash(), self.world.state_hash());
        }
    }
}
