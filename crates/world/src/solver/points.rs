//! Finds where dynamic bodies press on others: the last frame's contacts that still hold, part by part.

use glam::Vec2;
use jostle_narrow::internal::{is_convex, parts_near, smallest_extent};
use jostle_narrow::{Pose, contact, overlaps, separation};

use super::one_way::passes;
use crate::base::{Slot, aabb, slot_of, version_of};
use crate::contacts::cache::Cursor;
use crate::contacts::{CachedPoint, FrameData};
use crate::scene::Scene;
use crate::surface::{Role, Surface, SurfaceBuffer, one_way, skin};

/// Two dynamic bodies that have parted by less than this share of the smaller are still watched. In a pile they would
/// otherwise fall back together unchecked, and keep it shaking.
const WATCHED_GAP: f32 = 1.0 / 16.0;

/// Where a part of one body presses on a part of another.
#[derive(Clone, Copy)]
pub(super) struct ContactPoint {
    /// The lower first.
    pub slots: [Slot; 2],
    pub parts: [u32; 2],
    /// From the first toward the second.
    pub normal: Vec2,
    /// Negative across a gap.
    pub depth: f32,
    pub point: Vec2,
    /// Whether a one-way body lets the other through. Then only the slots mean anything.
    pub passes: bool,
}

impl ContactPoint {
    fn whole(slots: [Slot; 2], normal: Vec2, depth: f32, point: Vec2) -> Self {
        Self { slots, parts: [0; 2], normal, depth, point, passes: false }
    }

    fn key(&self) -> ([u32; 2], [u32; 2]) {
        (self.slots, self.parts)
    }
}

#[derive(Default)]
pub(super) struct ContactPoints {
    /// Those that came in order: most of those between two dynamic bodies.
    plain: Vec<ContactPoint>,
    others: Vec<ContactPoint>,
    /// The contacts of a dynamic body, whose slot is given, with bodies that are not.
    grounded: Vec<(u32, ContactPoint)>,
    pub buffer: SurfaceBuffer,
}

impl ContactPoints {
    /// Yields them in the order of their links.
    pub fn iter(&self) -> impl Iterator<Item = &ContactPoint> {
        let (mut plain, mut others) = (self.plain.iter().peekable(), self.others.iter().peekable());
        std::iter::from_fn(move || match (plain.peek(), others.peek()) {
            (Some(a), Some(b)) if b.key() < a.key() => others.next(),
            _ => plain.next().or_else(|| others.next()),
        })
    }

    pub fn find(&mut self, scene: &Scene, frame: &FrameData, links: &[CachedPoint]) {
        self.plain.clear();
        self.others.clear();
        self.grounded.clear();
        let (mut cursor, labels) = (Cursor(links), frame.labels());
        for contacts in frame.pages.iter().map(|page| &page.contacts) {
            for (at, &slots) in contacts.slots().iter().enumerate() {
                let is_same =
                    |slot: Slot| scene.is_occupied(slot) && labels.version(slot) == Some(version_of(scene.id(slot)));
                if !(has_dynamic(scene, slots) && slots.into_iter().all(is_same) && responds(scene, slots)) {
                    continue;
                }
                let (parted, old) = cursor.seek(slots.map(|slot| scene.id(slot)));
                parted.iter().for_each(|link| self.watch(scene, link));
                let [normal_x, normal_y, x, y] = contacts.spots[at];
                let found =
                    ContactPoint::whole(slots, Vec2::new(normal_x, normal_y), contacts.depths[at], Vec2::new(x, y));
                self.add(scene, found, old);
            }
        }
        cursor.0.iter().for_each(|link| self.watch(scene, link));
        self.filter_seams(scene);
        self.others.sort_unstable_by_key(ContactPoint::key);
    }

    fn add(&mut self, scene: &Scene, mut found: ContactPoint, old: &[CachedPoint]) {
        let slots @ [a, b] = found.slots;
        if one_way::applies(scene, slots)
            && old.first().map_or_else(|| passes(scene, slots, false, &mut self.buffer), |link| link.passes)
        {
            return self.plain.push(ContactPoint { passes: true, ..found });
        }
        if slots.iter().any(|&slot| scene.has_changed(slot)) {
            let now = contact(scene.shape(a), start_pose(scene, a), scene.shape(b), start_pose(scene, b));
            let Some(now) = now.filter(|_| !was_snatched_away(scene, slots)) else { return };
            found = ContactPoint::whole(slots, now.normal(), now.depth(), now.point());
        }
        match slots.map(|slot| (scene.is_dynamic(slot), is_convex(scene.shape(slot)))) {
            [(true, true), (true, true)] if scene.position(a) == scene.position(b) => {
                self.plain.push(ContactPoint { normal: tie_breaker(scene, &found), ..found });
            }
            [(true, true), (true, true)] => self.plain.push(found),
            [(true, true), (true, false)] => by_parts(scene, a, [b], &mut self.buffer, &mut self.others),
            [(true, false), (true, _)] => by_parts(scene, b, [a], &mut self.buffer, &mut self.others),
            [(is_first, _), _] => self.grounded.push((if is_first { a } else { b }, found)),
        }
    }

    /// Keeps a pair of dynamic bodies that has only just parted, unless it should bounce when it meets again.
    fn watch(&mut self, scene: &Scene, link: &CachedPoint) {
        let slots @ [a, b] = link.bodies.map(slot_of);
        let is_plain = |slot| scene.is_dynamic(slot) && is_convex(scene.shape(slot));
        if link.parts != [0; 2]
            || link.bodies.iter().any(|&id| scene.find(id).is_err())
            || (link.force[0] <= CachedPoint::TRACE && slots.iter().any(|&slot| scene.cold(slot).restitution > 0.0))
            || !(is_plain(a) && is_plain(b) && responds(scene, slots))
            || one_way::applies(scene, slots)
        {
            return;
        }
        let Some(gap) = separation(scene.shape(a), scene.pose(a), scene.shape(b), scene.pose(b)) else { return };
        let is_near = |slot| gap.distance().abs() < smallest_extent(scene.shape(slot)) * WATCHED_GAP;
        if is_near(a) && is_near(b) {
            self.plain.push(ContactPoint::whole(slots, gap.normal(), -gap.distance(), gap.points()[0]));
        }
    }

    /// A body that overlaps an internal edge also overlaps what hides it, so its own contacts are all that need be seen.
    fn filter_seams(&mut self, scene: &Scene) {
        self.grounded.sort_unstable_by_key(|(slot, found)| (*slot, found.slots));
        for group in self.grounded.chunk_by(|a, b| a.0 == b.0) {
            let slot = group[0].0;
            let outward = |found: &ContactPoint| if found.slots[0] == slot { -found.normal } else { found.normal };
            let contacts = group.iter().map(|(_, found)| found);
            let agrees = |found: &ContactPoint| {
                outward(found) == outward(&group[0].1) && found.slots.iter().all(|&slot| is_convex(scene.shape(slot)))
            };
            if contacts.clone().all(agrees) {
                self.others.extend(contacts);
            } else {
                let ground = contacts.map(|found| found.slots[usize::from(found.slots[0] == slot)]);
                by_parts(scene, slot, ground, &mut self.buffer, &mut self.others);
            }
        }
    }
}

/// Finds where each part of a body presses on some others, which are taken as one surface.
fn by_parts(
    scene: &Scene,
    slot: Slot,
    others: impl IntoIterator<Item = u32>,
    buffer: &mut SurfaceBuffer,
    found: &mut Vec<ContactPoint>,
) {
    let (shape, origin) = (scene.shape(slot), scene.position(slot));
    let mut surface = Surface::new(std::mem::take(buffer), origin, skin(smallest_extent(shape), origin));
    for other in others {
        let moves = scene.sets.driven.contains(other) || scene.start(other) != scene.position(other);
        let role = Role { one_way: None, moves };
        surface.add(other, scene.shape(other), start_pose(scene, other), role, scene.bounds_at(slot, origin));
    }
    surface.sort();
    parts_near(shape, scene.pose(slot), aabb::EVERYWHERE, |part| {
        found.extend(surface.touches(&surface.local(part), 0.0).map(|touch| {
            let (slots, parts, normal) = if touch.slot < slot {
                ([touch.slot, slot], [touch.part, part.index()], touch.normal)
            } else {
                ([slot, touch.slot], [part.index(), touch.part], -touch.normal)
            };
            ContactPoint { parts, ..ContactPoint::whole(slots, normal, -touch.gap, origin + touch.point) }
        }));
    });
    *buffer = surface.into_buffer();
}

#[inline]
pub(super) fn has_dynamic(scene: &Scene, [a, b]: [u32; 2]) -> bool {
    scene.is_dynamic(a) || scene.is_dynamic(b)
}

/// Returns whether a pair still counts, and has no sensor.
#[inline]
pub(super) fn responds(scene: &Scene, [a, b]: [u32; 2]) -> bool {
    !scene.cold(a).sensor && !scene.cold(b).sensor && scene.filter(a).meets(scene.filter(b))
}

/// Returns where a body is as the step begins. One that is not dynamic has yet to make the move that the user gave it.
pub(super) fn start_pose(scene: &Scene, slot: Slot) -> Pose {
    if scene.is_dynamic(slot) { scene.pose(slot) } else { scene.pose_at(slot, scene.start(slot)) }
}

/// Returns whether the user has moved a body clear of a dynamic one, and by more than the dynamic one's size.
fn was_snatched_away(scene: &Scene, [a, b]: [u32; 2]) -> bool {
    let (rider, carrier) = if scene.is_dynamic(a) { (a, b) } else { (b, a) };
    let jump = (scene.position(carrier) - start_pose(scene, carrier).position()).as_dvec2().length();
    jump > smallest_extent(scene.shape(rider)).into()
        && !overlaps(scene.shape(a), scene.pose(a), scene.shape(b), scene.pose(b))
}

/// Gives each pair of circles or rects on one spot its own way apart. With one way for all, a crowd would become a line.
#[cold]
fn tie_breaker(scene: &Scene, found: &ContactPoint) -> Vec2 {
    /// In radians. Its multiples spread round a circle the most evenly.
    const GOLDEN_ANGLE: f32 = 2.399_963;
    if found.slots.iter().any(|&slot| jostle_narrow::internal::basic(scene.shape(slot)).is_none()) {
        return found.normal;
    }
    let spot = |slot: Slot| Pose::new(Vec2::ZERO, (slot % 4096) as f32 * GOLDEN_ANGLE).rotation();
    (spot(found.slots[1]) - spot(found.slots[0])).normalize_or(found.normal)
}
