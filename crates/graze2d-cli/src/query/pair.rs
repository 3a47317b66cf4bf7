//! Questions about one or two bodies, asked without a world.

use graze2d::Vec2;

use super::answer::Answer;
use super::body::{Body, Files, JsonBody};
use super::draw::{Mark, Sketch, Tone, number, vector};
use super::question::{Contains, Sweep, Two};
use super::{Result, at_key};

fn both(a: JsonBody, b: JsonBody, files: &mut Files, sketch: &mut Sketch) -> Result<(Body, Body)> {
    let (a, b) = (a.resolve_alone("a", files)?, b.resolve_alone("b", files)?);
    sketch.body(&b, Tone::Other, "b");
    sketch.body(&a, Tone::Subject, "a");
    Ok((a, b))
}

fn with_parts(answer: Answer, a: &Body, b: &Body, parts: Option<(usize, usize)>) -> Answer {
    let (part_a, part_b) = parts.unzip();
    answer
        .with("part_a", part_a)
        .with("part_b", part_b)
        .with("name_a", part_a.and_then(|part| a.part_name(part)))
        .with("name_b", part_b.and_then(|part| b.part_name(part)))
}

/// A part as a caption calls it.
fn called(body: &Body, key: &str, part: usize) -> String {
    match body.part_name(part) {
        Some(name) => format!("{key}’s {name}"),
        None if body.shape.parts().len() > 1 => format!("{key}’s part {part}"),
        None => key.into(),
    }
}

pub fn overlap(question: Two, files: &mut Files, sketch: &mut Sketch) -> Result<Answer> {
    let (a, b) = both(question.a, question.b, files, sketch)?;
    let mut touching = Vec::new();
    graze2d::overlapping_parts(a.posed()?, b.posed()?, &mut touching);
    let parts: Vec<_> = touching.iter().map(|hit| (hit.part_a, hit.part_b)).collect();
    let lowest = graze2d::overlap(a.posed()?, b.posed()?).map(|hit| (hit.part_a, hit.part_b));
    sketch.caption("overlap", || match lowest {
        Some((i, j)) => format!("{} touches {}", called(&a, "a", i), called(&b, "b", j)),
        None => "apart".into(),
    });
    let answer = Answer::new().with("hit", lowest.is_some());
    Ok(with_parts(answer, &a, &b, lowest).with("parts", parts))
}

pub fn contains(question: Contains, files: &mut Files, sketch: &mut Sketch) -> Result<Answer> {
    let a = question.a.resolve_alone("a", files)?;
    let part = graze2d::contains(a.posed()?, question.point).map_err(at_key("point"))?;
    sketch.body(&a, Tone::Subject, "a");
    sketch.add(Mark::Dot(
        question.point.into(),
        if part.is_some() { Tone::Answer } else { Tone::Neutral },
    ));
    sketch.caption("contains", || {
        let place = part.map_or("outside a".into(), |part| format!("in {}", called(&a, "a", part)));
        format!("{} is {place}", vector(question.point.into()))
    });
    Ok(Answer::new()
        .with("hit", part.is_some())
        .with("part", part)
        .with("name", part.and_then(|part| a.part_name(part))))
}

pub fn distance(question: Two, files: &mut Files, sketch: &mut Sketch) -> Result<Answer> {
    let (a, b) = both(question.a, question.b, files, sketch)?;
    let gap = graze2d::distance(a.posed()?, b.posed()?);
    sketch.caption("distance", || gap.map_or("none".into(), |gap| number(gap.distance.into())));
    if let Some(gap) = gap {
        sketch.add(Mark::Line(gap.point_a, gap.point_b));
        sketch.add(Mark::Dot(gap.point_a, Tone::Answer));
        sketch.add(Mark::Dot(gap.point_b, Tone::Answer));
    }
    let answer = Answer::new()
        .with("distance", gap.map(|gap| gap.distance))
        .with_vector("point_a", gap.map(|gap| gap.point_a))
        .with_vector("point_b", gap.map(|gap| gap.point_b));
    Ok(with_parts(answer, &a, &b, gap.map(|gap| (gap.part_a, gap.part_b))))
}

pub fn push(question: Two, files: &mut Files, sketch: &mut Sketch) -> Result<Answer> {
    let (a, b) = both(question.a, question.b, files, sketch)?;
    let contact = graze2d::contact(a.posed()?, b.posed()?);
    sketch.caption("push", || match contact {
        Some(contact) if contact.depth > 0.0 => format!("a moves by {}", vector(contact.push)),
        Some(_) => "zero: they only touch".into(),
        None => "none: they are apart".into(),
    });
    if let Some(contact) = contact {
        if contact.depth > 0.0 {
            sketch.ghost(&a, a.moved(contact.push), Tone::Subject);
            sketch
                .add(Mark::Arrow(vec![contact.point - contact.push, contact.point], Tone::Answer));
        } else {
            sketch.hit(contact.point, Some(contact.normal));
        }
    }
    let answer = Answer::new()
        .with_vector("push", contact.map(|contact| contact.push))
        .with("depth", contact.map(|contact| contact.depth))
        .with_vector("normal", contact.map(|contact| contact.normal))
        .with_vector("point", contact.map(|contact| contact.point))
        .with("shortest", contact.map(|contact| contact.shortest));
    Ok(with_parts(answer, &a, &b, contact.map(|contact| (contact.part_a, contact.part_b))))
}

pub fn sweep(question: Sweep, files: &mut Files, sketch: &mut Sketch) -> Result<Answer> {
    let (a, b) = both(question.a, question.b, files, sketch)?;
    let (title, impact) = if question.blocking == Some(true) {
        a.refuse_turn("a", "a blocking sweep")?;
        b.refuse_turn("b", "a blocking sweep")?;
        let [move_a, move_b]: [Vec2; 2] = [&a, &b].map(|body| body.motion.displacement());
        ("blocking sweep", graze2d::blocking_sweep(a.posed()?, move_a, b.posed()?, move_b))
    } else {
        ("sweep", graze2d::sweep(a.posed()?, a.motion, b.posed()?, b.motion))
    };
    let impact = impact.map_err(|error| error.to_string())?;
    sketch.motion(&b, impact.map_or(1.0, |impact| impact.t), Tone::Other);
    sketch.motion(&a, impact.map_or(1.0, |impact| impact.t), Tone::Subject);
    sketch.outcome(title, impact.map(|impact| (impact.t, impact.point, impact.normal)));
    let answer = Answer::new()
        .with("t", impact.map(|impact| impact.t))
        .with_vector("normal", impact.and_then(|impact| impact.normal))
        .with_vector("point", impact.map(|impact| impact.point));
    Ok(with_parts(answer, &a, &b, impact.map(|impact| (impact.part_a, impact.part_b))))
}
