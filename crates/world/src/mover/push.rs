//! The shortest push that leaves room at several planes at once.

use glam::DVec2;
use jostle_narrow::internal::{Planar, least, most};

use crate::base::Slot;
use crate::surface::{HalfPlane, PARALLEL, nearest_allowed};

/// A push may be this many times what any one plane needs, which gets a body out of a wedge of 4 degrees. Walls that
/// are closer to parallel are a corridor, and must not throw it along.
pub(super) const LEVERAGE: f64 = 32.0;

/// A squeezed body seeks room from this many planes. Each takes a solve with all the others, and few can give any.
const MAX_RELIEVED: usize = 16;

/// A surface near the body.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    normal: DVec2,
    gap: f64,
    is_floor: bool,
    /// The other body, if the opposite normal would do as well.
    pub tie: Option<Slot>,
    /// How far the push must go along the normal.
    need: f64,
}

impl Plane {
    pub fn new(normal: DVec2, gap: f64, is_floor: bool, tie: Option<Slot>) -> Self {
        Self { normal, gap, is_floor, tie, need: 0.0 }
    }

    fn half_plane(&self) -> HalfPlane {
        HalfPlane { normal: self.normal, offset: self.need }
    }
}

/// Returns a push that leaves a skin at every plane, or where there is no room for that, as much as it can.
pub(super) fn push_out(planes: &mut [Plane], skin: f64, up: DVec2) -> DVec2 {
    break_ties(planes);
    for room in [skin, skin / 2.0, skin / 8.0] {
        planes.iter_mut().for_each(|plane| plane.need = room - plane.gap);
        if let Some(push) = straight_up(planes, up).or_else(|| shortest(planes)) {
            return push;
        }
    }
    // Squeezed. Nothing may get worse, and each plane in turn gets what the others allow.
    planes.iter_mut().for_each(|plane| plane.need = least(-plane.gap, 0.0));
    let mut push = DVec2::ZERO;
    for at in 0..planes.len().min(MAX_RELIEVED) {
        for room in [0.0, skin] {
            let before = planes[at].need;
            planes[at].need = room - planes[at].gap;
            match shortest(planes) {
                Some(better) => push = better,
                None => planes[at].need = before,
            }
        }
    }
    push
}

/// Turns each tied plane away from the others, so that a twin is not left by way of the floor that both stand on.
fn break_ties(planes: &mut [Plane]) {
    if planes.iter().any(|plane| plane.tie.is_some()) {
        let open: DVec2 = planes.iter().filter(|plane| plane.tie.is_none()).map(|plane| plane.normal).sum();
        for plane in planes.iter_mut().filter(|plane| plane.tie.is_some() && plane.normal.dot(open) < -PARALLEL) {
            plane.normal = -plane.normal;
            plane.is_floor = false;
        }
    }
}

/// Floors lift a body without moving it downhill.
fn straight_up(planes: &[Plane], up: DVec2) -> Option<DVec2> {
    let lifts = planes.iter().filter(|plane| plane.is_floor).map(|plane| plane.need / plane.normal.dot(up));
    let push = up * lifts.fold(0.0, most);
    planes.iter().all(|plane| plane.half_plane().allows(push, push.size() * PARALLEL)).then_some(push)
}

fn shortest(planes: &[Plane]) -> Option<DVec2> {
    let longest = planes.iter().map(|plane| plane.need).fold(0.0, most) * LEVERAGE;
    nearest_allowed(planes.iter().map(Plane::half_plane), DVec2::ZERO, [PARALLEL; 2])
        .filter(|push| push.length() <= longest)
}
