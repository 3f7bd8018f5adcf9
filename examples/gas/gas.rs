//! Elastic discs in a square that wraps, and their pressure by the virial theorem.
//!
//! The discs have a diameter and a mass of 1, and the temperature is `kT = 1`. Over a time `t` in which they exchange
//! the impulses `J`, the compressibility factor `Z = P A / (N kT)` is `1 + Σ J / (2 N t)`.

use std::f32::consts::FRAC_PI_4;

use jostle::{Body, Error, Shape, Vec2, World};
use jostle_scenes::Random;

/// Discs bounce once they overlap, on average by `0.9 DT`, and so act that much smaller. At an area fraction of 0.5
/// Henderson's slope puts the loss of pressure at about 0.4%.
pub const DT: f32 = 0.001;
/// The time in which the starting lattice melts and the speeds become Maxwell's: several collisions each, when dense.
pub const SETTLING_STEPS: u64 = 3000;

/// Returns Henderson's `Z` for the share of the plane that the discs cover.
pub fn henderson(fraction: f64) -> f64 {
    (1.0 + fraction * fraction / 8.0) / ((1.0 - fraction) * (1.0 - fraction))
}

pub struct Gas {
    world: World,
}

impl Gas {
    /// Puts `columns` by `columns` discs on a lattice. They must be 2 or more, and cover less than π/4.
    pub fn new(columns: u32, fraction: f32, seed: u64) -> Result<Self, Error> {
        let spacing = (FRAC_PI_4 / fraction).sqrt();
        let half = spacing * columns as f32 / 2.0;
        let mut world = World::builder().wrap_x(-half, half).wrap_y(-half, half).build()?;

        let count = columns * columns;
        let random = &mut Random::new(seed);
        let mut velocities: Vec<Vec2> = (0..count).map(|_| random.vector(1.0).into()).collect();
        let drift = velocities.iter().sum::<Vec2>() / count as f32;
        velocities.iter_mut().for_each(|velocity| *velocity -= drift);
        // With no drift, there are two degrees of freedom fewer to hold kT / 2 each.
        let energy = velocities.iter().map(|velocity| velocity.length_squared() / 2.0).sum::<f32>();
        let scale = ((count - 1) as f32 / energy).sqrt();

        let disc = Body::new(Shape::circle(0.5)?).dynamic(1.0).with_restitution(1.0);
        for (index, velocity) in (0..).zip(velocities) {
            let cell = Vec2::new((index % columns) as f32, (index / columns) as f32);
            world.insert(disc.clone().at((cell + 0.5) * spacing - half).with_velocity(velocity * scale))?;
        }
        Ok(Self { world })
    }

    /// Takes some steps, and returns the mean `Z` over them.
    pub fn run(&mut self, steps: u64) -> Result<f64, Error> {
        let mut impulses = 0.0;
        for _ in 0..steps {
            impulses += self.world.step(DT)?.impulses().map(|each| f64::from(each.impulse())).sum::<f64>();
        }
        Ok(1.0 + impulses / (2.0 * self.world.len() as f64 * steps as f64 * f64::from(DT)))
    }

    /// Returns the kinetic energy over what it was at the start.
    pub fn energy_kept(&self) -> f64 {
        let energy = self.world.bodies().map(|disc| f64::from(disc.velocity().length_squared()) / 2.0).sum::<f64>();
        energy / (self.world.len() - 1) as f64
    }
}

#[test]
fn the_pressure_is_within_two_percent_of_hendersons_and_energy_and_momentum_are_kept() {
    for fraction in [0.1, 0.3, 0.5] {
        let mut gas = Gas::new(12, fraction, 1).unwrap();
        gas.run(SETTLING_STEPS).unwrap();
        let ratio = gas.run(25_000).unwrap() / henderson(fraction.into());
        assert!((ratio - 1.0).abs() < 0.02, "{ratio} of Henderson's at {fraction}");
        let momentum: Vec2 = gas.world.bodies().map(|disc| disc.velocity()).sum();
        assert!(
            (gas.energy_kept() - 1.0).abs() < 1e-4 && momentum.length() < 1e-3,
            "{}, {momentum}",
            gas.energy_kept()
        );
    }
}
