//! One entity's body.

use super::World;
use super::hierarchy::{Frame, Node};
use super::placement::upright;
use super::shape_body::ShapeBody;
use super::terrain::Ground;
use super::tiles::Scaled;
use crate::art::{Figure, Lack, Shapes, warp};
use crate::collider::BodySettings;
use bevy_ecs::entity::Entity;
use bevy_math::{Affine3A, Mat2, Vec2, Vec3Swizzles};
use bevy_transform::components::Transform;
use graze2d::{Body, BodyId, Error, Shape, TileMap};

/// What a body is to be made of.
pub enum Form {
    Shape(Figure),
    Tiles(TileMap),
    Terrain(Ground),
}

/// What a body is made of.
enum Kind {
    Shape(ShapeBody),
    Tiles(Scaled),
    /// With the size of its pixels.
    Terrain(Vec2),
}

struct Built {
    id: BodyId,
    kind: Kind,
    settings: Option<BodySettings>,
}

/// All that a body's place and group follow from: its parent's map to the world, its own
/// transform, and its group.
type Inputs = (Affine3A, Transform, u32);

pub struct Link {
    entity: Entity,
    pub node: Node,
    /// The entity whose thing it is part of, which may be itself.
    pub owner: Entity,
    wanted: Result<(BodySettings, Form), Lack>,
    /// The revision of the art and which components it had when `wanted` was worked out, or `None`
    /// if that is not final.
    pub seen: Option<(u64, [bool; 3])>,
    /// What the body was last made to follow, unless `wanted` has changed since.
    followed: Option<Inputs>,
    built: Option<Built>,
    teleports: u32,
    warned: bool,
}

impl Link {
    pub fn new(entity: Entity, node: Node) -> Self {
        let wanted = Err(Lack::Loading);
        Self {
            entity,
            node,
            owner: entity,
            wanted,
            seen: None,
            followed: None,
            built: None,
            teleports: 0,
            warned: false,
        }
    }

    pub fn body(&self) -> Option<BodyId> {
        self.built.as_ref().map(|built| built.id)
    }

    pub fn shape_body(&self) -> Option<(BodyId, &ShapeBody)> {
        let Built { id, kind: Kind::Shape(body), .. } = self.built.as_ref()? else { return None };
        Some((*id, body))
    }

    /// A number that changes whenever the body is placed rather than moved.
    pub fn jumps(&self) -> u32 {
        self.teleports.wrapping_add(self.shape_body().map_or(0, |(_, body)| body.restarts))
    }

    pub fn ground(&mut self) -> Option<(BodyId, &mut Ground, Vec2)> {
        match (self.built.as_ref()?, &mut self.wanted) {
            (&Built { id, kind: Kind::Terrain(pixel), .. }, Ok((_, Form::Terrain(ground)))) => {
                Some((id, ground, pixel))
            }
            _ => None,
        }
    }

    /// The cell of the entity's own map for a cell of its body.
    pub fn cell(&self, cell: [u32; 2]) -> Option<[u32; 2]> {
        let Kind::Tiles(scaled) = self.built.as_ref()?.kind else { return None };
        Some(scaled.cell(cell))
    }

    /// Whether its assets are still loading or being fitted.
    pub fn is_waiting(&self) -> bool {
        self.seen.is_none() && !matches!(self.wanted, Err(Lack::Fault(_)))
    }

    /// Sets what the body should be. `edits` are the cells in which a tile map differs from the
    /// last, if that is known.
    pub fn dress(
        &mut self,
        world: &mut World,
        settings: &BodySettings,
        form: Result<Form, Lack>,
        edits: Option<&[[u32; 2]]>,
    ) {
        let old = std::mem::replace(&mut self.wanted, Err(Lack::Loading)).map(|(_, form)| form);
        let is_kept = match (&self.built, &old, &form) {
            (Some(built), Ok(old), Ok(new)) => built.edit(world, old, new, edits).unwrap_or(false),
            _ => true,
        };
        if !is_kept {
            self.leave(world);
        }
        let form = match (form, old) {
            (Err(Lack::Fitting), old @ Ok(Form::Shape(_))) => old,
            (form, _) => form,
        };
        (self.wanted, self.followed) = (form.map(|form| (settings.clone(), form)), None);
    }

    pub fn leave(&mut self, world: &mut World) {
        if let Some(built) = self.built.take() {
            // It fails only for a body that is gone already.
            world.remove(built.id).ok();
        }
    }

    fn inputs(&mut self, parent: &Frame, is_slid: bool) -> Inputs {
        self.owner = self.node.owners(self.entity, is_slid, parent)[0].unwrap_or(self.entity);
        let is_alone = self.owner == self.entity && !self.node.role.has_children;
        (parent.end, self.node.now, if is_alone { 0 } else { self.owner.index_u32() + 1 })
    }

    pub fn follow(
        &mut self,
        world: &mut World,
        shapes: &mut Shapes,
        parent: &Frame,
        is_slid: bool,
    ) {
        let inputs = self.inputs(parent, is_slid);
        if self.followed == Some(inputs) && !parent.teleports && !self.node.role.teleports {
            return;
        }
        self.followed = Some(inputs);
        let frame = self.node.frame(self.entity, is_slid, parent);
        match self.update(world, shapes, &frame, parent.is_mirrored, inputs.2) {
            Ok(()) => self.warned = false,
            Err(lack) => {
                self.leave(world);
                if let (Lack::Fault(cause), false) = (lack, self.warned) {
                    log::warn!("the collider of {} hits nothing: {cause}", self.entity);
                    self.warned = true;
                }
            }
        }
    }

    /// As [`follow`](Self::follow), for a body that a slide has moved. It stays exactly where that
    /// left it, whatever the way through a parent rounds.
    pub fn arrive(&mut self, parent: &Frame, is_slid: bool) {
        self.followed = Some(self.inputs(parent, is_slid));
        if let (Some(Built { kind: Kind::Shape(body), .. }), Ok((_, Form::Shape(figure)))) =
            (&mut self.built, &self.wanted)
        {
            body.arrive(figure, &self.node.frame(self.entity, is_slid, parent));
        }
    }

    fn update(
        &mut self,
        world: &mut World,
        shapes: &mut Shapes,
        frame: &Frame,
        is_flung: bool,
        group: u32,
    ) -> Result<(), Lack> {
        let (settings, form) = self.wanted.as_ref().map_err(Lack::clone)?;
        let (kind, corner) = Kind::of(form, frame)?;
        if let Some(stale) = self.built.take_if(|built| !built.kind.is_like(&kind)) {
            world.remove(stale.id)?;
        }
        let jump = frame.teleports || self.built.is_none();
        self.teleports = self.teleports.wrapping_add(jump.into());
        let built = match &mut self.built {
            Some(built) => built,
            none => {
                let body = match (&kind, form) {
                    (Kind::Tiles(scaled), Form::Tiles(map)) => {
                        Body::tiles(scaled.map(map)?, self.entity)
                    }
                    (&Kind::Terrain(pixel), Form::Terrain(ground)) => {
                        Body::terrain(ground.terrain(pixel)?, self.entity)
                    }
                    _ => Body::new(&Shape::default(), self.entity),
                };
                none.insert(Built { id: world.insert(body)?, kind, settings: None })
            }
        };
        let (id, mut is_reshaped) = (built.id, false);
        if let (Kind::Shape(body), Form::Shape(figure)) = (&mut built.kind, form) {
            is_reshaped = body.update((world, id), figure, frame, [jump, is_flung], shapes)?;
        } else {
            let position = frame.end.translation.xy() + corner;
            if jump || world.move_to(id, position).is_err() {
                world.place_at(id, position)?;
            }
        }
        if is_reshaped || built.settings.as_ref() != Some(settings) {
            built.configure(world, settings)?;
        }
        if world.group(id)? != group {
            world.set_group(id, group)?;
        }
        Ok(())
    }
}

impl Kind {
    /// A new body for a form. For a tile map or a terrain, also where it is from the entity's origin.
    fn of(form: &Form, frame: &Frame) -> Result<(Self, Vec2), Lack> {
        Ok(match form {
            Form::Shape(_) => (Self::Shape(ShapeBody::new()), Vec2::ZERO),
            Form::Tiles(map) => {
                let scaled = Scaled { scale: upright(&frame.end)?, size: map.size() };
                (Self::Tiles(scaled), scaled.corner(map))
            }
            Form::Terrain(ground) => {
                let scale = upright(&frame.end)?;
                (Self::Terrain(ground.pixel(scale)?), ground.corner(scale))
            }
        })
    }

    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Shape(_), Self::Shape(_)) => true,
            (Self::Tiles(own), Self::Tiles(other)) => own == other,
            (Self::Terrain(own), Self::Terrain(other)) => own == other,
            _ => false,
        }
    }
}

impl Built {
    /// Brings a tile map or a terrain from one form to the next. Returns false if it must be made anew.
    fn edit(
        &self,
        world: &mut World,
        old: &Form,
        new: &Form,
        edits: Option<&[[u32; 2]]>,
    ) -> Result<bool, Lack> {
        match (&self.kind, old, new, edits) {
            (Kind::Shape(_), ..) => {}
            (Kind::Tiles(scaled), _, Form::Tiles(map), Some(edits)) => {
                for &cell in edits {
                    world.set_tile(self.id, scaled.cell(cell), scaled.tile(map.get(cell))?)?;
                }
            }
            (&Kind::Terrain(pixel), Form::Terrain(old), Form::Terrain(new), _)
                if old.region.size() == new.region.size() =>
            {
                new.catch_up(&old.alpha, (world, self.id), pixel)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn configure(&mut self, world: &mut World, settings: &BodySettings) -> Result<(), Error> {
        world.set_layers(self.id, settings.layers)?;
        world.set_mask(self.id, settings.mask)?;
        world.set_sensor(self.id, settings.sensor)?;
        world.set_muted(self.id, settings.muted)?;
        let linear = match &self.kind {
            Kind::Shape(body) => body.warp.matrix2,
            &Kind::Tiles(Scaled { scale, .. }) | &Kind::Terrain(scale) => {
                Mat2::from_diagonal(scale)
            }
        };
        world.set_one_way(
            self.id,
            settings.one_way.map(|way| warp::normal(linear, way).to_array()),
        )?;
        for part in self.settings.replace(settings.clone()).iter().flat_map(|old| &old.parts_off) {
            world.preset_part_enabled(self.id, part.as_str(), true)?;
        }
        settings
            .parts_off
            .iter()
            .try_for_each(|part| world.preset_part_enabled(self.id, part.as_str(), false))
    }
}
