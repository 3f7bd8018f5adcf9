//! Turns the places where bodies touch into nodes, rows and links.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{least, most, smallest_extent};

use super::link::{Cursor, Link};
use super::row::{GROUND, Node, Row};
use super::touching::Touching;
use super::{Material, RESTING_FALLS, SLACK, Tick, is_dynamic};
use crate::buffer::make_room;
use crate::store::Bodies;
use crate::surface::skin;

/// However coarse the other body's position, a body rests no deeper than this share of its extent.
const DEEPEST_REST: f64 = 1.0 / 8.0;

#[derive(Default)]
pub(super) struct System {
    pub nodes: Vec<Node>,
    pub rows: Vec<Row>,
    pub links: Vec<Link>,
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
        bodies: &Bodies,
        found: impl Iterator<Item = &'a Touching>,
        links: &[Link],
        tick: Tick,
    ) {
        make_room(&mut self.node_of, bodies.slot_count());
        self.nodes.push(Node::default());
        let (mut cursor, mut pair, mut old) = (Cursor(links), [0; 2], &links[..0]);
        for touching in found {
            let ids = touching.slots.map(|slot| bodies.id(slot));
            if touching.slots != pair {
                (pair, old) = (touching.slots, cursor.seek(ids).1);
            }
            let same_parts = old.binary_search_by_key(&touching.parts, |link| link.parts);
            let force = same_parts.map_or([0.0; 2], |at| old[at].force);
            self.links.push(Link { bodies: ids, parts: touching.parts, force, passes: touching.passes });
            if tick.dt > 0.0 && !touching.passes {
                self.add_row(bodies, touching, DVec2::from_array(force), tick);
            }
        }
    }

    fn add_row(&mut self, bodies: &Bodies, touching: &Touching, force: DVec2, tick: Tick) {
        let (mut slots, mut normal) = (touching.slots, touching.normal.as_dvec2());
        if !is_dynamic(bodies, slots[0]) {
            (slots, normal) = ([slots[1], slots[0]], -normal);
        }
        let Material { restitution, friction } = Material::between(bodies, slots);
        let nodes = slots.map(|slot| self.node(bodies, slot, restitution));
        let (a, b) = (&self.nodes[nodes[0] as usize], &self.nodes[nodes[1] as usize]);
        let extent = if nodes[1] == GROUND || a.extent < b.extent { a.extent } else { b.extent };
        let grain = grain(bodies, slots, normal);
        let own_skin = skin(extent, bodies.position(slots[0])).into();
        let skin = most(own_skin, least(2.0 * grain, f64::from(extent) * DEEPEST_REST));
        let mut row = Row {
            nodes,
            normal: super::unit(normal),
            mass: 1.0 / (a.inverse_mass + b.inverse_mass),
            friction,
            impulse: if force.x > Link::TRACE { force * tick.dt } else { DVec2::ZERO },
            excess: f64::from(touching.depth) - skin * (1.0 - SLACK),
            slack: skin * SLACK,
            grain: least(grain, skin / 2.0),
            restitution: if touching.depth > 0.0 { restitution } else { 0.0 },
            link: self.links.len() as u32 - 1,
            ..Row::default()
        };
        let [drift_a, drift_b] = slots.map(|slot| drift(bodies, slot, touching.point, tick));
        row.drift = row.resolve(drift_b - drift_a);
        if restitution > 0.0 {
            let fall = if row.is_grounded() { row.normal.dot(tick.fall).abs() } else { 0.0 };
            // A force of the user's own would otherwise bounce a body off what it leans on, again and again.
            let creep = if force.x > 0.0 && restitution < 1.0 { skin / tick.dt } else { 0.0 };
            row.resting_speed = most(RESTING_FALLS * most(fall, row.impulse.x / row.mass), creep);
        }
        self.rows.push(row);
    }

    fn node(&mut self, bodies: &Bodies, slot: u32, restitution: f64) -> u32 {
        let traits = bodies.traits(slot);
        let Some(mass) = traits.mass else { return GROUND };
        let node = &mut self.node_of[slot as usize];
        if *node == GROUND {
            *node = self.nodes.len() as u32;
            self.nodes.push(Node {
                inverse_mass: 1.0 / f64::from(mass),
                velocity: bodies.motion(slot).velocity.as_dvec2(),
                slot,
                extent: smallest_extent(&traits.shape),
                dullest: restitution,
                ..Node::default()
            });
        }
        let dullest = &mut self.nodes[*node as usize].dullest;
        *dullest = least(*dullest, restitution);
        *node
    }
}

/// Returns the velocity of a body's surface at a point, less any that the solver may change.
#[inline]
fn drift(bodies: &Bodies, slot: u32, point: Vec2, tick: Tick) -> DVec2 {
    let (motion, position) = (bodies.motion(slot), bodies.position(slot).as_dvec2());
    let is_dynamic = is_dynamic(bodies, slot);
    let start = if is_dynamic { position } else { bodies.start(slot).as_dvec2() };
    let carried = if start == position { DVec2::ZERO } else { (position - start) / tick.dt };
    if bodies.filter(slot).fixed {
        return carried;
    }
    let turning = (point.as_dvec2() - start).perp() * f64::from(motion.spin);
    if is_dynamic { turning } else { carried + turning + motion.velocity.as_dvec2() }
}

/// Returns how coarsely `f32` positions resolve a depth along the normal.
#[inline]
fn grain(bodies: &Bodies, slots: [u32; 2], normal: DVec2) -> f64 {
    let [a, b] = slots.map(|slot| bodies.position(slot).as_dvec2().abs().dot(normal.abs()));
    most(a, b) * f64::from(f32::EPSILON)
}
