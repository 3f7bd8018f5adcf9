//! Any edits in any order, held against a plugin that only sees the outcome.

use std::collections::BTreeSet;

use bevy::ecs::entity_disabling::Disabled;

use crate::harness::*;

struct Dice(u64);

impl Dice {
    /// Knuth's MMIX generator.
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn number(&mut self) -> f32 {
        self.below(4001) as f32 / 1000.0 - 2.0
    }
}

fn toggle<T: Component>(game: &mut Game, entity: Entity, component: T, is_on: bool) {
    if is_on { game.insert(entity, component) } else { game.remove::<T>(entity) }
}

fn edit(game: &mut Game, dice: &mut Dice, entities: &mut [Entity]) {
    let index = dice.below(entities.len());
    let entity = entities[index];
    if game.world().get_entity(entity).is_err() {
        entities[index] = game.spawn(square(dice.number(), dice.number()));
        return;
    }
    // A parent has a lower index, so there is no cycle.
    let other = entities[dice.below(index + 1)];
    let is_other = other != entity && game.world().get_entity(other).is_ok();
    let is_on = dice.below(3) == 0;
    let kinds = [RigidBody::Dynamic, RigidBody::Dynamic, RigidBody::Kinematic, RigidBody::Static];
    let shapes = [Collider::circle(0.6), Collider::rectangle(1.5, 0.5), Collider::capsule(0.3, 1.0)];
    match dice.below(18) {
        0 if is_on => game.despawn(entity),
        1 | 2 if is_other => game.insert(entity, ChildOf(other)),
        3 => game.remove::<ChildOf>(entity),
        4 | 5 => toggle(game, entity, dice.pick(&kinds), dice.below(3) > 0),
        6 => toggle(game, entity, dice.pick(&shapes), !is_on),
        7 => toggle(game, entity, Sensor, is_on),
        8 => toggle(game, entity, Disabled, dice.below(5) == 0),
        9 => toggle(game, entity, ColliderDisabled, dice.below(5) == 0),
        10 => game.edit::<Transform>(entity).translation = Vec3::new(dice.number(), dice.number(), 0.0),
        11 => game.edit::<Transform>(entity).rotation = Quat::from_rotation_z(dice.number()),
        12 => {
            game.edit::<Transform>(entity).scale = Vec3::new(dice.pick(&[1.0, -1.0, 1.5]), dice.pick(&[1.0, 1.5]), 1.0)
        }
        13 => game.insert(entity, (moving(dice.number(), dice.number()), AngularVelocity(dice.number()))),
        14 => toggle(game, entity, Mover::top_down(), dice.below(6) == 0),
        15 if is_other => toggle(game, entity, Joint::revolute(other, entity, Vec2::ZERO), is_on),
        16 => toggle(game, entity, Swept, is_on),
        _ => {}
    }
}

/// Returns a game with the same components, each inserted once, and its entity for each of these.
fn rebuilt(game: &Game, entities: &[Entity]) -> (Game, Vec<Entity>) {
    let mut fresh = Game::weightless();
    let twins: Vec<_> = entities.iter().map(|_| fresh.spawn(())).collect();
    for (&entity, &twin) in entities.iter().zip(&twins) {
        let Ok(entity) = game.world().get_entity(entity) else { continue };
        if let Some(child_of) = entity.get::<ChildOf>() {
            fresh.insert(twin, ChildOf(twins[entities.iter().position(|&other| other == child_of.parent()).unwrap()]));
        }
        macro_rules! copy {
            ($($name:ty),*) => { $(entity.get::<$name>().inspect(|&value| fresh.insert(twin, value.clone()));)* };
        }
        copy!(Transform, Disabled, Sensor, Swept, ColliderDisabled, RigidBody, Mover, Collider);
    }
    fresh.world_mut().run_system_cached(sync_bodies).unwrap();
    (fresh, twins)
}

fn assert_matches_a_fresh_start(game: &Game, entities: &[Entity]) {
    let (fresh, twins) = rebuilt(game, entities);
    let shown = |game: &Game, entity| game.jostle().query().nearest(Vec2::ZERO, 99).find(|near| near.0 == entity);
    for (&entity, &twin) in entities.iter().zip(&twins) {
        let distances = [shown(game, entity), shown(&fresh, twin)].map(|near| near.map_or(-1.0, |near| near.1));
        assert!(
            (distances[0] - distances[1]).abs() < 1e-2,
            "{entity} is at {distances:?}: {:?}",
            [game.jostle().body(entity), fresh.jostle().body(twin)]
        );
        let body = game.jostle().body(entity).filter(|body| body.is_enabled());
        let expected = fresh.jostle().body(twin).filter(|body| body.is_enabled());
        assert_eq!(body.is_some(), expected.is_some(), "{entity}");
        let Some((body, expected)) = body.zip(expected) else { continue };
        assert_near(body.position(), expected.position().into(), 1e-2);
        assert_near(body.pose().rotation(), expected.pose().rotation().into(), 1e-3);
        assert_eq!([body.is_fixed(), body.is_swept()], [expected.is_fixed(), expected.is_swept()], "{entity}");
        assert!((body.mass().unwrap_or(0.0) - expected.mass().unwrap_or(0.0)).abs() < 0.1, "{entity}");
    }
}

#[test]
fn any_edits_leave_the_world_as_a_fresh_start_would_and_every_start_has_one_end() {
    let rounds = std::env::var("JOSTLE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let mut starts = 0;
    for seed in 0..4 * rounds {
        let mut dice = Dice(seed);
        let mut game = Game::weightless();
        let mut entities = [Entity::PLACEHOLDER; 8];
        let mut open = BTreeSet::new();
        for round in 0..150 {
            println!("seed {seed}, round {round}");
            (0..dice.below(6)).for_each(|_| edit(&mut game, &mut dice, &mut entities));
            game.update();
            assert!(game.ends().iter().all(|pair| open.remove(pair)));
            assert!(game.starts().into_iter().inspect(|_| starts += 1).all(|pair| open.insert(pair)));
            assert_eq!(
                open,
                game.jostle().contacts().map(|contact| pair(contact.collider1, contact.collider2)).collect()
            );
            // Some movers have no collider, and some joints no body.
            assert_eq!(
                logged().into_iter().find(|line| !line.contains("bad Mover") && !line.contains("bad Joint")),
                None
            );
            if round % 5 == 0 {
                assert_matches_a_fresh_start(&game, &entities);
            }
        }
        entities.into_iter().for_each(|entity| _ = game.world_mut().try_despawn(entity));
        game.update();
        assert_eq!((game.ends().len(), game.jostle().world().len()), (open.len(), 0));
    }
    assert!(starts > 100);
}
