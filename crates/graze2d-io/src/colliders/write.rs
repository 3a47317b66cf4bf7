//! Pretty-prints [`Colliders`] as JSON. Whatever fits on a line takes one line, and rings wrap like
//! prose, so that a change to one frame is a few lines of a diff.

use serde::Serialize;

use super::part::{Field, fields};
use super::{Animation, Colliders, FORMAT, Frame, Properties, VERSION, Value};

const WIDTH: usize = 100;

enum Node {
    /// Text that never breaks.
    Atom(String),
    /// A list of atoms, as many to a line as fit.
    Words(Vec<String>),
    /// A list with an item to a line, however short.
    Lines(Vec<Node>),
    List(Vec<Node>),
    Object(Vec<(String, Node)>),
}

pub(super) fn colliders(file: &Colliders) -> String {
    let keys = [
        ("format", Some(atom(FORMAT))),
        ("version", Some(atom(VERSION))),
        ("frames", Some(Node::Lines(file.frames.iter().map(frame).collect()))),
        ("animations", Some(Node::Lines(file.animations.iter().map(animation).collect()))),
    ];
    let mut text = String::new();
    object(keys, &file.extras).write(&mut text, 0, WIDTH);
    text + "\n"
}

fn frame(frame: &Frame) -> Node {
    let parts = frame.shape.parts().iter().filter_map(fields).map(|fields| {
        Node::Object(fields.into_iter().map(|(key, value)| (quote(key), field(value))).collect())
    });
    let properties = (!frame.properties.is_empty()).then(|| object([], &frame.properties));
    let keys = [
        ("name", Some(atom(&frame.name))),
        ("size", Some(words(&frame.size))),
        ("pivot", Some(Node::Atom(point(&frame.pivot)))),
        ("duration", frame.duration.map(atom)),
        ("class", frame.class.as_ref().map(atom)),
        ("properties", properties),
        ("parts", Some(Node::Lines(parts.collect()))),
    ];
    object(keys, &frame.extras)
}

fn animation(animation: &Animation) -> Node {
    let keys = [
        ("name", Some(atom(&animation.name))),
        ("frames", Some(words(&animation.frames))),
        ("direction", Some(atom(animation.direction))),
        ("repeat", animation.repeat.map(atom)),
        ("durations", (!animation.durations.is_empty()).then(|| words(&animation.durations))),
    ];
    object(keys, &animation.extras)
}

fn field(field: Field<'_>) -> Node {
    let ring = |ring: &[[f32; 2]]| Node::Words(ring.iter().map(point).collect());
    match field {
        Field::Number(number) => Node::Atom((number + 0.0).to_string()),
        Field::Point(value) => Node::Atom(point(&value)),
        Field::Ring(points) => ring(points),
        Field::Rings(rings) => Node::List(rings.iter().map(|points| ring(points)).collect()),
        other => atom(other),
    }
}

/// The format's own keys, then the extra ones.
fn object<const N: usize>(own: [(&str, Option<Node>); N], extras: &Properties) -> Node {
    let reserved = own.each_ref().map(|(key, _)| *key);
    let own = own.into_iter().filter_map(|(key, node)| Some((quote(key), node?)));
    let extras = extras.iter().filter(|(key, _)| !reserved.contains(&key.as_str()));
    Node::Object(own.chain(extras.map(|(key, extra)| (quote(key), value(extra)))).collect())
}

fn value(value: &Value) -> Node {
    let is_nested = |value: &Value| matches!(value, Value::List(_) | Value::Map(_));
    match value {
        Value::Map(map) => object([], map),
        Value::List(list) if list.iter().any(is_nested) => {
            Node::List(list.iter().map(self::value).collect())
        }
        Value::List(list) => words(list),
        scalar => atom(scalar),
    }
}

/// The shortest digits that read back the same. Adding zero turns -0 into 0.
fn point([x, y]: &[f32; 2]) -> String {
    format!("[{}, {}]", x + 0.0, y + 0.0)
}

fn quote(scalar: impl Serialize) -> String {
    serde_json::to_string(&scalar).expect("scalars always serialise")
}

fn atom(scalar: impl Serialize) -> Node {
    Node::Atom(quote(scalar))
}

fn words<T: Serialize>(scalars: &[T]) -> Node {
    Node::Words(scalars.iter().map(quote).collect())
}

fn new_line(text: &mut String, indent: usize) {
    text.push('\n');
    text.extend(std::iter::repeat_n(' ', indent));
}

impl Node {
    /// The columns left of `room` after writing this on one line, if it fits.
    fn room_after(&self, room: usize) -> Option<usize> {
        // Two columns an item cover the commas, the spaces and the brackets.
        match self {
            Self::Atom(text) => room.checked_sub(text.len()),
            Self::Words(words) => {
                words.iter().try_fold(room, |room, word| room.checked_sub(word.len() + 2))
            }
            Self::Lines(items) => items.is_empty().then_some(room),
            Self::List(items) => {
                items.iter().try_fold(room, |room, item| item.room_after(room.checked_sub(2)?))
            }
            Self::Object(keys) => keys.iter().try_fold(room, |room, (key, item)| {
                item.room_after(room.checked_sub(key.len() + 4)?)
            }),
        }
    }

    fn write(&self, text: &mut String, indent: usize, column: usize) {
        let flat = self.room_after((WIDTH - 1).saturating_sub(column)).is_some();
        let inner = indent + 2;
        let separate = |text: &mut String, index: usize, same_line: bool| match (index, same_line) {
            (0, true) => {}
            (0, false) => new_line(text, inner),
            (_, true) => text.push_str(", "),
            (_, false) => {
                text.push(',');
                new_line(text, inner);
            }
        };
        let start = if flat { 0 } else { inner };

        let [open, close] = if matches!(self, Self::Object(_)) { ['{', '}'] } else { ['[', ']'] };
        match self {
            Self::Atom(atom) => return text.push_str(atom),
            _ => text.push(open),
        }
        match self {
            Self::Atom(_) => {}
            Self::Words(words) => {
                let mut column = WIDTH;
                for (index, word) in words.iter().enumerate() {
                    let fits = column + word.len() + 3 <= WIDTH;
                    separate(text, index, flat || fits);
                    column = word.len() + if fits { column + 2 } else { inner };
                    text.push_str(word);
                }
            }
            Self::Lines(items) | Self::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    separate(text, index, flat);
                    item.write(text, inner, start);
                }
            }
            Self::Object(keys) => {
                for (index, (key, item)) in keys.iter().enumerate() {
                    separate(text, index, flat);
                    text.extend([key, ": "]);
                    item.write(text, inner, start + key.len() + 2);
                }
            }
        }
        if !flat {
            new_line(text, indent);
        }
        text.push(close);
    }
}
