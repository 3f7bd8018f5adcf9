//! Single bodies: inserting them, their properties, and the calls that name one or two.

use jostle::{Body, BodyId, BodyRef, Shape, ShapeView, Tiles, Vec2};
use wasm_bindgen::prelude::*;

use crate::error::{Error, Result};
use crate::id::Id;
use crate::shape::cached;
use crate::wire::{Mask, Reader, keys, read, words};
use crate::world::World;

keys!(Property:
    Position, Angle, Velocity, Spin, Tag, Member, Mask, Group, OneWay, Restitution, Friction, Fixed, Mass, Rigid, Inertia,
    CenterOfMass, Damping, GravityScale, RollingResistance, SurfaceSpeed, Sensor, Swept, Enabled,
    Shape, Bounds, Parent, LocalPose,
);

const NO_MASS: &str = "mass is undefined; a rigid body needs one";

/// What `insert` is given.
#[derive(Clone)]
pub struct Draft {
    pub body: Body,
    enabled: bool,
}

impl Draft {
    pub fn new(shape: Shape, options: &[f64]) -> Result<Self> {
        let reader = &mut Reader::new(options);
        let mut body = Body::new(shape);
        let mut fixed = false;
        let mut mass = None;
        let mut rigid = false;
        let mut enabled = true;
        while let Some(property) = reader.key() {
            match property {
                Property::Fixed => fixed = reader.read(),
                Property::Mass => mass = reader.read(),
                Property::Rigid => rigid = reader.read(),
                Property::Enabled => enabled = reader.read(),
                _ => body = with_property(body, property, reader)?,
            }
        }
        let body = match (fixed, mass, rigid) {
            (false, None, false) => body,
            (true, None, false) => body.fixed(),
            (false, Some(mass), false) => body.dynamic(mass),
            (false, Some(mass), true) => body.rigid(mass),
            (true, Some(mass), _) => return Err(Error(format!("mass is {mass:?}; a fixed body cannot have one"))),
            (_, None, true) => return Err(NO_MASS.into()),
        };
        Ok(Self { body, enabled })
    }

    pub fn insert(self, world: &mut jostle::World) -> Result<BodyId> {
        let id = world.insert(self.body)?;
        if !id.has_number() {
            world.remove(id);
            return Err("the world has as many bodies as ids have room for".into());
        }
        if !self.enabled {
            world.set_enabled(id, false)?;
        }
        Ok(id)
    }
}

fn with_property(body: Body, property: Property, reader: &mut Reader) -> Result<Body> {
    let (member, mask) = body.layers();
    Ok(match property {
        Property::Position => body.at(reader.read::<Vec2>()),
        Property::Angle => body.with_angle(reader.read()),
        Property::Velocity => body.with_velocity(reader.read::<Vec2>()),
        Property::Spin => body.with_spin(reader.read()),
        Property::Tag => body.with_tag(reader.read()),
        Property::Member => body.with_layers(reader.read::<Mask>().0, mask),
        Property::Mask => body.with_layers(member, reader.read::<Mask>().0),
        Property::Group => body.with_group(reader.read()),
        Property::OneWay => reader.read::<Option<Vec2>>().into_iter().fold(body, Body::with_one_way),
        Property::Restitution => body.with_restitution(reader.read()),
        Property::Friction => body.with_friction(reader.read()),
        Property::Inertia => reader.read::<Option<f32>>().into_iter().fold(body, Body::with_inertia),
        Property::CenterOfMass => body.with_center_of_mass(reader.read::<Vec2>()),
        Property::Damping => body.with_damping(reader.read(), reader.read()),
        Property::GravityScale => body.with_gravity_scale(reader.read()),
        Property::RollingResistance => body.with_rolling_resistance(reader.read()),
        Property::SurfaceSpeed => body.with_surface_speed(reader.read()),
        Property::Sensor if reader.read() => body.sensor(),
        Property::Swept if reader.read() => body.swept(),
        Property::Sensor | Property::Swept => body,
        _ => return Err("a new body cannot be given that property".into()),
    })
}

impl World {
    pub(crate) fn id(&self, number: f64) -> Result<BodyId> {
        BodyId::require(&self.0, number)
    }

    pub(crate) fn body(&self, number: f64) -> Result<BodyRef<'_>> {
        BodyId::candidates(number).find_map(|id| self.0.body(id)).ok_or_else(|| BodyId::stale(number))
    }

    fn tiles(&self, number: f64) -> Result<&Tiles> {
        match self.body(number)?.shape().view() {
            ShapeView::Tiles { tiles } => Ok(tiles),
            _ => Err(Error(format!("body {number} has no tiles; its shape is not a tile grid"))),
        }
    }
}

#[wasm_bindgen]
impl World {
    pub fn insert(&mut self, shape: usize, options: &[f64]) -> Result<f64> {
        Ok(Draft::new(cached(shape)?, options)?.insert(&mut self.0)?.number())
    }

    pub fn remove(&mut self, id: f64) -> bool {
        BodyId::find(&self.0, id).and_then(|id| self.0.remove(id)).is_some()
    }

    pub fn contains(&self, id: f64) -> bool {
        BodyId::find(&self.0, id).is_some()
    }

    pub fn require(&self, id: f64) -> Result<()> {
        self.id(id).map(drop)
    }

    pub fn property(&self, id: f64, property: Property) -> Result<Vec<f64>> {
        let body = self.body(id)?;
        Ok(match property {
            Property::Position => words(body.position()),
            Property::Angle => words(body.angle()),
            Property::Velocity => words(body.velocity()),
            Property::Spin => words(body.spin()),
            Property::Tag => words(body.tag()),
            Property::Member => words(Mask(body.member())),
            Property::Mask => words(Mask(body.mask())),
            Property::Group => words(body.group()),
            Property::OneWay => words(body.one_way()),
            Property::Restitution => words(body.restitution()),
            Property::Friction => words(body.friction()),
            Property::Fixed => words(body.is_fixed()),
            Property::Mass => words(body.mass()),
            Property::Rigid => words(body.is_rigid()),
            Property::Inertia => words(body.inertia()),
            Property::CenterOfMass => words(body.center_of_mass()),
            Property::Damping => words(body.damping()),
            Property::GravityScale => words(body.gravity_scale()),
            Property::RollingResistance => words(body.rolling_resistance()),
            Property::SurfaceSpeed => words(body.surface_speed()),
            Property::Sensor => words(body.is_sensor()),
            Property::Swept => words(body.is_swept()),
            Property::Enabled => words(body.is_enabled()),
            Property::Shape => words(body.shape()),
            Property::Bounds => words(body.bounds()),
            Property::Parent => words(body.parent()),
            Property::LocalPose => words(body.local_pose()),
        })
    }

    pub fn set_property(&mut self, id: f64, property: Property, value: &[f64]) -> Result<()> {
        let body = self.body(id)?;
        let id = body.id();
        let (member, mask) = body.layers();
        let is_dynamic = body.is_dynamic();
        let reader = &mut Reader::new(value);
        let world = &mut self.0;
        Ok(match property {
            Property::Position => world.set_position(id, reader.read::<Vec2>()),
            Property::Angle => world.set_angle(id, reader.read()),
            Property::Velocity => world.set_velocity(id, reader.read::<Vec2>()),
            Property::Spin => world.set_spin(id, reader.read()),
            Property::Tag => world.set_tag(id, reader.read()),
            Property::Member => world.set_layers(id, reader.read::<Mask>().0, mask),
            Property::Mask => world.set_layers(id, member, reader.read::<Mask>().0),
            Property::Group => world.set_group(id, reader.read()),
            Property::OneWay => world.set_one_way(id, reader.read()),
            Property::Restitution => world.set_restitution(id, reader.read()),
            Property::Friction => world.set_friction(id, reader.read()),
            Property::Fixed => world.set_fixed(id, reader.read()),
            Property::Mass => world.set_mass(id, reader.read()),
            Property::Rigid if !is_dynamic && read::<bool>(value) => return Err(NO_MASS.into()),
            Property::Rigid => world.set_rigid(id, reader.read()),
            Property::Inertia => world.set_inertia(id, reader.read::<Option<f32>>()),
            Property::CenterOfMass => world.set_center_of_mass(id, reader.read::<Vec2>()),
            Property::Damping => world.set_damping(id, reader.read(), reader.read()),
            Property::GravityScale => world.set_gravity_scale(id, reader.read()),
            Property::RollingResistance => world.set_rolling_resistance(id, reader.read()),
            Property::SurfaceSpeed => world.set_surface_speed(id, reader.read()),
            Property::Sensor => world.set_sensor(id, reader.read()),
            Property::Swept => world.set_swept(id, reader.read()),
            Property::Enabled => world.set_enabled(id, reader.read()),
            Property::Shape => world.set_shape(id, cached(reader.read())?),
            Property::Bounds | Property::Parent | Property::LocalPose => return Err("it can only be read".into()),
        }?)
    }

    pub fn teleport(&mut self, id: f64, position: &[f64]) -> Result<()> {
        Ok(self.0.teleport(self.id(id)?, read::<Vec2>(position))?)
    }

    pub fn apply_impulse(&mut self, id: f64, arguments: &[f64]) -> Result<()> {
        let reader = &mut Reader::new(arguments);
        let impulse: Vec2 = reader.read();
        Ok(match reader.read::<Option<Vec2>>() {
            Some(point) => self.0.apply_impulse_at(self.id(id)?, impulse, point),
            None => self.0.apply_impulse(self.id(id)?, impulse),
        }?)
    }

    pub fn apply_force(&mut self, id: f64, force: &[f64]) -> Result<()> {
        Ok(self.0.apply_force(self.id(id)?, read::<Vec2>(force))?)
    }

    pub fn apply_torque(&mut self, id: f64, torque: f32) -> Result<()> {
        Ok(self.0.apply_torque(self.id(id)?, torque)?)
    }

    pub fn attach(&mut self, child: f64, parent: f64, local_pose: &[f64]) -> Result<()> {
        Ok(self.0.attach(self.id(child)?, self.id(parent)?, read(local_pose))?)
    }

    pub fn detach(&mut self, child: f64) -> Result<()> {
        Ok(self.0.detach(self.id(child)?)?)
    }

    pub fn set_pair_ignored(&mut self, a: f64, b: f64, ignored: bool) -> Result<()> {
        Ok(self.0.set_pair_ignored(self.id(a)?, self.id(b)?, ignored)?)
    }

    pub fn is_pair_ignored(&self, a: f64, b: f64) -> bool {
        BodyId::find(&self.0, a).zip(BodyId::find(&self.0, b)).is_some_and(|(a, b)| self.0.is_pair_ignored(a, b))
    }

    pub fn tile(&self, id: f64, cell: &[f64]) -> Result<Option<u16>> {
        Ok(self.tiles(id)?.get(read(cell)))
    }

    pub fn set_tile(&mut self, id: f64, cell: &[f64], tile: Option<u16>) -> Result<()> {
        self.tiles(id)?;
        Ok(self.0.set_tile(self.id(id)?, read(cell), tile)?)
    }
}
