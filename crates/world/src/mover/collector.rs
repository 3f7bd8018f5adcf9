//! Collects the surfaces around the moving body, a little at a time, so a long move costs what it passes.

use glam::{DVec2, Vec2};
use jostle_narrow::Pose;
use jostle_narrow::internal::{Part, Planar, is_convex, least, most};
use smallvec::SmallVec;

use super::body::MovingBody;
use crate::base::error::within_range;
use crate::base::{Aabb, Slot, aabb};
use crate::scene::Scene;
use crate::surface::{RESTING_DEPTH, Role, Surface, SurfaceBuffer, Touch, one_way, support};

/// How many times its own size the body looks ahead at once: more than any usual move, so that one search serves it.
const SUBSTEP_SIZES: f64 = 4.0;

/// Far from the origin the skin can dwarf the body. A substep of this many skins still gets somewhere.
const SUBSTEP_SKINS: f64 = 64.0;
/// The most substeps in a cast. It bounds the work of a long move by a tiny body, and keeps each substep above rounding.
const MAX_SUBSTEPS: f64 = 4096.0;

/// While a substep finds no more parts than this, a search costs more than they do, so the next substep is twice as long.
const FEW_PARTS: usize = 16;

/// A gap may exceed the skin by this share and not be closed. Rounding is less, so a body at rest stays exactly still.
pub(super) const SLACK: f64 = 0.25;

/// A touch, with its point in the world.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub touch: Touch,
    pub point: DVec2,
}

/// Which bodies a collector sees otherwise than the scene has them.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub hides: &'a dyn Fn(Slot) -> bool,
    /// Hidden bodies that it sees at another pose.
    pub displaced: &'a [(Slot, Pose)],
}

/// The storage of a [`Collector`], between uses.
#[derive(Default)]
pub(super) struct CollectorBuffer {
    surface: SurfaceBuffer,
    touches: Vec<Touch>,
}

pub(super) struct Collector<'a> {
    pub scene: &'a Scene,
    pub body: &'a MovingBody<'a>,
    view: View<'a>,
    sees_one_way: bool,
    surface: Surface<'a>,
    /// The box in the world within which the surface is complete.
    covered: Option<Aabb>,
    /// A move asks several questions about each place where the body pauses, and these answer them all.
    touches: Vec<Touch>,
    touched_at: Option<DVec2>,
}

impl<'a> Collector<'a> {
    /// Looks around the body at `at`, and ahead along the start of `translation`.
    pub fn new(
        scene: &'a Scene,
        body: &'a MovingBody<'a>,
        view: View<'a>,
        [at, translation]: [Vec2; 2],
        CollectorBuffer { surface, touches }: CollectorBuffer,
    ) -> Self {
        let surface = Surface::new(surface, at, 0.0);
        let mut collector =
            Self { scene, body, view, sees_one_way: true, surface, covered: None, touches, touched_at: None };
        let is_short = translation.as_dvec2().length() <= body.size() * SUBSTEP_SIZES;
        collector.cover(at.into(), if is_short { translation } else { Vec2::ZERO });
        collector
    }

    pub fn into_buffer(self) -> CollectorBuffer {
        CollectorBuffer { surface: self.surface.into_buffer(), touches: self.touches }
    }

    pub fn surface(&self) -> &Surface<'a> {
        &self.surface
    }

    pub fn skin(&self) -> f64 {
        self.surface.skin().into()
    }

    /// Returns how deep the body may be in a one-way body that still holds it up.
    pub fn resting_depth(&self) -> f32 {
        RESTING_DEPTH * self.surface.skin()
    }

    pub fn ignore_one_way(&mut self) {
        self.sees_one_way = false;
        self.covered = None;
        self.touched_at = None;
    }

    /// Visits all that the body at `at` overlaps or is within two skins of, with one-way parts undecided.
    pub fn visit_touches(&mut self, at: DVec2, mut visit: impl FnMut(&Self, Hit)) {
        if self.touched_at != Some(at) {
            self.find_touches(at);
        }
        self.touches.iter().for_each(|&touch| visit(self, self.hit(touch)));
    }

    /// Returns whether the body at `at` is at least this far from everything. It must be under two skins.
    pub fn has_gap(&mut self, at: DVec2, least_gap: f64) -> bool {
        let mut has_gap = true;
        self.visit_touches(at, |_, hit| has_gap &= f64::from(hit.touch.gap) >= least_gap);
        has_gap
    }

    fn find_touches(&mut self, at: DVec2) {
        self.cover(at, Vec2::ZERO);
        self.touches.clear();
        if self.surface.len() > 0 {
            let margin = self.resting_depth();
            self.surface.touches(&self.body_at(at), margin).for_each(|touch| self.touches.push(touch));
        }
        self.touched_at = Some(at);
    }

    /// Returns the share of `motion` that the body can make from `at` and keep its skin, and what stops it there.
    pub fn advance(&mut self, at: DVec2, motion: DVec2) -> Option<(f64, Hit)> {
        if let Some(hit) = self.pressed_face(at, motion) {
            return Some((0.0, hit));
        }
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
        // Measured from where it would be stored, since those touches are wanted next.
        let end = within_range(at + motion).as_dvec2();
        self.visit_touches(end, |collector, hit @ Hit { touch, .. }| {
            let gap = f64::from(touch.gap) + (at + motion - end).dot(touch.normal.into());
            if gap < skin * (1.0 + SLACK) && collector.is_ahead(&touch, motion) {
                let stop = backed_off(1.0, gap, hit);
                if stop.0 < first.map_or(1.0, |first| first.0) {
                    first = Some(stop);
                }
            }
        });
        first
    }

    fn is_ahead(&self, touch: &Touch, motion: DVec2) -> bool {
        touch.blocks(self.resting_depth()) && self.surface.heads_into(motion.as_vec2(), touch.normal)
    }

    /// Returns the face that stops `motion` at once, if the touches at `at` are known and leave no doubt of it.
    ///
    /// That spares the cast in the commonest moves of all: gravity presses a body onto its floor, or it leans on a wall.
    fn pressed_face(&self, at: DVec2, motion: DVec2) -> Option<Hit> {
        let touches = (self.touched_at == Some(at)).then_some(&self.touches)?;
        let share = |touch: &Touch| f64::from(touch.gap) / -motion.dot(touch.normal.into());
        let mut first = None::<&Touch>;
        for touch in touches.iter().filter(|touch| self.is_ahead(touch, motion)) {
            if !(0.0..self.skin() * (1.0 + SLACK)).contains(&f64::from(touch.gap)) {
                return None;
            }
            first = first.filter(|first| first.normal == touch.normal || share(first) <= share(touch)).or(Some(touch));
        }
        let first = first?;
        let normal = first.normal.as_dvec2();
        let mut level = touches.iter().filter(|touch| touch.normal == first.normal && self.is_ahead(touch, motion));
        level.find_map(|&touch| {
            // The body must come down on the face itself, and not beyond its end.
            let slip = motion.dot(normal.right()) * least(share(&touch), 1.0);
            let [left, right] = face_ends(&self.surface, &touch);
            let point = self.hit(touch).point + normal.right() * slip;
            (least(left, right) > self.skin() && -left < slip && slip < right).then_some(Hit { touch, point })
        })
    }

    /// Returns the share of `motion` after which the body itself, with no skin, meets something.
    pub fn cast(&mut self, at: DVec2, motion: DVec2) -> Option<(f64, Hit)> {
        self.cast_if(at, motion, |_| true)
    }

    /// Is [`cast`](Self::cast) against the bodies that pass `keep`.
    pub fn cast_if(&mut self, at: DVec2, motion: DVec2, keep: impl Fn(Slot) -> bool) -> Option<(f64, Hit)> {
        let (length, mut done, mut substep) = (motion.length(), 0.0, 0.0);
        while done < length {
            let shortest =
                most(most(self.body.size() * SUBSTEP_SIZES, self.skin() * SUBSTEP_SKINS), length / MAX_SUBSTEPS);
            substep = most(if self.surface.len() <= FEW_PARTS { substep * 2.0 } else { substep / 2.0 }, shortest);
            let end = least(done + substep, length);
            let translation = (motion * ((end - done) / length)).as_vec2();
            let from = at + motion * (done / length);
            self.cover(from, translation);
            let touches = if self.touched_at == Some(from) { &self.touches[..] } else { &[] };
            let stop = self.surface.cast_from(&self.body_at(from), touches, translation, |slot, _| keep(slot));
            if let Some((distance, touch)) = stop {
                return Some((least((done + f64::from(distance)) / length, 1.0), self.hit(touch)));
            }
            done = end;
        }
        None
    }

    /// Returns whether the body at `at` is centered on a loose body, so that the way out is as short in reverse.
    pub fn is_tied(&self, at: DVec2, touch: &Touch) -> bool {
        let normal = touch.normal.as_dvec2();
        let is_as_short = |part: &Part| {
            let front = (at - self.surface.origin().as_dvec2()).dot(normal) + self.body.support(normal);
            (front + support(part, -normal) + f64::from(touch.gap)).abs() < self.skin() * SLACK
        };
        // Another part of the same body could lie in the way.
        let is_loose = || !self.scene.filter(touch.slot).fixed && is_convex(self.scene.shape(touch.slot));
        touch.gap < 0.0 && is_loose() && self.surface.part(touch).is_some_and(is_as_short)
    }

    /// Returns whether the body at `at` touches nothing solid.
    pub fn is_free(&mut self, at: DVec2) -> bool {
        self.cover(at, Vec2::ZERO);
        self.surface.solids_at(&self.body_at(at)).next().is_none()
    }

    /// Returns the fixed solids that a point of the body at `at` is inside.
    pub fn fixed_around(&mut self, at: DVec2, offset: DVec2) -> SmallVec<[Slot; 4]> {
        self.cover(at, Vec2::ZERO);
        let point = self.surface.local(Part::point(at + offset));
        self.surface.solids_at(&point).filter(|&slot| self.scene.filter(slot).fixed).collect()
    }

    /// Returns whether a point of the body at `at` enters a fixed solid other than these, if it goes all the `way`.
    pub fn enters_another(&mut self, at: DVec2, offset: DVec2, way: DVec2, slots: &[Slot]) -> bool {
        self.cover(at, way.as_vec2());
        let point = self.surface.local(Part::point(at + offset));
        let is_another = |slot| self.scene.filter(slot).fixed && !slots.contains(&slot);
        self.surface.cast_raw(&point, way.as_vec2(), is_another).is_some()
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

    /// Makes sure that the surface holds every part near a path.
    fn cover(&mut self, at: DVec2, translation: Vec2) {
        let (origin, [min_x, min_y, max_x, max_y]) = (at.as_vec2(), aabb::swept(self.body.local_bounds, translation));
        let path = [origin.x + min_x, origin.y + min_y, origin.x + max_x, origin.y + max_y];
        // Two skins for touches, and one for the rounding of these boxes.
        let needed = |skin: f32| aabb::grown(path, (RESTING_DEPTH + 1.0) * skin);
        if !self.covered.is_some_and(|covered| aabb::contains(covered, needed(self.surface.skin()))) {
            let skin = self.body.skin_at(self.scene.wrap().coarsest(origin));
            // With room for the slide, step or snap that usually follows.
            self.gather(origin, skin, aabb::grown(needed(skin), self.body.width as f32 / 2.0));
        }
    }

    /// Returns the body as the surface sees it.
    fn body_at(&self, at: DVec2) -> Part<'a> {
        self.body.part.moved(at - self.surface.origin().as_dvec2())
    }

    // Out of line, since most calls of `cover` do not need it.
    #[inline(never)]
    fn gather(&mut self, origin: Vec2, skin: f32, near: Aabb) {
        let Self { scene, body, view, sees_one_way, .. } = *self;
        let is_seen = |other| sees_one_way || !scene.sets.one_way.contains(other);
        self.surface.restart(origin, skin);
        self.surface.gather(scene, body.slot, &body.filter, near, |other| is_seen(other) && !(view.hides)(other));
        for &(other, pose) in view.displaced.iter().filter(|&&(other, _)| is_seen(other)) {
            let role = Role { one_way: one_way::direction(scene, other), moves: !scene.filter(other).fixed };
            self.surface.add(scene, other, pose, role, near);
        }
        if !view.displaced.is_empty() {
            self.surface.sort();
        }
        self.covered = Some(near);
        self.touched_at = None;
    }
}

/// Returns how far the face of a touch goes on from its point, to the left of its normal and to the right.
pub(super) fn face_ends(surface: &Surface, touch: &Touch) -> [f64; 2] {
    let Some(part) = surface.part(touch) else { return [0.0; 2] };
    let normal = touch.normal.as_dvec2();
    let depth = f64::from(part.radius() + surface.skin());
    let corners = part.corners().map(|corner| corner - touch.point.as_dvec2());
    let places = corners.filter(|corner| -corner.dot(normal) <= depth).map(|corner| corner.dot(normal.right()));
    places.fold([0.0; 2], |[left, right], place| [most(left, -place), most(right, place)])
}
