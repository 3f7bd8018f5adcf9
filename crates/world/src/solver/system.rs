//! Turns the places where bodies touch into nodes, rows and links.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{least, most, smallest_extent};

use super::constraint::{Constraint, GROUND, SolverBody};
use super::points::ContactPoint;
use crate::base::buffer::make_room;
use crate::base::{Slot, StepContext};
use crate::contacts::CachedPoint;
use crate::contacts::cache::Cursor;
use crate::scene::Scene;
use crate::surface::{Material, RESTING_FALLS, SLACK, skin, unit};

/// However coarse the other body's position, a body rests no deeper than this share of its extent.
const DEEPEST_REST: f64 = 1.0 / 8.0;

#[derive(Default)]
pub(super) struct System {
    pub nodes: Vec<SolverBody>,
    pub rows: Vec<Constraint>,
    pub links: Vec<CachedPoint>,
    /// By slot. The ground stands for none.
    node_of: Vec<u32>,
}

impl System {
    pub fn clear(&mut self) {
        for node in self.nodes.drain(..).skip(1) {
            self.node_of[node.slot as usize] = GROUND;
        }
        self.rows.clear();
        self.links.clear();
    }

    /// With no time to act in, it only carries the links over.
    pub fn build<'a>(
        &mut self,
        scene: &Scene,
        found: impl Iterator<Item = &'a ContactPoint>,
        links: &[CachedPoint],
        context: StepContext,
    ) {
        make_room(&mut self.node_of, scene.slot_count());
        self.nodes.push(SolverBody::default());
        let (mut cursor, mut pair, mut old) = (Cursor(links), [0; 2], &links[..0]);
        for point in found {
            let ids = point.slots.map(|slot| scene.id(slot));
            if point.slots != pair {
                (pair, old) = (point.slots, cursor.seek(ids).1);
            }
            let same_parts = old.binary_search_by_key(&point.parts, |link| link.parts);
            let force = same_parts.map_or([0.0; 2], |at| old[at].force);
            self.links.push(CachedPoint { bodies: ids, parts: point.parts, force, passes: point.passes });
            if context.dt > 0.0 && !point.passes {
                self.add_row(scene, point, DVec2::from_array(force), context);
            }
        }
    }

    fn add_row(&mut self, scene: &Scene, point: &ContactPoint, force: DVec2, context: StepContext) {
        let (mut slots, mut normal) = (point.slots, point.normal.as_dvec2());
        if !scene.is_dynamic(slots[0]) {
            (slots, normal) = ([slots[1], slots[0]], -normal);
        }
        let Material { restitution, friction } = Material::between(scene, slots);
        let nodes = slots.map(|slot| self.node(scene, slot, restitution));
        let (a, b) = (&self.nodes[nodes[0] as usize], &self.nodes[nodes[1] as usize]);
        let extent = if nodes[1] == GROUND || a.extent < b.extent { a.extent } else { b.extent };
        let grain = grain(scene, slots, normal);
        let own_skin = skin(extent, scene.position(slots[0])).into();
        let skin = most(own_skin, least(2.0 * grain, f64::from(extent) * DEEPEST_REST));
        let mut row = Constraint {
            nodes,
            normal: unit(normal),
            mass: 1.0 / (a.inverse_mass + b.inverse_mass),
            friction,
            impulse: if force.x > CachedPoint::TRACE { force * context.dt } else { DVec2::ZERO },
            penetration: f64::from(point.depth) - skin * (1.0 - SLACK),
            slack: skin * SLACK,
            grain: least(grain, skin / 2.0),
            restitution: if point.depth > 0.0 { restitution } else { 0.0 },
            link: self.links.len() as u32 - 1,
            ..Constraint::default()
        };
        let [velocity_a, velocity_b] = slots.map(|slot| surface_velocity(scene, slot, point.point, context));
        row.surface_velocity = row.resolve(velocity_b - velocity_a);
        if restitution > 0.0 {
            let fall = if row.is_grounded() { row.normal.dot(context.fall).abs() } else { 0.0 };
            // A force of the user's own would otherwise bounce a body off what it leans on, again and again.
            let creep = if force.x > 0.0 && restitution < 1.0 { skin / context.dt } else { 0.0 };
            row.resting_speed = most(RESTING_FALLS * most(fall, row.impulse.x / row.mass), creep);
        }
        self.rows.push(row);
    }

    fn node(&mut self, scene: &Scene, slot: Slot, restitution: f64) -> u32 {
        let cold = scene.cold(slot);
        let Some(mass) = cold.mass else { return GROUND };
        let node = &mut self.node_of[slot as usize];
        if *node == GROUND {
            *node = self.nodes.len() as u32;
            self.nodes.push(SolverBody {
                inverse_mass: 1.0 / f64::from(mass),
                velocity: scene.motion(slot).velocity.as_dvec2(),
                slot,
                extent: smallest_extent(&cold.shape),
                dullest: restitution,
                ..SolverBody::default()
            });
        }
        let dullest = &mut self.nodes[*node as usize].dullest;
        *dullest = least(*dullest, restitution);
        *node
    }
}

/// Returns the velocity of a body's surface at a point, less any that the solver may change.
#[inline]
fn surface_velocity(scene: &Scene, slot: Slot, point: Vec2, context: StepContext) -> DVec2 {
    let (motion, position) = (scene.motion(slot), scene.position(slot).as_dvec2());
    let is_dynamic = scene.is_dynamic(slot);
    let start = if is_dynamic { position } else { scene.start(slot).as_dvec2() };
    let carried = if start == position { DVec2::ZERO } else { (position - start) / context.dt };
    if scene.filter(slot).fixed {
        return carried;
    }
    let turning = (point.as_dvec2() - start).perp() * f64::from(motion.spin);
    if is_dynamic { turning } else { carried + turning + motion.velocity.as_dvec2() }
}

/// Returns how coarsely `f32` positions resolve a depth along the normal.
#[inline]
fn grain(scene: &Scene, slots: [Slot; 2], normal: DVec2) -> f64 {
    let [a, b] = slots.map(|slot| scene.position(slot).as_dvec2().abs().dot(normal.abs()));
    most(a, b) * f64::from(f32::EPSILON)
}
