//! Finds the first solid that a swept body meets on a straight stretch, in relative motion.
//!
//! The cast is made in the solid's own frame, from where the body starts in it to where it ends. For a solid that turns,
//! that is a chord of the true path. It has the same ends, so no wall is crossed unseen.

use std::ops::Range;

use glam::{DVec2, Vec2};
use jostle_narrow::Pose;
use jostle_narrow::internal::{Part, Planar, least, most, parts_near, pose_from_parts};

use super::Sweeper;
use super::pairs::is_obstacle;
use super::turning::{Carry, Course, TurningSolids, bounds_at_any_angle, shows_turning, turn_of};
use crate::base::{Aabb, Laps, Slot, Wrap, aabb};
use crate::contacts::{AwakePairs, Verdict};
use crate::scene::Scene;
use crate::surface::{RESTING_DEPTH, Role, Surface, SurfaceBuffer, Touch, one_way, unit};

/// How many skins from the path a body can matter: twice as far as the seam filter looks.
const REACH: f32 = 8.0;
/// A relative move below this share of the bodies' own is the rounding of `f64`.
const ROUNDING: f64 = 1.0 / (1u64 << 40) as f64;
/// The seam filter costs more for each part, the more there are. A path past more than these is taken in halves.
const FEW_PARTS: usize = 32;
/// 2^-16. No path is cut finer.
const SHORTEST_WINDOW: f64 = 1.0 / (1 << 16) as f64;
/// A substep shorter than this share of the step is too short to tell a line by.
const BRIEF: f64 = 1.0 / 64.0;
/// How many skins deep a turn may leave a body. Past resting depth, the last quarter is for rounding.
pub(super) const DEEPEST: f32 = 1.25;

/// A straight stretch of a body's way through the step. The body turns where it begins, and then travels.
#[derive(Clone, Copy)]
pub(super) struct Substep {
    pub slot: Slot,
    pub from: Vec2,
    /// A cosine and a sine.
    pub rotation: Vec2,
    pub way: DVec2,
    /// The shares of the step that are over when it begins and ends.
    pub since: f64,
    pub until: f64,
    /// How far the body's own turn has just moved its outline, at most.
    pub swing: f64,
    pub skin: f32,
    /// A shape with no area cannot overlap a line, nor then tell which side it was on. So it is grown by its skin.
    pub is_thin: bool,
}

impl Substep {
    pub fn span(&self) -> f64 {
        self.until - self.since
    }

    /// Returns the share of the step that is over once a share of the substep is.
    pub fn time(&self, fraction: f64) -> f64 {
        self.since + self.span() * fraction
    }
}

/// What a body meets.
#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    pub course: Course,
    /// How much of the substep is covered first.
    pub fraction: f64,
    /// How far from its straight way the body then is. It is not zero only if the obstacle turns.
    pub bend: DVec2,
    /// Out of the obstacle, at that moment.
    pub normal: DVec2,
    /// The same at the end of the substep.
    pub end_normal: DVec2,
    /// The gap along the normal as the substep begins.
    pub gap: f64,
    /// How far the two turns have moved the body's outline against the obstacle, at most.
    pub swing: f64,
    /// In the world, at the moment that they meet.
    pub point: DVec2,
    /// How far the obstacle moves in the substep, where the body is.
    pub travel: DVec2,
    /// The body's, and the obstacle's.
    pub parts: [u32; 2],
}

#[derive(Default)]
pub(super) struct ImpactQuery {
    near: Vec<Course>,
    buffer: SurfaceBuffer,
}

/// The world, once the step has moved it.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub scene: &'a Scene,
    pub sweeper: &'a Sweeper,
    pub turning: &'a TurningSolids,
    pub pairs: &'a AwakePairs,
    pub dt: f64,
}

impl Surroundings<'_> {
    fn verdict(&self, a: Slot, b: Slot) -> Verdict {
        let is_gate = one_way::applies(self.scene, [a, b]);
        if is_gate { self.pairs.verdict([self.scene.id(a), self.scene.id(b)]) } else { Verdict::Undecided }
    }
}

/// A substep as seen from solids that move alike, which stay where they are as it begins.
struct View<'a> {
    around: Surroundings<'a>,
    substep: &'a Substep,
    course: Course,
    pose: Pose,
    bounds: Aabb,
    way: DVec2,
    swing: f64,
}

impl ImpactQuery {
    /// A body that has drifted or turned into a face meets it even if it goes no deeper, unless `is_known` has the
    /// normal that it ends with.
    pub fn first(
        &mut self,
        around: Surroundings<'_>,
        substep: &Substep,
        is_known: impl Fn(DVec2) -> bool,
    ) -> Option<Obstacle> {
        self.list_near(around, substep);
        let mut surface = Surface::new(std::mem::take(&mut self.buffer), substep.from, substep.skin);
        let mut first = None;
        let mut start = 0;
        while let Some(&course) = self.near.get(start) {
            let moves_alike =
                |other: &&Course| other.travel == course.travel && other.turn == 0.0 && course.turn == 0.0;
            let end = start + 1 + self.near[start + 1..].iter().take_while(moves_alike).count();
            let view = View::new(around, substep, course);
            self.search(&view, &mut surface, (start..end, [0.0, 1.0]), &is_known, &mut first);
            start = end;
        }
        self.buffer = surface.into_buffer();
        first
    }

    /// Looks for an earlier obstacle among some of the near solids, in a window of the substep.
    fn search<'a>(
        &mut self,
        view: &View<'a>,
        surface: &mut Surface<'a>,
        (solids, window @ [enter, leave]): (Range<usize>, [f64; 2]),
        is_known: &impl Fn(DVec2) -> bool,
        first: &mut Option<Obstacle>,
    ) {
        if solids.is_empty() || first.is_some_and(|first| first.fraction < enter) {
            return;
        }
        view.fill(surface, &self.near[solids.clone()], window);
        let size = f64::from(view.bounds[2] - view.bounds[0]) + f64::from(view.bounds[3] - view.bounds[1]);
        if surface.len() <= FEW_PARTS || view.way.length() * (leave - enter) <= size || leave - enter <= SHORTEST_WINDOW
        {
            return view.cast(surface, window, is_known, first);
        }
        for half in [[enter, enter.midpoint(leave)], [enter.midpoint(leave), leave]] {
            let near = aabb::grown(view.window_bounds(half), REACH * view.substep.skin);
            let listed = self.near.len();
            for at in solids.clone() {
                if aabb::overlap(near, bounds_as_it_begins(view.around.scene, &self.near[at], view.substep)) {
                    self.near.push(self.near[at]);
                }
            }
            self.search(view, surface, (listed..self.near.len(), half), is_known, first);
            self.near.truncate(listed);
        }
    }

    fn list_near(&mut self, Surroundings { scene, sweeper, turning, dt, .. }: Surroundings<'_>, substep: &Substep) {
        let slot = substep.slot;
        let reach = REACH * substep.skin;
        let own = aabb::grown(own_bounds(scene, substep, scene.has_turned(slot)), reach);
        let (ends, slack) = whole_path(substep);
        let turned = if scene.has_turned(slot) { own[2] - own[0] } else { 0.0 };
        let margin = 2.0 * reach + slack;
        self.near.clear();
        // Both searches also give bodies that are merely close, which vary with their trees and so must not count.
        let mut consider = |course: Course| {
            let relative = substep.way - course.travel * substep.span();
            let moves = relative.length() > (substep.way.length() + course.travel.length()) * ROUNDING;
            if moves || course.turn != 0.0 || substep.swing > 0.0 {
                let bounds = bounds_as_it_begins(scene, &course, substep);
                each_image_on_the_way(scene.wrap(), own, relative, bounds, |laps| {
                    self.near.push(Course { laps, ..course })
                });
            }
        };
        sweeper.each_near(scene, slot, ends, margin + turned, |other| {
            if is_obstacle(scene, other) && !TurningSolids::includes(scene, other) {
                consider(Course::of(scene, other, 0.0));
            }
        });
        let boxes = ends.map(|end| aabb::grown(bounds_at_any_angle(scene, slot, end), margin));
        turning.each(scene, slot, boxes, |other| consider(Course::of(scene, other, turn_of(scene, other, dt))));
        let key = |course: &Course| {
            ((course.travel + 0.0).to_array().map(f64::to_bits), course.turn != 0.0, course.slot, course.laps)
        };
        self.near.sort_unstable_by_key(key);
        self.near.dedup();
    }
}

impl<'a> View<'a> {
    fn new(around: Surroundings<'a>, substep: &'a Substep, course: Course) -> Self {
        let scene = around.scene;
        let mut way = substep.way - course.travel * substep.span();
        let mut rotation = substep.rotation;
        let mut swing = substep.swing;
        let bounds = own_bounds(scene, substep, scene.has_turned(substep.slot) || course.turn != 0.0);
        if course.turn != 0.0 {
            let back = Carry::between(course.pose(scene, substep.until), course.pose(scene, substep.since));
            way = substep.way + back.travel(substep.from.as_dvec2() + substep.way);
            rotation = rotation.as_dvec2().turned(back.rotation).as_vec2();
            if shows_turning(scene, substep.slot) {
                swing += (back.rotation - DVec2::X).length() * f64::from(bounds[2] - bounds[0]) / 2.0;
            }
        }
        Self { around, substep, course, pose: pose_from_parts(substep.from, 0.0, rotation), bounds, way, swing }
    }

    fn window_bounds(&self, [enter, leave]: [f64; 2]) -> Aabb {
        if [enter, leave] == [0.0, 1.0] {
            return aabb::swept(self.bounds, self.way.as_vec2());
        }
        let at = |fraction: f64| aabb::padded(aabb::moved(self.bounds, (self.way * fraction).as_vec2()));
        aabb::grown(aabb::union(at(enter), at(leave)), self.way.size() as f32 * f32::EPSILON)
    }

    fn fill(&self, surface: &mut Surface<'a>, solids: &[Course], window: [f64; 2]) {
        let (scene, slot) = (self.around.scene, self.substep.slot);
        let near = self.window_bounds(window);
        surface.restart(self.substep.from, self.substep.skin);
        for course in solids {
            let is_undecided = self.around.verdict(slot, course.slot) != Verdict::Blocks;
            let one_way = one_way::direction_against(scene, course.slot, slot).filter(|_| is_undecided);
            let pose = course.pose(scene, self.substep.since);
            surface.add_image(
                (course.slot, course.laps),
                scene.shape(course.slot),
                pose,
                Role { one_way, moves: false },
                near,
            );
        }
        surface.sort();
        surface.decide_underfoot(scene, slot, self.pose);
    }

    fn cast(
        &self,
        surface: &Surface,
        window: [f64; 2],
        is_known: &impl Fn(DVec2) -> bool,
        first: &mut Option<Obstacle>,
    ) {
        let Substep { slot, skin, is_thin, .. } = *self.substep;
        let may_block = |other| self.around.verdict(slot, other) != Verdict::Passes;
        let length = self.way.length();
        let fraction_of = |distance: f32| if length > 0.0 { least(f64::from(distance) / length, 1.0) } else { 0.0 };
        // Outside the window the surface lacks neighbors, and would show faces that are hidden.
        let is_due = |distance: f32| (window[0]..=window[1]).contains(&fraction_of(distance));
        parts_near(self.around.scene.shape(slot), self.pose, aabb::EVERYWHERE, |part| {
            let mut meet = |fraction: f64, touch: Touch| {
                if first.is_none_or(|first| fraction < first.fraction) {
                    *first = Some(Obstacle { parts: [part.number(), touch.number], ..self.obstacle(fraction, touch) });
                }
            };
            let core = surface.local(part);
            let part = if is_thin { core.grown(skin) } else { core };
            // In a notch as narrow as the skin, the seam filter takes one wall to lie within the other.
            if is_thin && let Some((distance, mut touch)) = surface.cast_raw(&core, self.way.as_vec2(), may_block) {
                let fraction = fraction_of(distance);
                let clear = -self.way.dot(touch.normal.as_dvec2()) * fraction;
                let gap = clear - f64::from(skin);
                touch.gap = least(gap, 0.0) as f32;
                meet(if gap > 0.0 { fraction * gap / clear } else { 0.0 }, touch);
            }
            if window[0] == 0.0 {
                let is_new = |touch: &Touch| may_block(touch.slot) && !is_known(self.obstacle(0.0, *touch).end_normal);
                self.too_deep(surface, &part).filter(is_new).for_each(|touch| meet(0.0, touch));
            }
            let is_wanted = |other, distance| may_block(other) && is_due(distance);
            if let Some((distance, touch)) = surface.cast_if(&part, self.way.as_vec2(), is_wanted) {
                meet(fraction_of(distance), touch);
            }
        });
    }

    /// Yields the faces that a thin body has drifted into, or that a turn has put a body in.
    fn too_deep<'s>(&self, surface: &'s Surface, part: &'s Part) -> impl Iterator<Item = Touch> {
        let Substep { skin, is_thin, .. } = *self.substep;
        let resting = RESTING_DEPTH * skin + self.swing as f32;
        let depths = if is_thin { skin / 4.0..resting } else { DEEPEST * skin..f32::INFINITY };
        let touches = (is_thin || self.swing > 0.0).then(|| surface.touches(part, 0.0)).into_iter().flatten();
        touches.filter(move |touch| depths.contains(&-touch.gap) && touch.blocks(resting))
    }

    fn obstacle(&self, fraction: f64, touch: Touch) -> Obstacle {
        let (scene, substep) = (self.around.scene, self.substep);
        let course = Course { slot: touch.slot, laps: touch.laps, ..self.course };
        let from = substep.from.as_dvec2();
        let normal = unit(touch.normal.as_dvec2());
        let travel = course.travel * substep.span();
        let mut obstacle = Obstacle {
            course,
            fraction,
            bend: DVec2::ZERO,
            normal,
            end_normal: normal,
            gap: f64::from(touch.gap) - self.way.dot(normal) * fraction,
            swing: self.swing,
            point: from + touch.point.as_dvec2() + travel * fraction,
            travel,
            parts: [0, touch.number],
        };
        if course.turn != 0.0 {
            let carry = |time| Carry::between(course.pose(scene, substep.since), course.pose(scene, time));
            let [then, whole] = [substep.time(fraction), substep.until].map(carry);
            let point = from + touch.point.as_dvec2();
            obstacle.bend = (self.way - substep.way) * fraction + then.travel(from + self.way * fraction);
            obstacle.normal = normal.turned(then.rotation);
            obstacle.end_normal = normal.turned(whole.rotation);
            obstacle.point = point + then.travel(point);
            obstacle.travel = whole.travel(from);
        }
        obstacle
    }
}

fn own_bounds(scene: &Scene, substep: &Substep, turns: bool) -> Aabb {
    if turns {
        bounds_at_any_angle(scene, substep.slot, substep.from)
    } else {
        scene.bounds_at(substep.slot, substep.from)
    }
}

fn bounds_as_it_begins(scene: &Scene, course: &Course, substep: &Substep) -> Aabb {
    let position = Course { turn: 0.0, ..*course }.pose(scene, substep.since).position();
    if course.turn != 0.0 {
        bounds_at_any_angle(scene, course.slot, position)
    } else {
        scene.bounds_at(course.slot, position)
    }
}

/// The searches take a path to last the whole step. Returns such a path, and how far the substep may be from it.
fn whole_path(substep: &Substep) -> ([Vec2; 2], f32) {
    let from = substep.from.as_dvec2();
    if substep.span() < BRIEF {
        return ([substep.from; 2], 2.0 * substep.way.length() as f32);
    }
    let pace = substep.way / substep.span();
    let ends = [from - pace * substep.since, from + pace * (1.0 - substep.since)];
    let rounding = if substep.span() < 1.0 { most(ends[0].size(), ends[1].size()) as f32 * f32::EPSILON } else { 0.0 };
    (ends.map(|end| end.as_vec2()), rounding)
}

/// Visits the images of a box that another meets as it moves by `way`.
#[inline]
pub(super) fn each_image_on_the_way(wrap: &Wrap, moving: Aabb, way: DVec2, other: Aabb, mut visit: impl FnMut(Laps)) {
    let test = |laps| {
        if meet_on_the_way(moving, way, wrap.image_bounds(other, laps)) {
            visit(laps);
        }
    };
    wrap.each_image_along(moving, way, || other, test);
}

/// Returns whether a box that moves by `way` meets another.
fn meet_on_the_way(moving: [f32; 4], way: DVec2, other: [f32; 4]) -> bool {
    let (mut enter, mut leave) = (0.0, 1.0);
    for axis in 0..2 {
        let low = f64::from(other[axis].next_down()) - f64::from(moving[axis + 2]);
        let high = f64::from(other[axis + 2].next_up()) - f64::from(moving[axis]);
        if way[axis] != 0.0 {
            let (a, b) = (low / way[axis], high / way[axis]);
            (enter, leave) = (most(enter, least(a, b)), least(leave, most(a, b)));
        } else if low > 0.0 || high < 0.0 {
            return false;
        }
    }
    enter <= leave
}
