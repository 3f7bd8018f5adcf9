//! Turns the last frame's contacts that still hold into rows.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{pose_from_parts, smallest_extent};
use jostle_narrow::{Pose, contact, overlaps};

use super::Tick;
use super::link::{Cursor, Link};
use super::row::{GROUND, Node, Row, least, most};
use crate::buffer::make_room;
use crate::frame::Findings;
use crate::store::{Bodies, version_of};

/// Bodies rest this share of a skin either side of one less that share, so never deeper than a skin.
const SLACK: f64 = 1.0 / 16.0;
/// Pushing a body out of the ground gives it height. Below this many steps' fall, that could feed a bounce for ever.
const RESTING_FALLS: f64 = 3.0;

#[derive(Default)]
pub(super) struct Gathered {
    pub nodes: Vec<Node>,
    pub rows: Vec<Row>,
    pub links: Vec<Link>,
    /// By slot. The ground stands for none.
    node_of: Vec<u32>,
}

/// Where two parts press on each other.
#[derive(Clone, Copy)]
struct Touch {
    parts: [u32; 2],
    normal: Vec2,
    depth: f32,
    point: Vec2,
}

impl Gathered {
    pub fn clear(&mut self) {
        for node in self.nodes.drain(..).skip(1) {
            self.node_of[node.slot as usize] = GROUND;
        }
        self.rows.clear();
        self.links.clear();
    }

    pub fn gather(&mut self, bodies: &Bodies, frame: &Findings, links: &[Link], tick: Tick) {
        make_room(&mut self.node_of, bodies.slot_count());
        self.nodes.push(Node::default());
        let mut cursor = Cursor(links);
        for contacts in frame.pages.iter().map(|page| &page.contacts) {
            for (at, &slots) in contacts.slots().iter().enumerate() {
                if !responds(bodies, frame, slots) {
                    continue;
                }
                let [normal_x, normal_y, x, y] = contacts.spots[at];
                let (normal, point) = (Vec2::new(normal_x, normal_y), Vec2::new(x, y));
                let touch = Touch { parts: [0; 2], normal, depth: contacts.depths[at], point };
                self.add_pair(bodies, slots, touch, cursor.seek(slots.map(|slot| bodies.id(slot))), tick);
            }
        }
    }

    fn add_pair(&mut self, bodies: &Bodies, slots: [u32; 2], mut touch: Touch, old: &[Link], tick: Tick) {
        if slots.iter().any(|&slot| bodies.activity.has_changed(slot)) {
            let ([a, b], [pose_a, pose_b]) =
                (slots.map(|slot| bodies.shape(slot)), slots.map(|slot| pose(bodies, slot)));
            let Some(now) = contact(a, pose_a, b, pose_b).filter(|_| !was_snatched_away(bodies, slots)) else { return };
            touch = Touch { parts: [0; 2], normal: now.normal(), depth: now.depth(), point: now.point() };
        }
        self.add_row(bodies, slots, touch, old, tick);
    }

    fn add_row(&mut self, bodies: &Bodies, mut slots: [u32; 2], touch: Touch, old: &[Link], tick: Tick) {
        let force = old.iter().find(|link| link.parts == touch.parts).map_or([0.0; 2], |link| link.force);
        self.links.push(Link { bodies: slots.map(|slot| bodies.id(slot)), parts: touch.parts, force, passes: false });
        if tick.dt == 0.0 {
            return;
        }
        let mut normal = touch.normal.as_dvec2();
        if !bodies.census.dynamic.contains(slots[0]) {
            (slots, normal) = ([slots[1], slots[0]], -normal);
        }
        let [a, b] = slots.map(|slot| bodies.traits(slot));
        let restitution = most(a.restitution.into(), b.restitution.into()) as f32;
        let nodes = slots.map(|slot| self.node(bodies, slot, restitution));
        let [node_a, node_b] = nodes.map(|node| &self.nodes[node as usize]);
        let extent =
            if nodes[1] == GROUND { node_a.extent.into() } else { least(node_a.extent.into(), node_b.extent.into()) };
        let grain = grain(bodies, slots, normal);
        let skin = most(extent / 256.0, 4.0 * grain);
        let mut row = Row {
            nodes,
            // An `f32` normal is only nearly of unit length, and the error would build up over many bounces.
            normal: normal * (1.5 - 0.5 * normal.length_squared()),
            mass: 1.0 / (node_a.inverse_mass + node_b.inverse_mass),
            friction: (f64::from(a.friction) * f64::from(b.friction)).sqrt(),
            impulse: DVec2::from_array(force) * tick.dt,
            excess: f64::from(touch.depth) - skin * (1.0 - SLACK),
            slack: skin * SLACK,
            grain,
            restitution,
            link: self.links.len() as u32 - 1,
            ..Row::default()
        };
        let [drift_a, drift_b] = slots.map(|slot| drift(bodies, slot, touch.point, tick));
        row.drift = row.resolve(drift_b - drift_a);
        if restitution > 0.0 {
            let fall = if row.is_grounded() { row.normal.dot(tick.fall).abs() } else { 0.0 };
            let creep = if old.is_empty() || restitution == 1.0 { 0.0 } else { skin / tick.dt };
            row.resting_speed = most(RESTING_FALLS * most(fall, row.impulse.x / row.mass), creep);
        }
        self.rows.push(row);
    }

    fn node(&mut self, bodies: &Bodies, slot: u32, restitution: f32) -> u32 {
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
        *dullest = least((*dullest).into(), restitution.into()) as f32;
        *node
    }
}

/// Returns whether a pair of the last frame still exists and counts, has a dynamic body and has no sensor.
#[inline]
fn responds(bodies: &Bodies, frame: &Findings, slots: [u32; 2]) -> bool {
    let is_same =
        |slot| bodies.is_occupied(slot) && version_of(bodies.id(slot)) == frame.labels()[slot as usize].version;
    slots.iter().any(|&slot| bodies.census.dynamic.contains(slot))
        && slots.iter().all(|&slot| is_same(slot) && !bodies.traits(slot).sensor)
        && bodies.filter(slots[0]).meets(bodies.filter(slots[1]))
}

/// Returns where a body is as the step begins. One that is not dynamic has yet to make the move that the user gave it.
fn pose(bodies: &Bodies, slot: u32) -> Pose {
    let pose = bodies.pose(slot);
    if bodies.census.dynamic.contains(slot) {
        pose
    } else {
        pose_from_parts(bodies.start(slot), pose.angle(), pose.rotation())
    }
}

/// Returns whether the user has moved a body clear of a dynamic one, and by more than the dynamic one's size.
fn was_snatched_away(bodies: &Bodies, [a, b]: [u32; 2]) -> bool {
    let (rider, carrier) = if bodies.census.dynamic.contains(a) { (a, b) } else { (b, a) };
    let jump = (bodies.position(carrier) - pose(bodies, carrier).position()).as_dvec2().length();
    jump > smallest_extent(bodies.shape(rider)).into()
        && !overlaps(bodies.shape(a), bodies.pose(a), bodies.shape(b), bodies.pose(b))
}

/// Returns the velocity of a body's surface at a point, less any that the solver may change.
#[inline]
fn drift(bodies: &Bodies, slot: u32, point: Vec2, tick: Tick) -> DVec2 {
    let (motion, position) = (bodies.motion(slot), bodies.position(slot).as_dvec2());
    let is_dynamic = bodies.census.dynamic.contains(slot);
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
