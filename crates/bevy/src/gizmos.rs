//! Draws the world with Bevy's gizmos.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use jostle::BodyRef;
use jostle::draw::Mark;

use crate::plugin::JostleSystems;
use crate::sync::sync_bodies;
use crate::world::{Jostle, JostleWorld, Role};

/// Draws every collider, joint and contact where the world has it. It needs Bevy's `GizmoPlugin`, a default plugin.
#[derive(Clone, Copy, Debug, Default)]
pub struct JostleGizmosPlugin;

/// The gizmos' colors, of which `None` hides that kind. Change them, or turn all off, through `GizmoConfigStore`.
#[derive(GizmoConfigGroup, Reflect, Clone, Debug)]
#[reflect(Clone, Debug, Default)]
#[type_path = "bevy_jostle"]
#[non_exhaustive]
pub struct JostleGizmos {
    /// For the colliders of static bodies.
    pub static_color: Option<Color>,
    /// For those of kinematic bodies and movers.
    pub kinematic_color: Option<Color>,
    /// For those of dynamic bodies.
    pub dynamic_color: Option<Color>,
    /// For sensors.
    pub sensor_color: Option<Color>,
    /// For joints.
    pub joint_color: Option<Color>,
    /// For contacts.
    pub contact_color: Option<Color>,
}

impl Default for JostleGizmos {
    fn default() -> Self {
        Self {
            static_color: Some(Color::srgb(0.7, 0.7, 0.7)),
            kinematic_color: Some(Color::srgb(0.3, 0.6, 1.0)),
            dynamic_color: Some(Color::srgb(0.3, 0.9, 0.4)),
            sensor_color: Some(Color::srgb(1.0, 0.75, 0.2)),
            joint_color: Some(Color::srgb(0.9, 0.5, 1.0)),
            contact_color: Some(Color::srgb(1.0, 0.25, 0.25)),
        }
    }
}

impl Plugin for JostleGizmosPlugin {
    fn build(&self, app: &mut App) {
        let systems = (sync_bodies, draw).chain().after(JostleSystems::Writeback).run_if(is_enabled);
        app.init_gizmo_group::<JostleGizmos>().register_type::<JostleGizmos>().add_systems(PostUpdate, systems);
    }
}

fn is_enabled(store: Res<GizmoConfigStore>, jostle: Option<Res<JostleWorld>>) -> bool {
    jostle.is_some() && store.config::<JostleGizmos>().0.enabled
}

fn draw(jostle: Jostle, mut gizmos: Gizmos<JostleGizmos>) {
    let colors = gizmos.config_ext.clone();
    let mut line = |from: Vec2, to: Vec2, color: Option<Color>| {
        if let Some(color) = color {
            gizmos.line_2d(from, to, color);
        }
    };
    jostle.world.draw(|mark| match mark {
        Mark::Outline(body, outline) => {
            let color = color_of(&jostle, body, &colors);
            outline.lines().for_each(|[from, to]| line(from, to, color));
        }
        Mark::Joint(joint) => {
            let origin = |id, point| jostle.world.body(id).map_or(point, |body| body.position());
            let [first, second] = joint.points();
            let first_origin = if joint.target().is_some() { first } else { origin(joint.a(), first) };
            let points = [first_origin, first, second, origin(joint.b(), second)];
            points.windows(2).for_each(|ends| line(ends[0], ends[1], colors.joint_color));
        }
        Mark::Contact(contact) if jostle.contact_from(contact).is_some() => {
            // There is no unit of length, so the normal is drawn to the scale of the smaller collider.
            let width = |id| jostle.world.body(id).map_or(0.0, |body| body.bounds().size().max_element());
            let length = 0.25 * width(contact.a()).min(width(contact.b()));
            let half = 0.5 * length.max(contact.depth()) * contact.normal();
            line(contact.point() - half, contact.point() + half, colors.contact_color);
        }
        _ => {}
    });
}

fn color_of(jostle: &JostleWorld, body: BodyRef<'_>, colors: &JostleGizmos) -> Option<Color> {
    match jostle.labels.get(body.id()).map(|label| label.role) {
        Some(Role::Hidden) => None,
        Some(Role::Part) => colors.dynamic_color,
        _ if body.is_sensor() => colors.sensor_color,
        _ if body.is_dynamic() => colors.dynamic_color,
        _ if body.is_fixed() => colors.static_color,
        _ => colors.kinematic_color,
    }
}
