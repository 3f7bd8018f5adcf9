// Rapier as a collision detector: sensors, so that nothing is solved, and events, so that no pair is asked for twice.

import plain from "@dimforge/rapier2d-compat";
import simd from "@dimforge/rapier2d-simd-compat";

import type { Engine, Scene } from "./scene.ts";

// The calls used here are the same in both.
export const builds = { plain, simd: simd as unknown as typeof plain };

for (const build of Object.values(builds)) await build.init();

/** Its answers are a frame late. Putting the bodies in place with `setTranslation` instead is no faster, or far slower. */
export function rapier(scene: Scene, build: keyof typeof builds): Engine {
  const { ActiveCollisionTypes, ActiveEvents, ColliderDesc, EventQueue, RigidBodyDesc, World } = builds[build];
  const world = new World({ x: 0, y: 0 });
  const events = new EventQueue(true);
  const indexOf = new Map<number, number>();
  const bodies = Array.from(scene.radii, (radius, index) => {
    const x = scene.positions[2 * index]!;
    const y = scene.positions[2 * index + 1]!;
    // Colliders with no body would form no pairs.
    const sensor = ColliderDesc.ball(radius)
      .setSensor(true)
      .setActiveCollisionTypes(ActiveCollisionTypes.ALL)
      .setActiveEvents(ActiveEvents.COLLISION_EVENTS);
    const body = world.createRigidBody(RigidBodyDesc.kinematicPositionBased().setTranslation(x, y));
    indexOf.set(world.createCollider(sensor, body).handle, index);
    return body;
  });

  const position = { x: 0, y: 0 };
  let pairs = 0;
  let indices = 0;
  const count = (a: number, b: number, began: boolean) => {
    const sign = began ? 1 : -1;
    pairs += sign;
    indices += sign * (indexOf.get(a)! + indexOf.get(b)!);
  };
  return {
    frame() {
      for (let index = 0; index < bodies.length; index++) {
        position.x = scene.positions[2 * index]!;
        position.y = scene.positions[2 * index + 1]!;
        bodies[index]!.setNextKinematicTranslation(position);
      }
      world.step(events);
      events.drainCollisionEvents(count);
      return { pairs, indices, depths: undefined };
    },
    free() {
      events.free();
      world.free();
    },
  };
}
