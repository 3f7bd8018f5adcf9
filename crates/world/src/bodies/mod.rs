//! The bodies: a slotmap that issues ids and holds their cold data, and columns by slot for what a step reads.

mod activity;
mod body;
mod body_ref;
mod bulk;
mod dynamics;
mod edit;
mod exclusions;
mod families;
mod fetch;
mod forest;
mod hulls;
mod images;
mod last_paths;
mod mass;
mod paths;
#[cfg(feature = "serde")]
mod rebuild;
pub(crate) mod record;
mod sets;
mod tiles;
#[cfg(feature = "_instrument")]
mod validate;

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{PaddedHull, offset, pose_from_parts};
use jostle_narrow::{Pose, Shape};
use slotmap::SlotMap;

use crate::base::buffer::clone_in_place;
use crate::base::{
    Aabb, BitSet, BodyId, DirtySet, Error, ExcludedPairs, Filter, NO_VERSION, Proxies, Slot, Wrap, aabb, id_from,
    slot_of, version_of, work,
};
pub(crate) use activity::{Activity, Calm};
pub use body::Body;
pub(crate) use body::{ColdData, Motion};
pub use body_ref::BodyRef;
pub(crate) use bulk::UndoLog;
pub(crate) use dynamics::{Dynamics, Finish, Tuning};
use families::Families;
pub(crate) use forest::LocalPose;
use hulls::Hulls;
use paths::Paths;
use record::{Form, RECT, Record, Rotation};
use sets::BodySets;

/// Methods that take a slot expect a body to be in it, and values to be valid.
#[derive(Default)]
pub(crate) struct Bodies {
    cold: SlotMap<BodyId, ColdData>,
    /// The last id of each empty slot. slotmap fills the last one first, but does not show its own list.
    vacated: Vec<BodyId>,
    records: Vec<Record>,
    rotations: Vec<Rotation>,
    forms: Vec<Form>,
    hulls: Hulls,
    /// About the position.
    local_bounds: Vec<Aabb>,
    motions: Vec<Motion>,
    filters: Vec<Filter>,
    /// How far each box is grown in the broad phase. It ends at the highest slot that has had a margin.
    margins: Vec<f32>,
    /// It ends at the highest slot that has held a dynamic body.
    dynamics: Vec<Dynamics>,
    pub activity: Activity,
    paths: Paths,
    pub sets: BodySets,
    excluded: ExcludedPairs,
    families: Families,
    /// Every stored position lies within it.
    wrap: Wrap,
    /// The bodies that have moved, turned, been redefined or been inserted since the last step.
    pub changed: DirtySet,
    /// The slots that a body has entered or left since the last step, or whose body has been redefined or may have other pairs.
    pub replaced: BitSet,
}
clone_in_place!(Bodies {
    cold,
    vacated,
    records,
    rotations,
    forms,
    hulls,
    local_bounds,
    motions,
    filters,
    margins,
    dynamics,
    activity,
    paths,
    sets,
    excluded,
    families,
    wrap,
    changed,
    replaced
});

impl Bodies {
    pub fn len(&self) -> usize {
        self.cold.len()
    }

    /// Returns one more than the highest slot ever used.
    pub fn slot_count(&self) -> usize {
        self.records.len()
    }

    /// Yields the ids in order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = BodyId> + Clone {
        self.cold.keys()
    }

    /// Returns the last id of each empty slot, in the order in which they were emptied.
    pub fn vacated(&self) -> &[BodyId] {
        &self.vacated
    }

    #[inline(always)]
    pub fn find(&self, id: BodyId) -> Result<u32, Error> {
        match self.records.get(slot_of(id) as usize) {
            Some(record) if record::version(record) == version_of(id) => Ok(slot_of(id)),
            _ => Err(Error::StaleId(id)),
        }
    }

    #[inline]
    pub fn is_occupied(&self, slot: Slot) -> bool {
        record::version(&self.records[slot as usize]) != NO_VERSION
    }

    #[inline]
    pub fn id(&self, slot: Slot) -> BodyId {
        id_from(slot, record::version(&self.records[slot as usize]))
    }

    #[inline]
    pub fn position(&self, slot: Slot) -> Vec2 {
        record::position(&self.records[slot as usize])
    }

    /// Returns where the body's path since the last step began. For one that crossed an edge, that is outside the range.
    #[inline]
    pub fn start(&self, slot: Slot) -> Vec2 {
        let start = self.start_in_range(slot);
        if self.wrap.is_open() { start } else { self.start_behind(slot, start) }
    }

    /// Returns the vector along the body's path, which [`start`](Self::start) would round.
    #[inline]
    pub fn travel(&self, slot: Slot) -> DVec2 {
        let start = self.start_in_range(slot);
        let way = offset(start, self.position(slot));
        if self.wrap.is_open() {
            way
        } else {
            way - self.wrap.shift(self.wrap.laps_toward(start.into(), self.start(slot).into()))
        }
    }

    /// Returns the position that the body had where its path began.
    #[inline]
    pub fn start_in_range(&self, slot: Slot) -> Vec2 {
        if self.has_changed(slot) { self.paths.starts[slot as usize] } else { self.position(slot) }
    }

    fn start_behind(&self, slot: Slot, start: Vec2) -> Vec2 {
        let by_laps = self.paths.laps(slot).map(|laps| self.wrap.image(start, laps));
        by_laps.unwrap_or_else(|| self.wrap.nearest_image(start, self.position(slot)))
    }

    /// Returns where a body that is not dynamic was when time last passed. The next step carries riders from there.
    #[inline]
    pub fn carry_start(&self, slot: Slot) -> Vec2 {
        self.wrap.nearest_image(self.carry_start_in_range(slot), self.position(slot))
    }

    /// Returns the position that it had then.
    #[inline]
    pub fn carry_start_in_range(&self, slot: Slot) -> Vec2 {
        self.paths.carry_start(slot).unwrap_or_else(|| self.start_in_range(slot))
    }

    /// Returns whether a step that takes time moves the body, or the one that it follows.
    #[inline]
    pub fn is_driven(&self, slot: Slot) -> bool {
        self.sets.driven.contains(self.root(slot))
    }

    /// Returns the spin with which a body that is not dynamic turns.
    #[inline]
    pub fn ground_spin(&self, slot: Slot) -> f32 {
        if self.is_driven(slot) { self.motion(self.root(slot)).spin } else { 0.0 }
    }

    /// Returns the velocity of a body that is not dynamic, `arm` away from its origin, before the step moves it.
    #[inline]
    pub fn ground_velocity(&self, slot: Slot, arm: DVec2, per_dt: f64) -> DVec2 {
        let by_hand = offset(self.carry_start(slot), self.position(slot)) * per_dt;
        if !self.is_driven(slot) {
            return by_hand;
        }
        let root = self.root(slot);
        let arm = arm + self.arm_from_root(slot);
        by_hand + self.motion(root).velocity.as_dvec2() + arm.perp() * f64::from(self.motion(root).spin)
    }

    /// Returns the angle that the body had where its path began.
    #[inline]
    pub fn start_angle(&self, slot: Slot) -> f32 {
        self.paths.start_angle(slot).unwrap_or(self.motion(slot).angle)
    }

    #[inline]
    pub fn has_turned(&self, slot: Slot) -> bool {
        self.paths.start_angle(slot).is_some_and(|angle| angle != self.motion(slot).angle)
    }

    #[inline]
    pub fn pose(&self, slot: Slot) -> Pose {
        self.pose_at(slot, self.position(slot))
    }

    /// Returns the pose that the body would have at another position.
    #[inline]
    pub fn pose_at(&self, slot: Slot, position: Vec2) -> Pose {
        let [cos, sin, ..] = self.rotations[slot as usize];
        pose_from_parts(position, self.motion(slot).angle, Vec2::new(cos, sin))
    }

    #[inline]
    pub fn motion(&self, slot: Slot) -> &Motion {
        &self.motions[slot as usize]
    }

    #[inline]
    pub fn filter(&self, slot: Slot) -> &Filter {
        &self.filters[slot as usize]
    }

    #[inline]
    pub fn cold(&self, slot: Slot) -> &ColdData {
        &self.cold[self.id(slot)]
    }

    #[inline]
    pub fn shape(&self, slot: Slot) -> &Shape {
        &self.cold(slot).shape
    }

    #[inline]
    pub fn is_dynamic(&self, slot: Slot) -> bool {
        self.sets.dynamic.contains(slot)
    }

    /// The body must be dynamic.
    #[inline]
    pub fn dynamics(&self, slot: Slot) -> &Dynamics {
        &self.dynamics[slot as usize]
    }

    /// Returns one more than the highest slot that has held a dynamic body.
    pub fn dynamic_slot_count(&self) -> usize {
        self.dynamics.len()
    }

    #[inline]
    pub fn has_changed(&self, slot: Slot) -> bool {
        self.changed.contains(slot)
    }

    /// Returns the bodies whose angle has been set since the last step, if there are any.
    #[inline]
    pub fn turned(&self) -> Option<&BitSet> {
        self.paths.any_turned.then_some(&self.paths.turned)
    }

    /// Returns the bounds that the body would have at `position`.
    #[inline]
    pub fn bounds_at(&self, slot: Slot, position: Vec2) -> Aabb {
        aabb::moved(self.local_bounds[slot as usize], position)
    }

    /// Returns the bodies as the search for pairs sees them: the dynamic ones grown by their margins.
    #[inline]
    pub fn grown_proxies(&self) -> Proxies<'_> {
        Proxies { margins: &self.margins, ..self.proxies() }
    }

    pub fn records(&self) -> &[Record] {
        &self.records
    }

    pub fn forms(&self) -> &[Form] {
        &self.forms
    }

    pub fn hulls(&self) -> &[PaddedHull] {
        &self.hulls.entries
    }

    /// Returns where the body's corners are among the hulls, if they are.
    #[inline]
    fn hull_index(&self, slot: Slot) -> Option<u32> {
        let is_hull = !matches!(self.forms[slot as usize], Form::Round | Form::Rect | Form::Other);
        is_hull.then(|| self.rotations[slot as usize][2].to_bits())
    }

    pub fn rotations(&self) -> &[Rotation] {
        &self.rotations
    }

    /// Returns the bodies as a broad phase sees them.
    #[inline]
    pub fn proxies(&self) -> Proxies<'_> {
        Proxies::new(&self.records, &self.local_bounds, &self.filters)
    }

    /// Reads what [`with_shape`](Self::with_shape) will, so that the waits for memory overlap.
    #[inline(always)]
    pub fn fetch_shapes(&self, slots: &[Slot]) {
        let touch = |slot: Slot| self.records[slot as usize][0] ^ self.rotations[slot as usize][0].to_bits();
        std::hint::black_box(slots.iter().fold(0, |sum, &slot| sum ^ touch(slot)));
    }

    /// Calls `test` with a body's shape and pose. The pose's angle is only a stand-in for its rotation.
    ///
    /// A circle or a rect is made afresh from the packed arrays, which saves two cache misses.
    #[inline(always)]
    pub fn with_shape<T>(&self, slot: Slot, test: impl FnOnce(&Shape, Pose) -> T) -> T {
        let (record, [cos, sin, half_x, half_y]) = (&self.records[slot as usize], self.rotations[slot as usize]);
        let radius = f32::from_bits(record[2]);
        work::count(|work| work.parts_tested += 1);
        let basic = match radius {
            0.0.. => Shape::circle(radius).ok(),
            RECT => Shape::rect([2.0 * half_x, 2.0 * half_y]).ok(),
            _ => None,
        };
        let pose = pose_from_parts(record::position(record), 0.0, [cos, sin].into());
        test(basic.as_ref().unwrap_or_else(|| self.shape(slot)), pose)
    }
}
