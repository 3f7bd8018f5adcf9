//! The properties of rigid bodies, and the column that the solver reads.

use glam::{DVec2, Vec2};
use jostle_narrow::MAX_LENGTH;
use jostle_narrow::internal::{is_convex, smallest_extent};

use super::mass::{centroid_and_inertia, radius_about};
use super::{Body, ColdData};
use crate::base::Error;
use crate::base::error::{check_not_negative, check_number, check_vector};

/// The properties that few bodies set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tuning {
    pub inertia: Option<f32>,
    pub center_of_mass: Option<Vec2>,
    /// Linear and angular.
    pub damping: [f32; 2],
    pub gravity_scale: f32,
    pub rolling_resistance: f32,
    pub surface_speed: f32,
}

impl Tuning {
    pub const DEFAULT: Self = Self {
        inertia: None,
        center_of_mass: None,
        damping: [0.0; 2],
        gravity_scale: 1.0,
        rolling_resistance: 0.0,
        surface_speed: 0.0,
    };

    pub(super) fn check(&self) -> Result<(), Error> {
        let check_within = |name, value: f32| check_number(name, value, value.abs() <= MAX_LENGTH, "from -1e9 to 1e9");
        if let Some(inertia) = self.inertia {
            check_number("inertia", inertia, inertia > 0.0 && inertia.is_finite(), "finite and above 0")?;
        }
        check_vector("center of mass", self.center_of_mass.unwrap_or_default())?;
        check_not_negative("linear damping", self.damping[0])?;
        check_not_negative("angular damping", self.damping[1])?;
        check_within("gravity scale", self.gravity_scale)?;
        check_not_negative("rolling resistance", self.rolling_resistance)?;
        check_within("surface speed", self.surface_speed).map(drop)
    }
}

impl ColdData {
    #[inline]
    pub fn tuning(&self) -> &Tuning {
        self.tuning.as_deref().unwrap_or(&Tuning::DEFAULT)
    }

    pub fn tune(&mut self, edit: impl FnOnce(&mut Tuning)) {
        let mut tuning = *self.tuning();
        edit(&mut tuning);
        if tuning != *self.tuning() {
            self.tuning = (tuning != Tuning::DEFAULT).then(|| tuning.into());
        }
    }

    /// Returns the center of mass in the shape's coordinates.
    pub fn center_of_mass(&self) -> Vec2 {
        self.tuning().center_of_mass.unwrap_or_else(|| centroid_and_inertia(&self.shape).0.as_vec2())
    }

    /// Returns the inertia of a rigid body about its center of mass.
    pub fn inertia(&self) -> Option<f64> {
        let mass = f64::from(self.mass.filter(|_| self.rigid)?);
        Some(self.tuning().inertia.map_or_else(|| mass * centroid_and_inertia(&self.shape).1, f64::from))
    }
}

/// What a contact needs to know of a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Finish {
    pub restitution: f32,
    pub friction: f32,
    pub rolling_resistance: f32,
    pub surface_speed: f32,
}

impl Finish {
    #[inline]
    pub fn of(cold: &ColdData) -> Self {
        let Tuning { rolling_resistance, surface_speed, .. } = *cold.tuning();
        Self { restitution: cold.restitution, friction: cold.friction, rolling_resistance, surface_speed }
    }
}

/// What is derived from a dynamic body's cold data.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Dynamics {
    pub inverse_mass: f64,
    /// 0 unless it is rigid.
    pub inverse_inertia: f64,
    /// What it turns about, in the shape's coordinates. That is the origin unless it is rigid.
    pub center: Vec2,
    /// The shape's smallest extent.
    pub extent: f32,
    /// How far the shape reaches from `center`.
    pub radius: f32,
    pub gravity_scale: f32,
    pub damping: [f32; 2],
    pub finish: Finish,
    pub is_convex: bool,
}

impl Dynamics {
    /// A dynamic body is near whatever its bounds meet, once grown by this share of its extent. In a pile, bodies that
    /// had only just parted would otherwise fall back together unchecked, and keep it shaking.
    pub const MARGIN: f32 = 1.0 / 16.0;

    pub(super) fn of(cold: &ColdData) -> Option<Self> {
        let inverse_mass = 1.0 / f64::from(cold.mass?);
        let center = if cold.rigid { cold.center_of_mass() } else { Vec2::ZERO };
        Some(Self {
            inverse_mass,
            inverse_inertia: cold.inertia().filter(|&inertia| inertia > 0.0).map_or(0.0, f64::recip),
            center,
            extent: smallest_extent(&cold.shape),
            radius: radius_about(&cold.shape, center.as_dvec2()) as f32,
            gravity_scale: cold.tuning().gravity_scale,
            damping: cold.tuning().damping,
            finish: Finish::of(cold),
            is_convex: is_convex(&cold.shape),
        })
    }

    #[inline]
    pub fn turns(&self) -> bool {
        self.inverse_inertia > 0.0
    }

    /// Returns how far beyond its bounds the body looks for others.
    #[inline]
    pub fn margin(&self) -> f32 {
        self.extent * Self::MARGIN
    }

    /// Returns the vector from the body's position to its center, when it has this cosine and sine.
    #[inline]
    pub fn arm(&self, rotation: Vec2) -> DVec2 {
        rotation.as_dvec2().rotate(self.center.as_dvec2())
    }
}

impl Body {
    /// Makes it [`dynamic`](Self::dynamic), and lets contacts turn it. The shape must have area.
    ///
    /// Its position stays the shape's origin. It turns about its center of mass, and its velocity is that center's.
    #[must_use]
    pub fn rigid(self, mass: f32) -> Self {
        let mut body = self.dynamic(mass);
        body.cold.rigid = true;
        body
    }

    /// Sets a rigid body's inertia about its center of mass. By default its mass is spread evenly over its shape.
    #[must_use]
    pub fn with_inertia(self, inertia: f32) -> Self {
        self.tuned(|tuning| tuning.inertia = Some(inertia))
    }

    /// Moves a rigid body's center of mass to a point in the shape's coordinates. The inertia stays as it is.
    #[must_use]
    pub fn with_center_of_mass(self, local: impl Into<Vec2>) -> Self {
        self.tuned(|tuning| tuning.center_of_mass = Some(local.into()))
    }

    /// Has a dynamic body's velocity and spin decay as `exp(-rate * t)`. Both rates are 0 by default.
    #[must_use]
    pub fn with_damping(self, linear: f32, angular: f32) -> Self {
        self.tuned(|tuning| tuning.damping = [linear, angular])
    }

    /// Multiplies the world's gravity for this body. The default is 1.
    #[must_use]
    pub fn with_gravity_scale(self, scale: f32) -> Self {
        self.tuned(|tuning| tuning.gravity_scale = scale)
    }

    /// Resists rolling with a torque of up to this times the normal force times the rolling body's radius.
    ///
    /// The default is 0, and a pair takes the larger.
    #[must_use]
    pub fn with_rolling_resistance(self, resistance: f32) -> Self {
        self.tuned(|tuning| tuning.rolling_resistance = resistance)
    }

    /// Makes the outline run round the body like a conveyor belt. A positive speed runs its +y face toward +x.
    #[must_use]
    pub fn with_surface_speed(self, speed: f32) -> Self {
        self.tuned(|tuning| tuning.surface_speed = speed)
    }

    fn tuned(mut self, edit: impl FnOnce(&mut Tuning)) -> Self {
        self.cold.tune(edit);
        self
    }
}
