//! Questions about many bodies, asked through a world.

use graze2d::{BodyId, Bullet, BulletHits, Filter, Hit, Motion, Slid, Vec2, World};
use serde::Serialize;

use super::answer::Answer;
use super::body::{Body, Files, JsonBody};
use super::draw::{Mark, Sketch, Tone, vector};
use super::question::{Bullets, Pairs, Ray, Slide, Wrap};
use super::{Result, at_key};

/// A fresh world, in which each body's slot is its place in the question's list.
struct Scene {
    world: World,
    bodies: Vec<(BodyId, Body)>,
}

/// What a hit says beyond its place in a list.
#[derive(Serialize)]
struct Detail<'a> {
    body: usize,
    part: usize,
    name: Option<&'a str>,
    point: [f32; 2],
    normal: Option<[f32; 2]>,
    sensor: bool,
}

impl Scene {
    fn new(
        bodies: Vec<JsonBody>,
        wrap: Option<Wrap>,
        files: &mut Files,
        sketch: &mut Sketch,
    ) -> Result<Self> {
        let [width, height] = wrap.unwrap_or_default();
        let mut scene = Self {
            world: World::wrapping(width, height).map_err(at_key("wrap"))?,
            bodies: Vec::new(),
        };
        sketch.wrap([width, height]);
        for (index, body) in bodies.into_iter().enumerate() {
            let key = format!("bodies[{index}]");
            let body = body.resolve(&key, files)?;
            scene.bodies.push((insert(&mut scene.world, &body).map_err(at_key(&key))?, body));
        }
        Ok(scene)
    }

    fn set_moving(&mut self) -> Result<()> {
        for (id, body) in self.bodies.iter().filter(|(_, body)| body.motion != Motion::NONE) {
            self.world
                .move_by(*id, body.motion)
                .map_err(at_key(format_args!("bodies[{}].move", id.slot())))?;
        }
        Ok(())
    }

    fn detail(&self, hit: &Hit) -> Detail<'_> {
        let (body, part) = (hit.body.slot(), hit.part);
        let name = self.bodies[body].1.part_name(part);
        Detail {
            body,
            part,
            name,
            point: hit.point.into(),
            normal: hit.normal.map(Vec2::into),
            sensor: hit.sensor,
        }
    }

    fn details<'a>(&self, hits: impl IntoIterator<Item = &'a Hit>) -> Vec<Detail<'_>> {
        hits.into_iter().map(|hit| self.detail(hit)).collect()
    }

    /// Draws the bodies, in colour those that the answer names.
    fn draw(&self, sketch: &mut Sketch, named: impl IntoIterator<Item = BodyId>) {
        let mut tones = vec![Tone::Neutral; self.bodies.len()];
        named.into_iter().for_each(|id| tones[id.slot()] = Tone::Other);
        for ((id, body), tone) in self.bodies.iter().zip(tones) {
            sketch.body(body, tone, id.slot());
            if self.world.motion(*id).is_ok_and(|motion| motion != Motion::NONE) {
                sketch.motion(body, 1.0, tone);
            }
        }
    }
}

fn insert(world: &mut World, body: &Body) -> std::result::Result<BodyId, graze2d::Error> {
    let new = match &body.terrain {
        Some(terrain) => graze2d::Body::terrain(terrain.clone(), ()),
        None => graze2d::Body::new(&body.shape, ()),
    };
    let new = new.at(body.pose).with_layers(body.layers).with_mask(body.mask);
    let new = new.sensor(body.is_sensor).conveyor(body.conveyor).character(body.is_character);
    world.insert(match body.one_way {
        Some(direction) => new.one_way(direction),
        None => new,
    })
}

/// Says how many items there are, and lists the first few.
fn listed(noun: &str, items: impl ExactSizeIterator<Item = String>) -> String {
    let count = items.len();
    let first = items.take(4).collect::<Vec<_>>().join(", ");
    match count {
        0 => format!("no {noun}s"),
        1..=4 => first,
        _ => format!("{count} {noun}s: {first}, …"),
    }
}

pub fn pairs(question: Pairs, files: &mut Files, sketch: &mut Sketch) -> Result<Answer> {
    let mut scene = Scene::new(question.bodies, question.wrap, files, sketch)?;
    let mut pairs = Vec::new();
    scene.world.pairs(&mut pairs);
    scene.draw(sketch, pairs.iter().flat_map(|pair| [pair.a, pair.b]));
    let slots: Vec<_> = pairs.iter().map(|pair| [pair.a.slot(), pair.b.slot()]).collect();
    sketch.caption("pairs", || listed("pair", slots.iter().map(|[a, b]| format!("{a} and {b}"))));
    Ok(Answer::new()
        .with("pairs", slots)
        .with("parts", pairs.iter().map(|pair| [pair.part_a(), pair.part_b()]).collect::<Vec<_>>()))
}

pub fn ray(question: Ray, files: &mut Files, sketch: &mut Sketch) -> Result<Answer> {
    let mut scene = Scene::new(question.bodies, question.wrap, files, sketch)?;
    let filter = Filter::ALL.with_mask(question.mask.unwrap_or(u32::MAX));
    let hit =
        scene.world.view().ray(question.from, question.to, filter).map_err(at_key("from, to"))?;
    scene.draw(sketch, hit.map(|hit| hit.body));
    let from = Vec2::from(question.from);
    sketch.shot(from, Vec2::from(question.to) - from, 0.0, hit.map(|hit| hit.t));
    sketch.outcome("ray", hit.map(|hit| (hit.t, hit.point, hit.normal)));
    let detail = hit.map(|hit| scene.detail(&hit));
    Ok(Answer::new()
        .with("t", hit.map(|hit| hit.t))
        .with_vector("normal", hit.and_then(|hit| hit.normal))
        .with("body", hit.map(|hit| hit.body.slot()))
        .with_vector("point", hit.map(|hit| hit.point))
        .with("part", hit.map(|hit| hit.part))
        .with("name", detail.and_then(|detail| detail.name))
        .with("sensor", hit.map(|hit| hit.sensor)))
}

pub fn bullets(question: Bullets, files: &mut Files, sketch: &mut Sketch) -> Result<Answer> {
    let mut scene = Scene::new(question.bodies, question.wrap, files, sketch)?;
    scene.set_moving()?;
    let piercing = question.piercing.unwrap_or(false);
    let pool = question.bullets.iter().map(|bullet| {
        let new = Bullet::new(bullet.at, bullet.displacement, bullet.radius);
        Some(new.with_mask(bullet.mask.unwrap_or(u32::MAX)).piercing(piercing))
    });
    let mut found = BulletHits::new();
    scene.world.view().cast_pool(pool, &mut found);
    let (hits, rejected) = (found.hits(), found.rejected());

    scene.draw(sketch, hits.iter().map(|hit| hit.hit.body));
    let mut stops = vec![None; question.bullets.len()];
    hits.iter()
        .filter(|hit| !piercing && !hit.hit.sensor)
        .for_each(|hit| stops[hit.bullet] = Some(hit.hit.t));
    for (index, bullet) in question.bullets.iter().enumerate() {
        if rejected.binary_search_by_key(&index, |(index, _)| *index).is_err() {
            sketch.shot(bullet.at.into(), bullet.displacement.into(), bullet.radius, stops[index]);
        }
    }
    hits.iter().for_each(|hit| sketch.hit(hit.hit.point, hit.hit.normal));
    sketch.caption("bullets", || {
        format!("{} fired, {}", stops.len(), crate::report::count(hits.len(), "hit"))
    });

    let answer = Answer::new()
        .with(
            "hits",
            hits.iter().map(|hit| (hit.bullet, hit.hit.body.slot(), hit.hit.t)).collect::<Vec<_>>(),
        )
        .with("details", scene.details(hits.iter().map(|hit| &hit.hit)));
    // A bad bullet makes the line bad, but the other bullets keep their hits.
    let Some((first, error)) = rejected.first() else { return Ok(answer) };
    let indices: Vec<_> = rejected.iter().map(|(index, _)| index).collect();
    Ok(answer.with("rejected", indices).failing(format!("bullets[{first}]: {error}")))
}

pub fn slide(question: Slide, files: &mut Files, sketch: &mut Sketch) -> Result<Answer> {
    let a = question.a.resolve_shape("a", files)?;
    a.refuse_turn("a", "a slide")?;
    let mut scene = Scene::new(question.bodies, question.wrap, files, sketch)?;
    scene.set_moving()?;
    let mover = insert(&mut scene.world, &a).map_err(at_key("a"))?;

    let mut slide = graze2d::Slide::new(a.motion.displacement())
        .drop_through(question.drop_through.unwrap_or(false));
    slide = question.up.map_or(slide, |up| slide.with_up(up));
    slide = question.max_slope.map_or(slide, |slope| slide.with_max_slope(slope));
    slide = question.snap.map_or(slide, |snap| slide.with_snap(snap));
    slide = question.step.map_or(slide, |step| slide.with_step(step));
    if question.up.is_none() && question.max_slope.or(question.snap).or(question.step).is_some() {
        return Err("`max_slope`, `snap` and `step` need `up`".into());
    }
    let mut slid = Slid::new();
    scene.world.view().slide(mover, slide, &mut slid).map_err(|error| error.to_string())?;

    scene.draw(sketch, slid.touched().iter().chain(slid.sensors()).map(|hit| hit.body));
    sketch.body(&a, Tone::Subject, "a");
    sketch.ghost(&a, a.pose.with_position(slid.position()), Tone::Subject);
    sketch.add(Mark::Dashes(a.pose.position(), a.pose_at(1.0).position()));
    sketch.add(Mark::Arrow(slid.path().to_vec(), Tone::Subject));
    slid.touched().iter().for_each(|hit| sketch.hit(hit.point, hit.normal));
    sketch.caption("slide", || {
        format!(
            "a {} at {}",
            if slid.is_stuck() { "is stuck" } else { "ends" },
            vector(slid.position())
        )
    });

    let answer = Answer::new()
        .with_vector("at", Some(slid.position()))
        .with_vector("velocity", Some(slid.next_move()))
        .with("stuck", slid.is_stuck())
        .with("path", slid.path().iter().map(|&point| point.into()).collect::<Vec<[f32; 2]>>())
        .with("touched", scene.details(slid.touched()))
        .with("sensors", scene.details(slid.sensors()));
    if question.up.is_none() {
        return Ok(answer);
    }
    let body = |hit: Option<&Hit>| hit.map(|hit| hit.body.slot());
    let answer = answer.with("floor", body(slid.floor())).with("wall", body(slid.wall()));
    Ok(answer.with("ceiling", body(slid.ceiling())).with("crushed", slid.is_crushed()))
}
