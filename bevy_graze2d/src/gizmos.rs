//! Outlines for debugging.

use crate::CollisionSystems;
use crate::bodies::{CollisionWorld, vec2};
use bevy_app::{App, Plugin, PostUpdate};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_reflect::Reflect;

/// Draws every collider's outline, as the queries see it. Add it after Bevy's own plugins.
///
/// ```no_run
/// use bevy::prelude::*;
/// use bevy_graze2d::prelude::*;
///
/// App::new().add_plugins((DefaultPlugins, Graze2dPlugin::default(), ColliderGizmoPlugin)).run();
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ColliderGizmoPlugin;

/// The gizmo group of the outlines: switch them off or restyle them in Bevy's `GizmoConfigStore`.
#[derive(Reflect, GizmoConfigGroup, Clone, Debug)]
#[reflect(no_auto_register)]
#[non_exhaustive]
pub struct ColliderGizmos {
    /// The colour of parts that block.
    pub solid: Color,
    /// The colour of sensors.
    pub sensor: Color,
}

impl Default for ColliderGizmos {
    fn default() -> Self {
        Self { solid: Color::srgb(0.3, 1.0, 0.4), sensor: Color::srgb(1.0, 0.85, 0.2) }
    }
}

impl Plugin for ColliderGizmoPlugin {
    fn build(&self, app: &mut App) {
        let draw = draw.after(CollisionSystems::Step).run_if(resource_exists::<CollisionWorld>);
        app.init_gizmo_group::<ColliderGizmos>().add_systems(PostUpdate, draw);
    }
}

/// How far a line may stray from a curve, as a share of the shape's reach.
const TOLERANCE: f32 = 0.002;

fn draw(bodies: Res<CollisionWorld>, mut gizmos: Gizmos<ColliderGizmos>) -> Result {
    if !gizmos.config.enabled {
        return Ok(());
    }
    let (world, colors) = (&bodies.world, gizmos.config_ext.clone());
    for id in world.ids() {
        let (shape, all_sensor) = (world.shape(id).ok(), world.is_sensor(id)?);
        let (pose, tile) = (world.pose(id)?, world.tiles(id).map(|map| map.cell_size().x));
        let reach = shape.map(|own| own.reach() * pose.scale()).or(tile.ok()).unwrap_or(1.0);
        world.outline(id, TOLERANCE * reach, |part, from, to| {
            let sensor = all_sensor || shape.is_some_and(|own| own.parts()[part].is_sensor());
            let color = if sensor { colors.sensor } else { colors.solid };
            gizmos.line_2d(vec2(from), vec2(to), color);
        })?;
    }
    Ok(())
}
