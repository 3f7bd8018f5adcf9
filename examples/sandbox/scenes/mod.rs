//! What the sandbox can show.

mod asteroids;
mod classic;
mod course;
mod dynamic;
mod flock;
mod generated;
mod jointed;
mod platformer;
mod rigid;

use jostle::{BodyId, Error, Vec2, World};
use jostle_scenes::{Kind, RigidKind};

use crate::camera::Camera;
pub use course::Course;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    Classic,
    Platformer,
    Bouncing,
    Pile,
    Dominoes,
    Pool,
    Bridge,
    Ragdoll,
    Car,
    Flock,
    Asteroids,
    Rigid(RigidKind),
    Generated(Kind),
}

impl Pick {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let generated = Kind::ALL.iter().copied().map(Self::Generated);
        let own = [Self::Classic, Self::Platformer, Self::Bouncing, Self::Pile, Self::Dominoes, Self::Pool];
        let jointed = [Self::Bridge, Self::Ragdoll, Self::Car].into_iter().chain(RigidKind::JOINTED.map(Self::Rigid));
        let wrapping = [Self::Flock, Self::Asteroids];
        own.into_iter().chain(RigidKind::ALL.map(Self::Rigid)).chain(jointed).chain(wrapping).chain(generated)
    }

    pub fn next(self) -> Self {
        Self::all().cycle().skip_while(|pick| *pick != self).nth(1).unwrap_or(self)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Platformer => "platformer",
            Self::Bouncing => "bouncing",
            Self::Pile => "pile",
            Self::Dominoes => "dominoes",
            Self::Pool => "pool",
            Self::Bridge => "bridge",
            Self::Ragdoll => "ragdoll",
            Self::Car => "car",
            Self::Flock => "flock",
            Self::Asteroids => "asteroids",
            Self::Rigid(kind) => kind.name(),
            Self::Generated(kind) => kind.name(),
        }
    }

    pub fn has_count(self) -> bool {
        matches!(self, Self::Bouncing | Self::Pile | Self::Flock | Self::Rigid(_) | Self::Generated(_))
    }

    /// Fills an empty world.
    pub fn build(self, world: &mut World, count: usize, course: &Course) -> Result<Box<dyn Script>, Error> {
        Ok(match self {
            Self::Classic => Box::new(classic::Classic::new(world)?),
            Self::Platformer => Box::new(platformer::Platformer::new(world, course)?),
            Self::Bouncing => Box::new(dynamic::bouncing(world, count)?),
            Self::Pile => Box::new(dynamic::pile(world, count)?),
            Self::Dominoes => Box::new(rigid::dominoes(world)?),
            Self::Pool => Box::new(rigid::pool(world)?),
            Self::Bridge => Box::new(jointed::bridge(world)?),
            Self::Ragdoll => Box::new(jointed::ragdoll(world)?),
            Self::Car => Box::new(jointed::Car::new(world)?),
            Self::Flock => Box::new(flock::Flock::new(world, count)?),
            Self::Asteroids => Box::new(asteroids::Asteroids::new(world)?),
            Self::Rigid(kind) => Box::new(rigid::Raced::new(world, kind, count)?),
            Self::Generated(kind) => Box::new(generated::Generated::new(world, kind, count)?),
        })
    }
}

/// What the player asks for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    /// From -1 to 1 on each axis, with y down.
    pub direction: Vec2,
    pub jump: bool,
    pub fire: bool,
}

/// Text at a point of the world.
pub struct Label {
    pub at: Vec2,
    pub text: String,
    pub lit: bool,
}

/// A scene's own rules.
pub trait Script {
    /// Returns the line above the view.
    fn caption(&self) -> String;

    /// Moves whatever the world does not move by itself.
    fn advance(&mut self, _world: &mut World, _controls: Controls) -> Result<(), Error> {
        Ok(())
    }

    /// Hears that the mouse has moved a body.
    fn dragged(&mut self, _world: &World, _body: BodyId) {}

    fn camera(&self, world: &World) -> Camera {
        let [min, max] = period(world).unwrap_or_else(|| corners(world));
        // A margin, so that bodies on the edge stay in view as they move.
        Camera::showing(min.midpoint(max), (max - min) * 1.05, false)
    }

    /// Returns the point that the view follows.
    fn focus(&self, _world: &World) -> Option<Vec2> {
        None
    }

    fn labels(&self, _world: &World) -> Vec<Label> {
        Vec::new()
    }
}

/// Returns the corners of a world that wraps on both axes.
pub fn period(world: &World) -> Option<[Vec2; 2]> {
    let (x, y) = world.wrap_x().zip(world.wrap_y())?;
    Some([Vec2::new(x.0, y.0), Vec2::new(x.1, y.1)])
}

/// Returns the corners of the box around all bodies.
fn corners(world: &World) -> [Vec2; 2] {
    let boxes = world.bodies().map(|body| body.bounds());
    let around = boxes.map(|bounds| [bounds.min(), bounds.max()]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    around.unwrap_or([Vec2::ZERO, Vec2::ONE])
}
