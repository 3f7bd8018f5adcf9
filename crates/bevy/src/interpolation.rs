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
/// that you write outside them takes effect at once. It works on any entity that moves in fixed steps, such as a camera.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[require(Transform, Eased)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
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
}

impl Eased {
    /// Returns the true transform: whatever differs from what was shown is the user's own edit.
    #[inline]
    pub fn undo(&self, now: Planar) -> Planar {
        self.disguise.map_or(now, |Disguise { shown, truth }| unless_edited(truth, shown, now))
    }
}

/// Returns `kept`, but with the values of `now` wherever that differs from `before`.
#[inline]
fn unless_edited(kept: Planar, before: Planar, now: Planar) -> Planar {
    Planar {
        rotation: if now.rotation == before.rotation { kept.rotation } else { now.rotation },
        translation: Vec2::select(now.translation.cmpeq(before.translation), kept.translation, now.translation),
        scale: now.scale,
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
        let from = eased.disguise.map_or(from, |disguise| unless_edited(from, disguise.truth, truth));
        if from == truth {
            // At rest there is nothing to ease until the next step.
            *eased = Eased::default();
            show(transform, truth);
            continue;
        }
        let mut shown = truth;
        shown.translation -= shortest(&jostle, entity, truth.translation - from.translation) * (1.0 - fraction);
        if from.rotation != truth.rotation {
            shown.rotation = from.rotation.lerp(truth.rotation, fraction);
        }
        if !(shown.translation.is_finite() && shown.rotation.is_finite()) {
            shown = truth;
        }
        *eased = Eased { from: Some(from), disguise: Some(Disguise { shown, truth }) };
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
