//! Joints: inserting them, and their properties.

use jostle::{Joint, JointId, JointKind, JointRef, Vec2};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::id::Id;
use crate::wire::{Reader, keys, read, words};
use crate::world::World;

keys!(JointType: Revolute, Prismatic, Wheel, Distance, Weld, Target);
keys!(JointProperty:
    Limits, Motor, Spring, BreakForce, Contacts, Target, Kind, A, B, Points, Axis, Angle, Travel, Length, Force, Torque,
);

impl World {
    fn joint(&self, number: f64) -> Result<JointRef<'_>> {
        JointId::candidates(number).find_map(|id| self.0.joint(id)).ok_or_else(|| JointId::stale(number))
    }

    fn read_joint(&self, reader: &mut Reader) -> Result<Joint> {
        let body = |reader: &mut Reader| self.id(reader.read());
        let vector = |reader: &mut Reader| reader.read::<Vec2>();
        Ok(match reader.key().ok_or("the joint has no kind")? {
            JointType::Revolute => Joint::revolute(body(reader)?, body(reader)?, vector(reader)),
            JointType::Prismatic => Joint::prismatic(body(reader)?, body(reader)?, vector(reader), vector(reader)),
            JointType::Wheel => Joint::wheel(body(reader)?, body(reader)?, vector(reader), vector(reader)),
            JointType::Distance => Joint::distance(body(reader)?, body(reader)?, vector(reader), vector(reader)),
            JointType::Weld => Joint::weld(body(reader)?, body(reader)?, vector(reader)),
            JointType::Target => Joint::target(body(reader)?, vector(reader)),
        })
    }
}

#[wasm_bindgen]
impl World {
    pub fn insert_joint(&mut self, options: &[f64]) -> Result<f64> {
        let reader = &mut Reader::new(options);
        let mut joint = self.read_joint(reader)?;
        while let Some(property) = reader.key() {
            joint = match property {
                JointProperty::Limits => joint.with_limits(reader.read(), reader.read()),
                JointProperty::Motor => joint.with_motor(reader.read(), reader.read()),
                JointProperty::Spring => joint.with_spring(reader.read(), reader.read()),
                JointProperty::BreakForce => joint.with_break_force(reader.read()),
                JointProperty::Contacts => joint.with_contacts(reader.read()),
                _ => return Err("a new joint cannot be given that property".into()),
            };
        }
        let id = self.0.insert_joint(joint)?;
        if !id.has_number() {
            self.0.remove_joint(id);
            return Err("the world has as many joints as ids have room for".into());
        }
        Ok(id.number())
    }

    pub fn remove_joint(&mut self, id: f64) -> bool {
        JointId::find(&self.0, id).and_then(|id| self.0.remove_joint(id)).is_some()
    }

    pub fn contains_joint(&self, id: f64) -> bool {
        JointId::find(&self.0, id).is_some()
    }

    pub fn require_joint(&self, id: f64) -> Result<()> {
        self.joint(id).map(drop)
    }

    pub fn joint_ids(&self) -> Vec<f64> {
        self.0.joints().map(|joint| joint.id().number()).collect()
    }

    pub fn joint_property(&self, id: f64, property: JointProperty) -> Result<Vec<f64>> {
        let joint = self.joint(id)?;
        Ok(match property {
            JointProperty::Limits => words(joint.limits()),
            JointProperty::Motor => words(joint.motor()),
            JointProperty::Spring => words(joint.spring()),
            JointProperty::BreakForce => words(joint.break_force()),
            JointProperty::Contacts => words(joint.has_contacts()),
            JointProperty::Target => words(joint.target()),
            JointProperty::Kind => words(type_of(joint.kind())? as u32),
            JointProperty::A => words(joint.a()),
            JointProperty::B => words(joint.b()),
            JointProperty::Points => words(joint.points()),
            JointProperty::Axis => words(joint.axis()),
            JointProperty::Angle => words(joint.angle()),
            JointProperty::Travel => words(joint.travel()),
            JointProperty::Length => words(joint.length()),
            JointProperty::Force => words(joint.force()),
            JointProperty::Torque => words(joint.torque()),
        })
    }

    pub fn set_joint_property(&mut self, id: f64, property: JointProperty, value: &[f64]) -> Result<()> {
        let id = self.joint(id)?.id();
        let reader = &mut Reader::new(value);
        Ok(match property {
            JointProperty::Limits => self.0.set_limits(id, reader.read(), reader.read()),
            JointProperty::Motor => self.0.set_motor(id, reader.read(), reader.read()),
            JointProperty::Spring => self.0.set_spring(id, reader.read(), reader.read()),
            JointProperty::BreakForce => self.0.set_break_force(id, read(value)),
            JointProperty::Contacts => self.0.set_contacts(id, read(value)),
            JointProperty::Target => self.0.set_target(id, read::<Vec2>(value)),
            _ => return Err("it can only be read".into()),
        }?)
    }
}

fn type_of(kind: JointKind) -> Result<JointType> {
    Ok(match kind {
        JointKind::Revolute => JointType::Revolute,
        JointKind::Prismatic => JointType::Prismatic,
        JointKind::Wheel => JointType::Wheel,
        JointKind::Distance => JointType::Distance,
        JointKind::Weld => JointType::Weld,
        JointKind::Target => JointType::Target,
        _ => return Err("the joint is of a kind that this package does not know".into()),
    })
}
