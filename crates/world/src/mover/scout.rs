//! The moving body's view of what is around it. It gathers a little at a time, so a long move costs what it passes.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Part, least, local_bounds, most, smallest_extent};

use super::Mover;
use crate::broad::Bounds;
use crate::store::Bodies;
use crate::surface::{RESTING_DEPTH, Surface, SurfaceBuffer, Touch, padded, skin, support, swept};

/// How many times its own size the body looks ahead at once: more than any usual move, so that one search serves it.
const LEG_SIZES: f64 = 4.0;

/// Far from the origin the skin can dwarf the body. A leg of this many skins still gets somewhere.
const LEG_SKINS: f64 = 64.0;
/// The most legs in a cast. It bounds the work of a long move by a tiny body, and keeps each leg above rounding.
const MAX_LEGS: f64 = 4096.0;

/// While a leg finds no more parts than this, a search costs more than they do, so the next leg is twice as long.
const FEW_PARTS: usize = 16;

/// A gap this share of a skin too wide is left alone. Rounding is less, so a body at rest stays exactly still.
const SLACK: f64 = 0.25;

/// A touch, with its point in the world.
#[derive(Clone, Copy)]
pub(super) struct Met {
    pub touch: Touch,
    pub point: DVec2,
}

pub(super) struct Scout<'a> {
    pub bodies: &'a Bodies,
    slot: u32,
    /// Turned, with its position at zero.
    part: Part<'a>,
    reach: Bounds,
    /// The smallest extent.
    pub width: f64,
    chosen_skin: Option<f32>,
    sees_one_way: bool,
    surface: Surface<'a>,
    /// The box in the world within which the surface is complete.
    covered: Option<Bounds>,
}

impl<'a> Scout<'a> {
    /// Looks around the body in `slot`, which is the convex `part`, and ahead along the start of `translation`.
    pub fn new(
        bodies: &'a Bodies,
        (slot, part): (u32, Part<'a>),
        translation: Vec2,
        mover: &Mover,
        buffer: SurfaceBuffer,
    ) -> Self {
        let (shape, pose) = (bodies.shape(slot), bodies.pose(slot));
        let mut scout = Self {
            bodies,
            slot,
            part: part.moved(-pose.position()),
            reach: local_bounds(shape, pose.rotation()),
            width: smallest_extent(shape).into(),
            chosen_skin: mover.skin(),
            sees_one_way: true,
            surface: Surface::new(buffer, pose.position(), 0.0),
            covered: None,
        };
        let is_short = translation.as_dvec2().length() <= scout.size() * LEG_SIZES;
        scout.cover(pose.position().into(), if is_short { translation } else { Vec2::ZERO });
        scout
    }

    pub fn into_buffer(self) -> SurfaceBuffer {
        self.surface.into_buffer()
    }

    pub fn surface(&self) -> &Surface<'a> {
        &self.surface
    }

    pub fn skin(&self) -> f64 {
        self.surface.skin().into()
    }

    /// Returns the longer side of the body's box.
    pub fn size(&self) -> f64 {
        most((self.reach[2] - self.reach[0]).into(), (self.reach[3] - self.reach[1]).into())
    }

    /// Returns how far the body reaches from its position along a unit direction.
    pub fn support(&self, direction: DVec2) -> f64 {
        support(&self.part, direction)
    }

    /// Returns how deep in a one-way body it may be and still be held.
    pub fn resting_depth(&self) -> f32 {
        RESTING_DEPTH * self.surface.skin()
    }

    pub fn ignore_one_way(&mut self) {
        (self.sees_one_way, self.covered) = (false, None);
    }

    /// Visits all that the body at `at` overlaps or is within two skins of, with one-way parts undecided.
    pub fn visit_touches(&mut self, at: DVec2, mut visit: impl FnMut(&Self, Met)) {
        let body = self.cover(at, Vec2::ZERO);
        self.surface.touches(&body, self.resting_depth()).for_each(|touch| visit(self, self.met(touch)));
    }

    /// Returns the share of `motion` that the body can make from `at` and keep its skin, and what stops it there.
    pub fn advance(&mut self, at: DVec2, motion: DVec2) -> Option<(f64, Met)> {
        let hit = self.cast(at, motion);
        let skin = self.skin();
        let backed_off = |share: f64, gap: f64, met: Met| {
            let approach = -motion.dot(met.touch.normal.into());
            let room = share * approach + gap - skin;
            (if room > skin * SLACK { least(room / approach, share) } else { 0.0 }, met)
        };
        if let Some((share, met)) = hit {
            return Some(backed_off(share, least(met.touch.gap.into(), 0.0), met));
        }
        // What it only brushes past does not stop it, but it may not end within the skin of what it is heading for.
        let mut first = None::<(f64, Met)>;
        self.visit_touches(at + motion, |scout, met @ Met { touch, .. }| {
            if f64::from(touch.gap) < skin * (1.0 + SLACK)
                && touch.blocks(scout.resting_depth())
                && scout.surface.heads_into(motion.as_vec2(), touch.normal)
            {
                let stop = backed_off(1.0, touch.gap.into(), met);
                if stop.0 < first.map_or(1.0, |first| first.0) {
                    first = Some(stop);
                }
            }
        });
        first
    }

    /// Returns the share of `motion` after which the body itself, with no skin, meets something.
    pub fn cast(&mut self, at: DVec2, motion: DVec2) -> Option<(f64, Met)> {
        let (length, mut done, mut leg) = (motion.length(), 0.0, 0.0);
        while done < length {
            let shortest = most(most(self.size() * LEG_SIZES, self.skin() * LEG_SKINS), length / MAX_LEGS);
            leg = most(if self.surface.len() <= FEW_PARTS { leg * 2.0 } else { leg / 2.0 }, shortest);
            let end = least(done + leg, length);
            let translation = (motion * ((end - done) / length)).as_vec2();
            let body = self.cover(at + motion * (done / length), translation);
            if let Some((distance, touch)) = self.surface.cast(&body, translation) {
                return Some((least((done + f64::from(distance)) / length, 1.0), self.met(touch)));
            }
            done = end;
        }
        None
    }

    /// Returns whether the body at `at` touches nothing solid.
    pub fn is_free(&mut self, at: DVec2) -> bool {
        let body = self.cover(at, Vec2::ZERO);
        self.surface.solids_at(&body).next().is_none()
    }

    /// Returns whether a point of the body at `at` is inside a fixed solid.
    pub fn is_buried(&mut self, at: DVec2, offset: DVec2) -> bool {
        self.cover(at, Vec2::ZERO);
        let point = self.surface.local(Part::point(at + offset));
        self.surface.solids_at(&point).any(|slot| self.bodies.filter(slot).fixed)
    }

    /// Returns whether a point of the body at `at` enters a fixed solid from the open, if it goes all the `way`.
    pub fn crosses_a_wall(&mut self, at: DVec2, offset: DVec2, way: DVec2) -> bool {
        self.cover(at, way.as_vec2());
        let point = self.surface.local(Part::point(at + offset));
        self.surface.is_entered_from_the_open(&point, way.as_vec2(), |slot| self.bodies.filter(slot).fixed)
    }

    /// Casts a point a short way, close to the body.
    pub fn feel(&self, from: DVec2, motion: DVec2) -> Option<Touch> {
        let point = self.surface.local(Part::point(from));
        self.surface.cast(&point, motion.as_vec2()).map(|(_, touch)| touch)
    }

    fn met(&self, touch: Touch) -> Met {
        Met { touch, point: self.surface.origin().as_dvec2() + touch.point.as_dvec2() }
    }

    /// Makes sure that the surface holds all near a path, and returns the body at its start.
    fn cover(&mut self, at: DVec2, translation: Vec2) -> Part<'a> {
        let (origin, [min_x, min_y, max_x, max_y]) = (at.as_vec2(), swept(self.reach, translation));
        let path = [origin.x + min_x, origin.y + min_y, origin.x + max_x, origin.y + max_y];
        // Two skins for touches, and one for the rounding of these boxes.
        let needed = |skin: f32| padded(path, (RESTING_DEPTH + 1.0) * skin);
        if !self.covered.is_some_and(|covered| contains(covered, needed(self.surface.skin()))) {
            let skin = match self.chosen_skin {
                Some(chosen) => most(chosen.into(), skin(0.0, origin.abs() + self.size() as f32).into()) as f32,
                None => skin(self.width as f32, origin),
            };
            // With room for the slide, step or snap that usually follows.
            let covered = padded(needed(skin), self.width as f32 / 2.0);
            let (bodies, sees_one_way) = (self.bodies, self.sees_one_way);
            self.surface.restart(origin, skin);
            self.surface
                .gather(bodies, self.slot, covered, |other| sees_one_way || bodies.traits(other).one_way.is_none());
            self.covered = Some(covered);
        }
        self.part.moved(at - self.surface.origin().as_dvec2())
    }
}

fn contains(outer: Bounds, inner: Bounds) -> bool {
    outer[0] <= inner[0] && outer[1] <= inner[1] && inner[2] <= outer[2] && inner[3] <= outer[3]
}
