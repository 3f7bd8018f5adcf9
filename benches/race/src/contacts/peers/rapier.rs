//! Rapier's collision-only pipeline: persistent pairs and manifolds, no solver.

use crate::engine::{Engine, Started, Tally};
use jostle_scenes::{Form, Item, Scene};
use rapier2d::prelude::*;

#[derive(Default)]
struct Rapier {
    pipeline: CollisionPipeline,
    islands: IslandManager,
    broad: BroadPhaseBvh,
    narrow: NarrowPhase,
    bodies: RigidBodySet,
    soft_bodies: SoftBodySet,
    colliders: ColliderSet,
    handles: Vec<ColliderHandle>,
}

/// Declines a scene that uses more than Rapier's 32 layers.
pub fn start(scene: &Scene) -> Started<Scene> {
    let mut world = Rapier::default();
    for item in scene.items() {
        u32::try_from(item.member).ok()?;
        world.handles.push(world.colliders.insert(collider(item)));
    }
    Some(Box::new(world))
}

fn collider(item: &Item) -> ColliderBuilder {
    let [member, mask] = [item.member as u32, item.mask as u32].map(Group::from_bits_retain);
    let types = if item.fixed { ActiveCollisionTypes::default() } else { ActiveCollisionTypes::all() };
    shape(item)
        .collision_groups(InteractionGroups::new(member, mask, InteractionTestMode::And))
        .active_collision_types(types)
        .translation(item.position.into())
}

pub fn shape(item: &Item) -> ColliderBuilder {
    let collider = match item.form {
        Form::Circle { radius } => return ColliderBuilder::ball(radius),
        Form::Rect { half } => ColliderBuilder::cuboid(half[0], half[1]),
        Form::Capsule { half_length, radius } => ColliderBuilder::capsule_x(half_length, radius),
        Form::Polygon { .. } => {
            let corners = item.form.corners().into_iter().map(Vector::from).collect();
            ColliderBuilder::convex_polyline(corners).expect("the polygon is convex")
        }
    };
    collider.rotation(item.angle)
}

impl Engine<Scene> for Rapier {
    fn frame(&mut self, scene: &Scene) -> Tally {
        let (items, changes) = (scene.items(), scene.changes());
        for &i in &changes.moved {
            self.colliders[self.handles[i as usize]].set_translation(scene.positions()[i as usize].into());
        }
        // Moving a collider far leaves it in its old branch of the tree, which costs far more than a new collider.
        for &i in changes.teleported.iter().chain(&changes.replaced) {
            self.colliders.remove(
                self.handles[i as usize],
                &mut self.islands,
                &mut self.bodies,
                &mut self.soft_bodies,
                false,
            );
            self.handles[i as usize] = self.colliders.insert(collider(&items[i as usize]));
        }
        for &i in &changes.turned {
            self.colliders[self.handles[i as usize]].set_rotation(Rotation::new(items[i as usize].angle));
        }
        let Self { pipeline, islands, broad, narrow, bodies, colliders, .. } = self;
        pipeline.step(0.0, islands, broad, narrow, bodies, colliders, &(), &());
        let mut tally = Tally::default();
        let deepest = narrow.contact_pairs().filter_map(|pair| Some(pair.find_deepest_contact()?.1.dist));
        deepest.filter(|&distance| distance < 0.0).for_each(|distance| tally.add(-distance));
        tally
    }
}
