//! Which IntGrid values, tiles and entities are solid, and which are sensors. LDtk does not say, so
//! the user names them, or else their names decide.

use std::collections::{BTreeMap, BTreeSet};

use super::model::{Layer, Tileset};
use super::project::Project;
use crate::import::Import;
use crate::level::effects::Effects;
use crate::level::solid::{
    is_named_floor, is_named_one_way, is_named_passable, is_named_solid, is_perhaps_solid,
};
use crate::{Label, Properties, ReadOptions, Result, Value};

/// An IntGrid value of a layer.
struct Kind {
    layer: String,
    value: u32,
    name: Option<String>,
    group: Option<String>,
    is_parallax: bool,
}

impl Kind {
    fn own_names(&self) -> impl Iterator<Item = &String> {
        self.name.iter().chain(&self.group)
    }

    /// All that the user may call it.
    fn names(&self) -> Vec<String> {
        let own = self.own_names().cloned().chain([self.value.to_string()]);
        let both = own.flat_map(|name| [format!("{}/{name}", self.layer), name]);
        both.chain([self.layer.clone()]).collect()
    }

    fn title(&self) -> String {
        format!("{}/{}", self.layer, self.name.clone().unwrap_or(self.value.to_string()))
    }

    fn may_block(&self) -> bool {
        !self.is_parallax
            && !self.own_names().chain([&self.layer]).any(|name| is_named_passable(name))
    }

    fn says_solid(&self) -> bool {
        let by_layer =
            is_named_wall(&self.layer) && !self.own_names().any(|name| is_named_floor(name));
        self.may_block() && (by_layer || self.own_names().any(|name| is_named_wall(name)))
    }
}

fn is_named_wall(name: &str) -> bool {
    (is_named_solid(name) || is_perhaps_solid(name) || is_named_one_way(name))
        && !is_named_passable(name)
}

pub(super) struct Roles<'a> {
    options: &'a ReadOptions,
    /// Whether the user named any value, tag or layer of tiles as solid.
    is_named: bool,
    /// The label of each value that has a collider, by its layer's name.
    values: BTreeMap<&'a str, BTreeMap<u32, Label>>,
    /// The tags of each tile, by its tileset's uid and its id.
    tags: BTreeMap<(u32, u32), Vec<&'a str>>,
}

impl<'a> Roles<'a> {
    pub fn new<'b: 'a>(project: &'a Project, import: &mut Import<'b>) -> Result<Self> {
        let (options, kinds) = (import.options, kinds(project, import)?);
        let mut tags = BTreeMap::<_, Vec<&str>>::new();
        let mut tag_names = BTreeSet::new();
        for tileset in project.tilesets.values() {
            for tag in &tileset.enum_tags {
                import.spend(tag.tile_ids.len(), 128)?;
                for &id in &tag.tile_ids {
                    tags.entry((tileset.uid, id)).or_default().push(&tag.enum_value_id);
                }
                tag_names.extend((!tag.tile_ids.is_empty()).then_some(&tag.enum_value_id));
            }
        }
        let layers = || project.rooms.iter().flat_map(|room| &room.layers);
        let tiled = layers().filter(|layer| layer.tiles().next().is_some());
        let tiled = BTreeSet::from_iter(tiled.map(|layer| &layer.name));
        let mut names = BTreeSet::from_iter(kinds.values().flat_map(Kind::names));
        names.extend(tag_names.iter().chain(&tiled).map(|&name| name.clone()));
        let is_named = options.solid_layers.iter().any(|name| names.contains(name));
        import.layers.extend(names.into_iter().chain(layers().map(|layer| layer.name.clone())));
        let entities = project.entities.values();
        import
            .layers
            .extend(entities.flat_map(|own| own.tags.iter().chain([&own.identifier])).cloned());

        let mut roles = Self { options, is_named, values: BTreeMap::new(), tags };
        // If no name speaks of walls, whatever was painted is likely to be one.
        let is_silent = !kinds.values().any(Kind::says_solid)
            && !tag_names.iter().any(|name| is_named_wall(name))
            && !tiled.iter().any(|name| is_named_solid(name));
        let mut titles = [Vec::new(), Vec::new()];
        for (&(layer, value), kind) in &kinds {
            let is_likely = kind.says_solid()
                || is_silent
                    && kind.may_block()
                    && !kind.own_names().any(|name| is_named_floor(name));
            let effects = roles.effects(&kind.names(), is_likely && !is_named);
            titles[usize::from(effects.is_some())].push(kind.title());
            if let Some(effects) = effects {
                let mut properties = Properties::from([("value".into(), Value::Int(value.into()))]);
                properties
                    .extend(kind.group.clone().map(|name| ("group".into(), Value::String(name))));
                let class = kind.name.clone().unwrap_or_default();
                let label = Label { class, properties, effects, ..Label::default() };
                roles.values.entry(layer).or_default().insert(value, label);
            }
        }
        for name in tag_names {
            titles[usize::from(roles.effects(&[name], is_named_wall(name) && !is_named).is_some())]
                .push(name.clone());
        }
        let [clear, kept] = titles.map(|titles| match titles.is_empty() {
            true => "none".into(),
            false => format!("{titles:?}"),
        });
        if !is_named && !project.rooms.is_empty() {
            import.warn(format!(
                "LDtk does not say which values and tags are solid, so their names decide: with \
                 colliders, {kept}; without, {clear}; to choose, use `--solid NAME` or \
                 `with_solid_layers`"
            ));
        }
        Ok(roles)
    }

    /// What goes on the parts of a thing that has these names; `None` if it is to have none.
    fn effects(&self, names: &[impl AsRef<str>], is_likely_solid: bool) -> Option<Effects> {
        let has = |wanted: &String| names.iter().any(|name| name.as_ref() == wanted);
        if self.options.sensor_layers.iter().any(has) {
            return Some(Effects { sensor: Some(true), ..Effects::default() });
        }
        let is_solid = self.options.solid_layers.iter().any(has) || is_likely_solid;
        let is_one_way = names.iter().any(|name| is_named_one_way(name.as_ref()));
        is_solid.then(|| Effects {
            one_way: is_one_way.then_some(Some([0.0, -1.0])),
            ..Effects::default()
        })
    }

    pub fn value(&self, layer: &Layer, value: u32) -> Option<&Label> {
        self.values.get(&layer.name[..])?.get(&value)
    }

    pub fn tags(&self, tileset: &Tileset, id: u32) -> &[&'a str] {
        self.tags.get(&(tileset.uid, id)).map_or(&[], Vec::as_slice)
    }

    /// What goes on a tile's parts. The name of a layer that has values stands for those, and not
    /// for the tiles that decorate them.
    pub fn tile(&self, project: &Project, layer: &Layer, tags: &[&str]) -> Option<Effects> {
        let has_values = !layer.int_grid_csv.is_empty() || layer.values().next().is_some();
        let layer_name = (!has_values).then_some(&layer.name[..]);
        let by_layer = layer_name.is_some_and(is_named_solid)
            && !tags.iter().any(|tag| is_named_passable(tag));
        let is_likely = by_layer || tags.iter().any(|tag| is_named_wall(tag));
        // A backdrop may reuse tiles that are walls elsewhere.
        let is_backdrop = is_parallax(project, layer) || is_named_passable(&layer.name);
        let tags = if is_backdrop { &[] } else { tags };
        self.effects(
            &Vec::from_iter(tags.iter().copied().chain(layer_name)),
            is_likely && !is_backdrop && !self.is_named,
        )
    }

    /// What goes on an entity's parts, after its own fields. Most entities mark a place, so one is
    /// a sensor unless something says that it is solid.
    pub fn entity(&self, names: &[&str], own: Effects) -> Effects {
        let is_likely = names.iter().any(|name| is_named_solid(name) || is_named_one_way(name));
        let named = self.effects(names, is_likely);
        let is_solid = own.collides.unwrap_or(named.is_some_and(|named| named.sensor.is_none()));
        own.or(Effects { sensor: Some(!is_solid), ..named.unwrap_or_default() })
    }
}

/// A layer that scrolls at its own pace is not drawn where it lies.
fn is_parallax(project: &Project, layer: &Layer) -> bool {
    let definition = project.layers.get(&layer.layer_def_uid);
    definition.is_some_and(|own| [own.parallax_factor_x, own.parallax_factor_y] != [0.0; 2])
}

/// Every value that an IntGrid layer defines or holds.
fn kinds<'a>(project: &'a Project, import: &mut Import) -> Result<BTreeMap<(&'a str, u32), Kind>> {
    let (mut kinds, mut seen) = (BTreeMap::new(), BTreeSet::new());
    for layer in project.rooms.iter().flat_map(|room| &room.layers) {
        let held = BTreeSet::from_iter(layer.values().map(|(_, value)| value));
        let is_int_grid = !held.is_empty() || !layer.int_grid_csv.is_empty();
        let definition = project
            .layers
            .get(&layer.layer_def_uid)
            .filter(|_| is_int_grid && seen.insert(&layer.name));
        let defined = definition.into_iter().flat_map(|definition| {
            let groups = definition.int_grid_values_groups.iter();
            let groups =
                BTreeMap::from_iter(groups.map(|group| (Some(group.uid), &group.identifier)));
            (1..).zip(&definition.int_grid_values).map(move |(place, own)| {
                let group = groups.get(&own.group_uid).and_then(|&name| name.clone());
                (own.value.unwrap_or(place), own.identifier.clone(), group)
            })
        });
        for (value, name, group) in defined.chain(held.into_iter().map(|value| (value, None, None)))
        {
            let kind = || Kind {
                layer: layer.name.clone(),
                value,
                name,
                group,
                is_parallax: is_parallax(project, layer),
            };
            let kind = kinds.entry((&layer.name[..], value)).or_insert_with(kind);
            import.spend(
                8,
                64 + layer.name.len() + kind.own_names().map(String::len).sum::<usize>(),
            )?;
        }
    }
    Ok(kinds)
}
