//! A Godot 4 scene (`.tscn`, format 3) for each frame: a body at the pivot, with a sprite and the
//! shapes as its children. Units are pixels, with y down, as they are here.

use std::collections::BTreeMap;
use std::f64::consts::FRAC_PI_2;
use std::path::Path;

use graze2d::{Geometry, Part};
use graze2d_files::Kind;
use graze2d_io::Frame;
use serde_json::json;

use super::losses::{Losses, is_conveyor};
use super::names::{Names, file_stems};
use super::pictures::Picture;
use super::polygons::{self, Point, distance};
use super::{Export, decimal, in_frame, rounded};
use crate::art::paths::identity;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Body {
    /// Area2D, which detects overlaps
    Area,
    /// StaticBody2D, for walls
    Static,
    /// CharacterBody2D, for move_and_slide
    Character,
    /// RigidBody2D
    Rigid,
}

impl Body {
    fn class(self) -> &'static str {
        ["Area2D", "StaticBody2D", "CharacterBody2D", "RigidBody2D"][self as usize]
    }
}

pub fn write(export: &mut Export, folder: &Path) -> Result<(), String> {
    // Godot loads nothing from outside its project.
    let inside = identity(folder);
    let project =
        inside.ancestors().find(|above| above.join("project.godot").is_file()).unwrap_or(&inside);
    let stems = file_stems(export.colliders);
    for frame in export.frames.clone() {
        let stem = &stems[frame.name()];
        let path = folder.join(format!("{stem}.tscn"));
        let picture =
            match export.original(frame).filter(|own| identity(&own.image).starts_with(project)) {
                None => export.copy(frame, folder.join(format!("pictures/{stem}.png")))?,
                original => original,
            };
        let mut scene =
            Scene { frame, losses: &mut export.losses, resources: Vec::new(), nodes: Vec::new() };
        let text = scene.write(
            stem,
            export.options.body.unwrap_or(Body::Area),
            picture.as_ref().map(|own| (own, own.link_from(&path))),
        );
        let text = text.map_err(|cause| in_frame(frame, cause))?;
        export.files.push((path, Kind::Scene, text.into()));
    }
    export.lose_animations();
    Ok(())
}

struct Scene<'a, 'b> {
    frame: &'a Frame,
    losses: &'b mut Losses<'a>,
    resources: Vec<String>,
    nodes: Vec<String>,
}

impl Scene<'_, '_> {
    fn write(
        &mut self,
        name: &str,
        root: Body,
        picture: Option<(&Picture, String)>,
    ) -> Result<String, String> {
        let frame = self.frame;
        // Being a sensor, layers and masks belong to a body, so parts that differ need one each.
        // The solid parts that come first are the root's.
        let mut groups = BTreeMap::<_, Vec<&Part>>::new();
        frame
            .shape()
            .parts()
            .iter()
            .for_each(|part| groups.entry(filter_of(part)).or_default().push(part));
        let own =
            frame.shape().parts().iter().map(filter_of).min_by_key(|&(is_sensor, ..)| is_sensor);
        let own = own.filter(|&(is_sensor, ..)| !is_sensor || root == Body::Area);

        let mut keys = own.map(filter_keys).unwrap_or_default();
        keys.push(format!("metadata/frame = {}", json!(frame.name())));
        keys.extend(frame.class().map(|class| format!("metadata/class = {}", json!(class))));
        keys.extend(frame.duration().map(|time| format!("metadata/duration = {time}")));
        keys.extend(
            (!frame.properties().is_empty())
                .then(|| format!("metadata/properties = {}", json!(frame.properties()))),
        );
        self.node(name, root.class(), None, keys);

        let mut names = Names::default();
        if let Some((picture, link)) = picture {
            self.resources
                .push(format!("[ext_resource type=\"Texture2D\" path={} id=\"1\"]\n", json!(link)));
            self.sprite(&names.take("Sprite2D"), picture);
        }
        for part in own.and_then(|own| groups.remove(&own)).unwrap_or_default() {
            self.part(part, ".", root, &mut names)?;
        }
        for (filter @ (is_sensor, ..), parts) in groups {
            let body = if is_sensor || root == Body::Area { Body::Area } else { Body::Static };
            let name = names.take(&node_name(parts[0].name(), body.class()));
            self.node(&name, body.class(), Some("."), filter_keys(filter));
            if body == Body::Static && root != Body::Static {
                self.losses.add(frame, "solid parts on other layers are a StaticBody2D of their own, which does not stop the root");
            }
            let mut names = Names::default();
            parts.into_iter().try_for_each(|part| self.part(part, &name, body, &mut names))?;
        }
        Ok(["[gd_scene format=3]\n".into()]
            .iter()
            .chain(&self.resources)
            .chain(&self.nodes)
            .cloned()
            .collect::<Vec<_>>()
            .join("\n"))
    }

    fn node(&mut self, name: &str, class: &str, parent: Option<&str>, keys: Vec<String>) {
        let parent = parent.map(|parent| format!(" parent={}", json!(parent))).unwrap_or_default();
        let keys = String::from_iter(keys.into_iter().map(|key| key + "\n"));
        self.nodes.push(format!("[node name={} type=\"{class}\"{parent}]\n{keys}", json!(name)));
    }

    fn sprite(&mut self, name: &str, picture: &Picture) {
        let (pivot, [x, y, width, height]) = (polygons::wide(self.frame.pivot()), picture.rect);
        // A sprite is drawn about its middle.
        let middle = [0, 1]
            .map(|i| f64::from(picture.trim[i]) + f64::from(picture.rect[2 + i]) / 2.0 - pivot[i]);
        let mut keys =
            vec!["texture = ExtResource(\"1\")".into(), format!("offset = {}", vector(middle))];
        if !picture.is_whole() {
            keys.push("region_enabled = true".into());
            keys.push(format!("region_rect = Rect2({x}, {y}, {width}, {height})"));
        }
        self.node(name, "Sprite2D", Some("."), keys);
    }

    fn part(
        &mut self,
        part: &Part,
        parent: &str,
        body: Body,
        names: &mut Names,
    ) -> Result<(), String> {
        if is_conveyor(part) {
            self.losses.add(self.frame, "a conveyor's speed is left out");
        }
        let one_way = part.one_way_direction();
        if one_way.is_some() && body == Body::Area {
            self.losses.add(self.frame, "an Area2D ignores one-way shapes; use --body static");
        }
        // A one-way shape blocks from its own -y, so its node is turned to face that way.
        let angle = one_way.map(|way| f64::from(way.x).atan2(f64::from(-way.y)));
        for Figure { position, rotation, shape } in figures(part, angle)? {
            let mut keys = Vec::from_iter(
                (position != [0.0; 2]).then(|| format!("position = {}", vector(position))),
            );
            keys.extend((rotation != 0.0).then(|| format!("rotation = {}", rounded(rotation, 7))));
            let class = match shape {
                Shape::Polygon(points) => {
                    keys.push(format!("polygon = {points}"));
                    "CollisionPolygon2D"
                }
                Shape::Resource(class, own) => {
                    let id = format!("\"shape_{}\"", self.resources.len());
                    self.resources
                        .push(format!("[sub_resource type=\"{class}Shape2D\" id={id}]\n{own}\n"));
                    keys.push(format!("shape = SubResource({id})"));
                    "CollisionShape2D"
                }
            };
            keys.extend(one_way.map(|_| "one_way_collision = true".into()));
            keys.extend(part.name().map(|name| format!("metadata/part = {}", json!(name))));
            self.node(&names.take(&node_name(part.name(), class)), class, Some(parent), keys);
        }
        Ok(())
    }
}

/// Whether a part is a sensor, its layers and its mask.
type Filter = (bool, u32, u32);

fn filter_of(part: &Part) -> Filter {
    (part.is_sensor(), part.layers(), part.mask())
}

/// A part that sets neither keeps Godot's first layer and mask.
fn filter_keys((_, layers, mask): Filter) -> Vec<String> {
    match [layers, mask] {
        [u32::MAX, u32::MAX] => Vec::new(),
        _ => vec![format!("collision_layer = {layers}"), format!("collision_mask = {mask}")],
    }
}

fn node_name(name: Option<&str>, class: &str) -> String {
    let is_forbidden = |letter: char| ".:@/\"%\\[]".contains(letter) || letter.is_control();
    let name = name.map(|name| name.replace(is_forbidden, "_"));
    name.as_deref().map(str::trim).filter(|name| !name.is_empty()).unwrap_or(class).into()
}

/// One shape node.
struct Figure {
    position: Point,
    rotation: f64,
    shape: Shape,
}

enum Shape {
    /// The points of a `CollisionPolygon2D`, which may be concave but has no holes.
    Polygon(String),
    /// The kind of a `Shape2D`, and its properties.
    Resource(&'static str, String),
}

/// The nodes for a part. If they must be turned by an `angle`, their points are turned back.
fn figures(part: &Part, angle: Option<f64>) -> Result<Vec<Figure>, String> {
    let (line, radius, rotation) =
        (polygons::line(part), decimal(part.radius()), angle.unwrap_or(0.0));
    let (sin, cos) = rotation.sin_cos();
    let packed = |points: &[Point]| {
        let turned = points.iter().flat_map(|&[x, y]| [x * cos + y * sin, y * cos - x * sin]);
        format!(
            "PackedVector2Array({})",
            Vec::from_iter(turned.map(|value| rounded(value, 4).to_string())).join(", ")
        )
    };
    let middle = |a: Point, b: Point| [0, 1].map(|axis| (a[axis] + b[axis]) / 2.0);
    let at = |position: Point, shape: Shape| Figure { position, rotation, shape };
    Ok(match (part.geometry(), &line[..]) {
        (_, &[center]) => {
            vec![at(center, Shape::Resource("Circle", format!("radius = {radius:?}")))]
        }
        (_, [_, _, ..]) if radius == 0.0 => {
            let segments = packed(&Vec::from_iter(line.windows(2).flatten().copied()));
            vec![at([0.0; 2], Shape::Resource("ConcavePolygon", format!("segments = {segments}")))]
        }
        // A capsule is upright, and its height includes both caps.
        (_, &[a, b]) if angle.is_none() => {
            let keys = format!(
                "radius = {radius:?}\nheight = {:?}",
                rounded(distance(a, b) + 2.0 * radius, 4)
            );
            let rotation = (b[1] - a[1]).atan2(b[0] - a[0]) - FRAC_PI_2;
            vec![Figure { rotation, ..at(middle(a, b), Shape::Resource("Capsule", keys)) }]
        }
        (&Geometry::Rect { min, max }, _) if radius == 0.0 && rotation == 0.0 => {
            let [min, max] = [min, max].map(polygons::wide);
            let size = vector([max[0] - min[0], max[1] - min[1]]);
            vec![at(middle(min, max), Shape::Resource("Rectangle", format!("size = {size}")))]
        }
        _ => Vec::from_iter(polygons::outlines(part)?.into_iter().map(|(ring, is_piece)| {
            match is_piece {
                true => at(
                    [0.0; 2],
                    Shape::Resource("ConvexPolygon", format!("points = {}", packed(&ring))),
                ),
                false => at([0.0; 2], Shape::Polygon(packed(&ring))),
            }
        })),
    })
}

fn vector([x, y]: Point) -> String {
    format!("Vector2({}, {})", rounded(x, 4), rounded(y, 4))
}
