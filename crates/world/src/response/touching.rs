//! Finds where dynamic bodies press on others: the last frame's contacts that still hold, part by part.

use glam::Vec2;
use jostle_narrow::internal::{is_convex, parts_near, smallest_extent};
use jostle_narrow::{Pose, contact, overlaps, separation};

use super::link::{Cursor, Link};
use super::{EVERYWHERE, bounds_about, is_dynamic, one_way};
use crate::frame::Findings;
use crate::store::{Bodies, slot_of, version_of};
use crate::surface::{Surface, SurfaceBuffer, skin};

/// Two dynamic bodies that have parted by less than this share of the smaller are still watched. In a pile they would
/// otherwise fall back together unchecked, and keep it shaking.
const WATCHED_GAP: f32 = 1.0 / 16.0;

/// Where a part of one body presses on a part of another.
#[derive(Clone, Copy)]
pub(super) struct Touching {
    /// The lower first.
    pub slots: [u32; 2],
    pub parts: [u32; 2],
    /// From the first toward the second.
    pub normal: Vec2,
    /// Negative across a gap.
    pub depth: f32,
    pub point: Vec2,
    /// Whether a one-way body lets the other through. Then only the slots mean anything.
    pub passes: bool,
}

impl Touching {
    fn whole(slots: [u32; 2], normal: Vec2, depth: f32, point: Vec2) -> Self {
        Self { slots, parts: [0; 2], normal, depth, point, passes: false }
    }

    fn key(&self) -> ([u32; 2], [u32; 2]) {
        (self.slots, self.parts)
    }
}

#[derive(Default)]
pub(super) struct Touchings {
    /// Those that came in order: most of those between two dynamic bodies.
    plain: Vec<Touching>,
    others: Vec<Touching>,
    /// The contacts of a dynamic body, whose slot is given, with bodies that are not.
    grounded: Vec<(u32, Touching)>,
    pub buffer: SurfaceBuffer,
}

impl Touchings {
    /// Yields them in the order of their links.
    pub fn iter(&self) -> impl Iterator<Item = &Touching> {
        let (mut plain, mut others) = (self.plain.iter().peekable(), self.others.iter().peekable());
        std::iter::from_fn(move || match (plain.peek(), others.peek()) {
            (Some(a), Some(b)) if b.key() < a.key() => others.next(),
            _ => plain.next().or_else(|| others.next()),
        })
    }

    pub fn find(&mut self, bodies: &Bodies, frame: &Findings, links: &[Link]) {
        self.plain.clear();
        self.others.clear();
        self.grounded.clear();
        let (mut cursor, labels) = (Cursor(links), frame.labels());
        for contacts in frame.pages.iter().map(|page| &page.contacts) {
            for (at, &slots) in contacts.slots().iter().enumerate() {
                let is_same =
                    |slot: u32| bodies.is_occupied(slot) && labels.version(slot) == Some(version_of(bodies.id(slot)));
                if !(has_dynamic(bodies, slots) && slots.into_iter().all(is_same) && responds(bodies, slots)) {
                    continue;
                }
                let (parted, old) = cursor.seek(slots.map(|slot| bodies.id(slot)));
                parted.iter().for_each(|link| self.watch(bodies, link));
                let [normal_x, normal_y, x, y] = contacts.spots[at];
                let found = Touching::whole(slots, Vec2::new(normal_x, normal_y), contacts.depths[at], Vec2::new(x, y));
                self.add(bodies, found, old);
            }
        }
        cursor.0.iter().for_each(|link| self.watch(bodies, link));
        self.filter_seams(bodies);
        self.others.sort_unstable_by_key(Touching::key);
    }

    fn add(&mut self, bodies: &Bodies, mut found: Touching, old: &[Link]) {
        let slots @ [a, b] = found.slots;
        if one_way::applies(bodies, slots)
            && old.first().map_or_else(|| one_way::passes(bodies, slots, false, &mut self.buffer), |link| link.passes)
        {
            return self.plain.push(Touching { passes: true, ..found });
        }
        if slots.iter().any(|&slot| bodies.activity.has_changed(slot)) {
            let now = contact(bodies.shape(a), start_pose(bodies, a), bodies.shape(b), start_pose(bodies, b));
            let Some(now) = now.filter(|_| !was_snatched_away(bodies, slots)) else { return };
            found = Touching::whole(slots, now.normal(), now.depth(), now.point());
        }
        match slots.map(|slot| (is_dynamic(bodies, slot), is_convex(bodies.shape(slot)))) {
            [(true, true), (true, true)] if bodies.position(a) == bodies.position(b) => {
                self.plain.push(Touching { normal: tie_breaker(bodies, &found), ..found });
            }
            [(true, true), (true, true)] => self.plain.push(found),
            [(true, true), (true, false)] => by_parts(bodies, a, [b], &mut self.buffer, &mut self.others),
            [(true, false), (true, _)] => by_parts(bodies, b, [a], &mut self.buffer, &mut self.others),
            [(is_first, _), _] => self.grounded.push((if is_first { a } else { b }, found)),
        }
    }

    /// Keeps a pair of dynamic bodies that has only just parted, unless it should bounce when it meets again.
    fn watch(&mut self, bodies: &Bodies, link: &Link) {
        let slots @ [a, b] = link.bodies.map(slot_of);
        let is_plain = |slot| is_dynamic(bodies, slot) && is_convex(bodies.shape(slot));
        if link.parts != [0; 2]
            || link.bodies.iter().any(|&id| bodies.find(id).is_err())
            || (link.force[0] <= Link::TRACE && slots.iter().any(|&slot| bodies.traits(slot).restitution > 0.0))
            || !(is_plain(a) && is_plain(b) && responds(bodies, slots))
            || one_way::applies(bodies, slots)
        {
            return;
        }
        let Some(gap) = separation(bodies.shape(a), bodies.pose(a), bodies.shape(b), bodies.pose(b)) else { return };
        let is_near = |slot| gap.distance().abs() < smallest_extent(bodies.shape(slot)) * WATCHED_GAP;
        if is_near(a) && is_near(b) {
            self.plain.push(Touching::whole(slots, gap.normal(), -gap.distance(), gap.points()[0]));
        }
    }

    /// A body that overlaps a buried face also overlaps what buries it, so its own contacts are all that need be seen.
    fn filter_seams(&mut self, bodies: &Bodies) {
        self.grounded.sort_unstable_by_key(|(slot, found)| (*slot, found.slots));
        for group in self.grounded.chunk_by(|a, b| a.0 == b.0) {
            let slot = group[0].0;
            let outward = |found: &Touching| if found.slots[0] == slot { -found.normal } else { found.normal };
            let contacts = group.iter().map(|(_, found)| found);
            let agrees = |found: &Touching| {
                outward(found) == outward(&group[0].1) && found.slots.iter().all(|&slot| is_convex(bodies.shape(slot)))
            };
            if contacts.clone().all(agrees) {
                self.others.extend(contacts);
            } else {
                let ground = contacts.map(|found| found.slots[usize::from(found.slots[0] == slot)]);
                by_parts(bodies, slot, ground, &mut self.buffer, &mut self.others);
            }
        }
    }
}

/// Finds where each part of a body presses on some others, which are taken as one surface.
fn by_parts(
    bodies: &Bodies,
    slot: u32,
    others: impl IntoIterator<Item = u32>,
    buffer: &mut SurfaceBuffer,
    found: &mut Vec<Touching>,
) {
    let (shape, origin) = (bodies.shape(slot), bodies.position(slot));
    let mut surface = Surface::new(std::mem::take(buffer), origin, skin(smallest_extent(shape), origin));
    for other in others {
        surface.add(other, bodies.shape(other), start_pose(bodies, other), None, bounds_about(bodies, slot, origin));
    }
    surface.mark_moving(|other| bodies.census.driven.contains(other) || bodies.start(other) != bodies.position(other));
    surface.sort();
    parts_near(shape, bodies.pose(slot), EVERYWHERE, |part| {
        found.extend(surface.touches(&surface.local(part), 0.0).map(|touch| {
            let (slots, parts, normal) = if touch.slot < slot {
                ([touch.slot, slot], [touch.part, part.index()], touch.normal)
            } else {
                ([slot, touch.slot], [part.index(), touch.part], -touch.normal)
            };
            Touching { parts, ..Touching::whole(slots, normal, -touch.gap, origin + touch.point) }
        }));
    });
    *buffer = surface.into_buffer();
}

#[inline]
pub(super) fn has_dynamic(bodies: &Bodies, [a, b]: [u32; 2]) -> bool {
    is_dynamic(bodies, a) || is_dynamic(bodies, b)
}

/// Returns whether a pair still counts, and has no sensor.
#[inline]
pub(super) fn responds(bodies: &Bodies, [a, b]: [u32; 2]) -> bool {
    !bodies.traits(a).sensor && !bodies.traits(b).sensor && bodies.filter(a).meets(bodies.filter(b))
}

/// Returns where a body is as the step begins. One that is not dynamic has yet to make the move that the user gave it.
pub(super) fn start_pose(bodies: &Bodies, slot: u32) -> Pose {
    if is_dynamic(bodies, slot) { bodies.pose(slot) } else { bodies.pose_at(slot, bodies.start(slot)) }
}

/// Returns whether the user has moved a body clear of a dynamic one, and by more than the dynamic one's size.
fn was_snatched_away(bodies: &Bodies, [a, b]: [u32; 2]) -> bool {
    let (rider, carrier) = if is_dynamic(bodies, a) { (a, b) } else { (b, a) };
    let jump = (bodies.position(carrier) - start_pose(bodies, carrier).position()).as_dvec2().length();
    jump > smallest_extent(bodies.shape(rider)).into()
        && !overlaps(bodies.shape(a), bodies.pose(a), bodies.shape(b), bodies.pose(b))
}

/// Gives each pair of circles or rects on one spot its own way apart. With one way for all, a crowd would become a line.
#[cold]
fn tie_breaker(bodies: &Bodies, found: &Touching) -> Vec2 {
    /// In radians. Its multiples spread round a circle the most evenly.
    const GOLDEN_ANGLE: f32 = 2.399_963;
    if found.slots.iter().any(|&slot| jostle_narrow::internal::basic(bodies.shape(slot)).is_none()) {
        return found.normal;
    }
    let spot = |slot: u32| Pose::new(Vec2::ZERO, (slot % 4096) as f32 * GOLDEN_ANGLE).rotation();
    (spot(found.slots[1]) - spot(found.slots[0])).normalize_or(found.normal)
}
