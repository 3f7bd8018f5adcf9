//! Collects the surfaces around the moving body, a little at a time, so a long move costs what it passes.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Part, least, local_bounds, most, smallest_extent};

use super::Mover;
use crate::base::{Aabb, Slot, aabb};
use crate::scene::Scene;
use crate::surface::{RESTING_DEPTH, Surface, SurfaceBuffer, Touch, skin, support};

/// How many times its own size the body looks ahead at once: more than any usual move, so that one search serves it.
const SUBSTEP_SIZES: f64 = 4.0;

/// Far from the origin the skin can dwarf the body. A substep of this many skins still gets somewhere.
const SUBSTEP_SKINS: f64 = 64.0;
/// The most substeps in a cast. It bounds the work of a long move by a tiny body, and keeps each substep above rounding.
const MAX_SUBSTEPS: f64 = 4096.0;

/// While a substep finds no more parts than this, a search costs more than they do, so the next substep is twice as long.
const FEW_PARTS: usize = 16;

/// A gap may exceed the skin by this share and not be closed. Rounding is less, so a body at rest stays exactly still.
const SLACK: f64 = 0.25;

/// A touch, with its point in the world.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub touch: Touch,
    pub point: DVec2,
}

pub(super) struct Collector<'a> {
    pub scene: &'a Scene,
    slot: Slot,
    /// The body's shape, rotated, with its position at the origin.
    part: Part<'a>,
    local_bounds: Aabb,
    /// The smallest extent.
    pub width: f64,
    chosen_skin: Option<f32>,
    sees_one_way: bool,
    surface: Surface<'a>,
    /// The box in the world within which the surface is complete.
    covered: Option<Aabb>,
}

impl<'a> Collector<'a> {
    /// Looks around the body in `slot`, which is the convex `part`, and ahead along the start of `translation`.
    pub fn new(
        scene: &'a Scene,
        (slot, part): (u32, Part<'a>),
        translation: Vec2,
        mover: &Mover,
        buffer: SurfaceBuffer,
    ) -> Self {
        let (shape, pose) = (scene.shape(slot), scene.pose(slot));
        let mut collector = Self {
            scene,
            slot,
            part: part.moved(-pose.position()),
            local_bounds: local_bounds(shape, pose.rotation()),
            width: smallest_extent(shape).into(),
            chosen_skin: mover.skin(),
            sees_one_way: true,
            surface: Surface::new(buffer, pose.position(), 0.0),
            covered: None,
        };
        let is_short = translation.as_dvec2().length() <= collector.size() * SUBSTEP_SIZES;
        collector.cover(pose.position().into(), if is_short { translation } else { Vec2::ZERO });
        collector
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
        most((self.local_bounds[2] - self.local_bounds[0]).into(), (self.local_bounds[3] - self.local_bounds[1]).into())
    }

    /// Returns how far the body reaches from its position along a unit direction.
    pub fn support(&self, direction: DVec2) -> f64 {
        support(&self.part, direction)
    }

    /// Returns how deep the body may be in a one-way body that still holds it up.
    pub fn resting_depth(&self) -> f32 {
        RESTING_DEPTH * self.surface.skin()
    }

    pub fn ignore_one_way(&mut self) {
        (self.sees_one_way, self.covered) = (false, None);
    }

    /// Visits all that the body at `at` overlaps or is within two skins of, with one-way parts undecided.
    pub fn visit_touches(&mut self, at: DVec2, mut visit: impl FnMut(&Self, Hit)) {
        let body = self.cover(at, Vec2::ZERO);
        self.surface.touches(&body, self.resting_depth()).for_each(|touch| visit(self, self.hit(touch)));
    }

    /// Returns the share of `motion` that the body can make from `at` and keep its skin, and what stops it there.
    pub fn advance(&mut self, at: DVec2, motion: DVec2) -> Option<(f64, Hit)> {
        let cast = self.cast(at, motion);
        let skin = self.skin();
        let backed_off = |share: f64, gap: f64, hit: Hit| {
            let approach = -motion.dot(hit.touch.normal.into());
            let room = share * approach + gap - skin;
            (if room > skin * SLACK { least(room / approach, share) } else { 0.0 }, hit)
        };
        if let Some((share, hit)) = cast {
            return Some(backed_off(share, least(hit.touch.gap.into(), 0.0), hit));
        }
        // What it only brushes past does not stop it, but it may not end within the skin of what it is heading for.
        let mut first = None::<(f64, Hit)>;
        self.visit_touches(at + motion, |collector, hit @ Hit { touch, .. }| {
            if f64::from(touch.gap) < skin * (1.0 + SLACK)
                && touch.blocks(collector.resting_depth())
                && collector.surface.heads_into(motion.as_vec2(), touch.normal)
            {
                let stop = backed_off(1.0, touch.gap.into(), hit);
                if stop.0 < first.map_or(1.0, |first| first.0) {
                    first = Some(stop);
                }
            }
        });
        first
    }

    /// Returns the share of `motion` after which the body itself, with no skin, meets something.
    pub fn cast(&mut self, at: DVec2, motion: DVec2) -> Option<(f64, Hit)> {
        let (length, mut done, mut substep) = (motion.length(), 0.0, 0.0);
        while done < length {
            let shortest = most(most(self.size() * SUBSTEP_SIZES, self.skin() * SUBSTEP_SKINS), length / MAX_SUBSTEPS);
            substep = most(if self.surface.len() <= FEW_PARTS { substep * 2.0 } else { substep / 2.0 }, shortest);
            let end = least(done + substep, length);
            let translation = (motion * ((end - done) / length)).as_vec2();
            let body = self.cover(at + motion * (done / length), translation);
            if let Some((distance, touch)) = self.surface.cast(&body, translation) {
                return Some((least((done + f64::from(distance)) / length, 1.0), self.hit(touch)));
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
    pub fn is_inside_fixed(&mut self, at: DVec2, offset: DVec2) -> bool {
        self.cover(at, Vec2::ZERO);
        let point = self.surface.local(Part::point(at + offset));
        self.surface.solids_at(&point).any(|slot| self.scene.filter(slot).fixed)
    }

    /// Returns whether a point of the body at `at` enters a fixed solid from the open, if it goes all the `way`.
    pub fn crosses_a_wall(&mut self, at: DVec2, offset: DVec2, way: DVec2) -> bool {
        self.cover(at, way.as_vec2());
        let point = self.surface.local(Part::point(at + offset));
        self.surface.is_entered_from_the_open(&point, way.as_vec2(), |slot| self.scene.filter(slot).fixed)
    }

    /// Casts a point a short way, close to the body.
    pub fn cast_point(&self, from: DVec2, motion: DVec2) -> Option<Touch> {
        let point = self.surface.local(Part::point(from));
        self.surface.cast(&point, motion.as_vec2()).map(|(_, touch)| touch)
    }

    fn hit(&self, touch: Touch) -> Hit {
        Hit { touch, point: self.surface.origin().as_dvec2() + touch.point.as_dvec2() }
    }

    /// Makes sure that the surface holds every part near a path, and returns the body placed at the path's start.
    fn cover(&mut self, at: DVec2, translation: Vec2) -> Part<'a> {
        let (origin, [min_x, min_y, max_x, max_y]) = (at.as_vec2(), aabb::swept(self.local_bounds, translation));
        let path = [origin.x + min_x, origin.y + min_y, origin.x + max_x, origin.y + max_y];
        // Two skins for touches, and one for the rounding of these boxes.
        let needed = |skin: f32| aabb::grown(path, (RESTING_DEPTH + 1.0) * skin);
        if !self.covered.is_some_and(|covered| aabb::contains(covered, needed(self.surface.skin()))) {
            let skin = match self.chosen_skin {
                Some(chosen) => most(chosen.into(), skin(0.0, origin.abs() + self.size() as f32).into()) as f32,
                None => skin(self.width as f32, origin),
            };
            // With room for the slide, step or snap that usually follows.
            let covered = aabb::grown(needed(skin), self.width as f32 / 2.0);
            let (scene, sees_one_way) = (self.scene, self.sees_one_way);
            self.surface.restart(origin, skin);
            self.surface.gather(scene, self.slot, covered, |other| sees_one_way || scene.cold(other).one_way.is_none());
            self.covered = Some(covered);
        }
        self.part.moved(at - self.surface.origin().as_dvec2())
    }
}
