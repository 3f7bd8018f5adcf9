//! Scenes as jostle bodies.

use crate::{Form, Item, Scene};
use jostle::{Body, BodyId, Error, Shape, World};

impl Item {
    /// Returns the item's shape, unturned.
    ///
    /// # Panics
    /// If its size is not valid, as that of a scene's item always is.
    pub fn shape(&self) -> Shape {
        match self.form {
            Form::Circle { radius } => Shape::circle(radius),
            Form::Rect { half } => Shape::rect(half.map(|half| 2.0 * half)),
            Form::Capsule { half_length, radius } => Shape::capsule([-half_length, 0.0], [half_length, 0.0], radius),
            Form::Polygon { .. } => Shape::polygon(self.form.corners()),
        }
        .expect("an item has a valid size")
    }

    /// Returns the item as a body. It has no velocity or spin, since the scene moves it.
    pub fn body(&self) -> Body {
        let body = Body::new(self.shape()).at(self.position).with_angle(self.angle).with_layers(self.member, self.mask);
        if self.fixed { body.fixed() } else { body }
    }

    /// Returns the item as a body that the world moves: of unit mass unless it is fixed, and losing no energy.
    pub fn elastic_body(&self) -> Body {
        let body = self.body().with_restitution(1.0);
        if self.fixed { body } else { body.with_velocity(self.velocity).dynamic(1.0) }
    }
}

/// Keeps a world's bodies where a scene's items are, with one plain call for each change.
#[derive(Clone, Debug)]
pub struct Mirror {
    ids: Vec<BodyId>,
}

impl Mirror {
    /// Inserts a body for each item, tagged with the item's index.
    pub fn new(world: &mut World, scene: &Scene) -> Result<Self, Error> {
        let mut ids = Vec::with_capacity(scene.items().len());
        for (index, item) in (0..).zip(scene.items()) {
            ids.push(world.insert(item.body().with_tag(index))?);
        }
        Ok(Self { ids })
    }

    /// Returns each item's body.
    pub fn ids(&self) -> &[BodyId] {
        &self.ids
    }

    /// Repeats in `world` what the last [`Scene::advance`] did.
    pub fn follow(&mut self, world: &mut World, scene: &Scene) -> Result<(), Error> {
        let (items, changes) = (scene.items(), scene.changes());
        for list in [&changes.moved, &changes.teleported] {
            for &index in list {
                world.set_position(self.ids[index as usize], scene.positions()[index as usize])?;
            }
        }
        for &index in &changes.replaced {
            let id = &mut self.ids[index as usize];
            world.remove(*id);
            *id = world.insert(items[index as usize].body().with_tag(index.into()))?;
        }
        for &index in &changes.turned {
            world.set_angle(self.ids[index as usize], items[index as usize].angle)?;
        }
        Ok(())
    }
}
