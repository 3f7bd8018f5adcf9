//! Draws entities between their last two fixed steps.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;

use crate::placement::{Placement, Planar};
use crate::world::{Jostle, JostleWorld};

/// Eases the entity's `Transform` between its last two fixed steps, which costs up to one step of delay.
///
/// Fixed schedules see the true `Transform`, and collisions and queries always go by that. A coordinate or a rotation
/// that you write outside them takes effect at once, and one that you shift by less than a step's travel counts as a
/// nudge, which loses none of that travel. It works on any entity that moves in fixed steps, such as a camera.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[require(Transform, Eased)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_jostle"]
pub struct TransformInterpolation;

#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Eased {
    /// Where the latest fixed step began.
    pub from: Option<Planar>,
    /// Set while the `Transform` is not the true one.
    pub disguise: Option<Disguise>,
}

#[derive(Clone, Copy)]
pub(crate) struct Disguise {
    shown: Planar,
    truth: Planar,
    /// How far the latest step took it.
    travel: Vec2,
}

impl Eased {
    /// Returns the true transform: whatever differs from what was shown is the user's own edit.
    #[inline]
    pub fn undo(&self, now: Planar) -> Planar {
        self.disguise.map_or(now, |disguise| disguise.edited(disguise.truth, now))
    }
}

impl Disguise {
    /// Returns one end of the step after the user's edits, which turned what was shown into `now`.
    ///
    /// Nothing tells `x += d` from `x = v`. Taking a small edit for the first and a large one for the second errs by no
    /// more than the smaller of the edit and the travel.
    #[inline]
    fn edited(&self, end: Planar, now: Planar) -> Planar {
        let edit = now.translation - self.shown.translation;
        Planar {
            rotation: if now.rotation == self.shown.rotation { end.rotation } else { now.rotation },
            translation: Vec2::select(edit.abs().cmple(self.travel.abs()), end.translation + edit, now.translation),
            scale: now.scale,
        }
    }
}

/// Puts the true transforms back before a fixed step.
pub(crate) fn restore(mut entities: Query<(&mut Transform, &mut Eased, Has<TransformInterpolation>)>) {
    for (transform, mut eased, is_wanted) in &mut entities {
        let truth = Planar::new(&transform, Some(&eased));
        *eased = Eased { from: is_wanted.then_some(truth), disguise: None };
        show(transform, truth);
    }
}

pub(crate) fn ease(
    time: Option<Res<Time<Fixed>>>,
    jostle: Jostle,
    mut entities: Query<(Entity, &mut Transform, &mut Eased)>,
) {
    let Some(fraction) = time.map(|time| time.overstep_fraction().min(1.0)) else { return };
    for (entity, transform, mut eased) in &mut entities {
        let Some(from) = eased.from else { continue };
        let truth = Planar::new(&transform, Some(&eased));
        let from = eased.disguise.map_or(from, |disguise| disguise.edited(from, Planar::new(&transform, None)));
        if from == truth {
            // At rest there is nothing to ease until the next step.
            *eased = Eased::default();
            show(transform, truth);
            continue;
        }
        let mut shown = truth;
        let travel = shortest(&jostle, entity, truth.translation - from.translation);
        shown.translation -= travel * (1.0 - fraction);
        if from.rotation != truth.rotation {
            shown.rotation = from.rotation.lerp(truth.rotation, fraction);
        }
        if !(shown.translation.is_finite() && shown.rotation.is_finite()) {
            shown = truth;
        }
        *eased = Eased { from: Some(from), disguise: Some(Disguise { shown, truth, travel }) };
        show(transform, shown);
    }
}

/// A body that has crossed the edge of a world that wraps has come the short way.
fn shortest(jostle: &JostleWorld, entity: Entity, travel: Vec2) -> Vec2 {
    let around = || {
        let parent = jostle.records.get(&entity).filter(|record| record.owner == entity)?.parent;
        let parent = Placement { position: Vec2::ZERO, ..parent };
        Some(parent.local(jostle.world.offset(Vec2::ZERO, parent.vector(travel)), 0.0)?.0)
    };
    jostle.wraps().then(around).flatten().unwrap_or(travel)
}

fn show(mut transform: Mut<Transform>, planar: Planar) {
    if transform.translation.truncate() != planar.translation || transform.rotation != planar.rotation {
        transform.translation = planar.translation.extend(transform.translation.z);
        transform.rotation = planar.rotation;
    }
}
