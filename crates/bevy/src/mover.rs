//! Characters that slide along what they hit.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use jostle::Slide;

use crate::properties::{LinearVelocity, RigidBody};
use crate::sync::{Link, redefine};
use crate::world::JostleWorld;

/// Makes the entity a character. Each step slides it by its [`LinearVelocity`], and no speed takes it through a wall.
///
/// What the surfaces take from the velocity is written back, and the rest goes to [`MoverOutput`]. Gravity is yours to
/// add. It needs a convex [`Collider`](crate::Collider) of its own, and is kinematic whatever its `RigidBody` says.
///
/// It stops just short of solids, so they raise no `CollisionStart`. Sensors do, at the next step.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[component(on_insert = redefine, on_remove = redefine)]
#[require(RigidBody::Kinematic, MoverOutput)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_jostle"]
#[non_exhaustive]
pub struct Mover {
    /// The direction against gravity, by default +y. With `None`, every surface is a wall.
    pub up: Option<Vec2>,
    /// The steepest slope that is a floor, in radians. The default is 50 degrees.
    pub max_slope: f32,
    /// The highest step that it walks up. The default is 0.
    pub step_height: f32,
    /// How far it is pulled down when it walks off a floor. By default it follows steps and slopes.
    pub snap: Option<f32>,
    /// The gap that it keeps from solids. The default is 1/256 of its smallest extent.
    pub skin: Option<f32>,
    /// Whether it passes [`OneWay`](crate::OneWay) colliders from every side. One such step drops it off a platform.
    pub drop_through: bool,
    /// Whether it rides its floor, and is pushed by solids at any speed. By default it does.
    pub carry: bool,
    /// The layers that block it. By default those are its own `filters`, which still decide what is reported.
    pub mask: Option<u64>,
    /// The most force with which it shoves dynamic bodies. The default is 0.
    pub push: f32,
}

/// A mover for a side view, with y up.
impl Default for Mover {
    fn default() -> Self {
        Self { up: Some(Vec2::Y), ..Self::top_down() }
    }
}

impl Mover {
    /// Returns a mover for a view from above, which has no floors, slopes or steps.
    pub fn top_down() -> Self {
        Self {
            up: None,
            max_slope: jostle::Mover::new(Vec2::Y).max_slope(),
            step_height: 0.0,
            snap: None,
            skin: None,
            drop_through: false,
            carry: true,
            mask: None,
            push: 0.0,
        }
    }

    /// Sets [`up`](Self::up).
    #[must_use]
    pub fn with_up(self, up: impl Into<Vec2>) -> Self {
        Self { up: Some(up.into()), ..self }
    }

    /// Sets [`max_slope`](Self::max_slope).
    #[must_use]
    pub fn with_max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// Sets [`step_height`](Self::step_height).
    #[must_use]
    pub fn with_step_height(self, step_height: f32) -> Self {
        Self { step_height, ..self }
    }

    /// Sets [`snap`](Self::snap).
    #[must_use]
    pub fn with_snap(self, distance: f32) -> Self {
        Self { snap: Some(distance), ..self }
    }

    /// Sets [`skin`](Self::skin).
    #[must_use]
    pub fn with_skin(self, skin: f32) -> Self {
        Self { skin: Some(skin), ..self }
    }

    /// Sets [`drop_through`](Self::drop_through).
    #[must_use]
    pub fn with_drop_through(self, drop_through: bool) -> Self {
        Self { drop_through, ..self }
    }

    /// Sets [`carry`](Self::carry).
    #[must_use]
    pub fn with_carry(self, carry: bool) -> Self {
        Self { carry, ..self }
    }

    /// Sets [`mask`](Self::mask).
    #[must_use]
    pub fn with_mask(self, mask: u64) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// Sets [`push`](Self::push).
    #[must_use]
    pub fn with_push(self, force: f32) -> Self {
        Self { push: force, ..self }
    }

    pub(crate) fn settings(&self) -> jostle::Mover {
        let mover = self
            .up
            .map_or_else(jostle::Mover::top_down, jostle::Mover::new)
            .with_max_slope(self.max_slope)
            .with_step_height(self.step_height)
            .with_drop_through(self.drop_through)
            .with_carry(self.carry)
            .with_push(self.push);
        let mover = self.snap.map_or(mover, |snap| mover.with_snap(snap));
        let mover = self.skin.map_or(mover, |skin| mover.with_skin(skin));
        self.mask.map_or(mover, |mask| mover.with_mask(mask))
    }
}

/// What a [`Mover`]'s latest slide did.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_jostle"]
#[non_exhaustive]
pub struct MoverOutput {
    /// How far it went, with all carrying, pushes, steps and snaps.
    pub translation: Vec2,
    /// Whether it ended standing on a floor, even if it was not pressed there.
    pub on_floor: bool,
    /// Whether it hit a wall.
    pub on_wall: bool,
    /// Whether it hit a ceiling.
    pub on_ceiling: bool,
    /// Whether solids left it no room.
    pub is_crushed: bool,
    /// The collider that it stands on.
    #[entities]
    pub floor: Option<Entity>,
    /// The unit direction out of that floor.
    pub floor_normal: Option<Vec2>,
    /// How fast that floor moves under it, or zero. Add it to a jump to keep a platform's speed.
    pub floor_velocity: Vec2,
    /// What stopped, turned or pushed it, in order.
    #[entities]
    pub hits: Vec<MoverHit>,
}

/// A surface that a [`Mover`] met.
#[derive(MapEntities, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_jostle"]
#[non_exhaustive]
pub struct MoverHit {
    /// The collider that was hit.
    #[entities]
    pub collider: Entity,
    /// The body that it is a part of, which may be the same entity.
    #[entities]
    pub body: Entity,
    /// Where it was hit.
    pub point: Vec2,
    /// The unit direction out of its surface.
    pub normal: Vec2,
    /// Which part of it, as in [`CastHit::part`](crate::CastHit::part).
    pub part: u32,
}

impl JostleWorld {
    /// Returns what sliding an entity's collider would do, and changes nothing. Use it to look for a ledge or headroom.
    ///
    /// It is `None` if the entity has no convex collider with area, or if a value is bad.
    pub fn test_move(&self, entity: Entity, translation: impl Into<Vec2>, mover: &Mover) -> Option<MoverOutput> {
        let slide = self.world.test_move(self.records.get(&entity)?.id, translation, &mover.settings()).ok()?;
        Some(self.output(&slide))
    }

    fn output(&self, slide: &Slide) -> MoverOutput {
        let hits = slide.hits().iter().filter_map(|hit| {
            let (label, part) = self.label_of_part(hit.body(), hit.part())?;
            Some(MoverHit {
                collider: label.collider,
                body: label.body,
                point: hit.point(),
                normal: hit.normal(),
                part,
            })
        });
        let floor = slide.floor_body().and_then(|id| {
            let part = slide.hits().iter().find(|hit| hit.body() == id && hit.is_floor()).map(|hit| hit.part());
            part.map_or(self.labels.get(id).copied(), |part| Some(self.label_of_part(id, part)?.0))
        });
        MoverOutput {
            translation: slide.translation(),
            on_floor: slide.on_floor(),
            on_wall: slide.on_wall(),
            on_ceiling: slide.on_ceiling(),
            is_crushed: slide.is_crushed(),
            floor: floor.map(|label| label.collider),
            floor_normal: slide.floor_normal(),
            floor_velocity: slide.floor_velocity(),
            hits: hits.collect(),
        }
    }
}

pub(crate) type Movers<'w, 's> =
    Query<'w, 's, (Entity, &'static Link, &'static Mover, &'static mut LinearVelocity, &'static mut MoverOutput)>;

/// It runs after the world's step, so that a rider is drawn on its platform and not one step behind.
pub(crate) fn slide(jostle: &mut JostleWorld, movers: &mut Movers, dt: f32) {
    for (entity, link, mover, mut velocity, mut output) in movers.iter_mut().filter(|(_, link, ..)| link.is_moving_body)
    {
        let is_good = velocity.is_finite().then_some(()).ok_or("it must be finite");
        let wanted = jostle.faults.check(entity, "LinearVelocity", is_good).map_or(Vec2::ZERO, |()| velocity.0);
        let slide = jostle.world.move_and_slide(link.id, wanted * dt, &mover.settings());
        let Some(slide) = jostle.faults.check(entity, "Mover", slide) else { continue };
        velocity.set_if_neq(LinearVelocity(slide.slide_velocity(wanted)));
        output.set_if_neq(jostle.output(&slide));
        jostle.unwritten.note(link.id);
    }
}
