import { Shape, World } from "jostle2d";

import { DT, type Engine, type Scene } from "./scene.ts";

/** The results go into arrays that are kept, as the grid's do, or else into new ones. */
export function jostle(scene: Scene, reuses: boolean): Engine {
  const tagsOut = reuses ? new Float64Array(2 * 32 * scene.count) : undefined;
  const depthOut = reuses ? new Float32Array(32 * scene.count) : undefined;
  const world = new World();
  const ids = Float64Array.from(scene.radii, (radius, tag) => world.insert({ shape: Shape.circle(radius), tag }));
  return {
    frame() {
      world.setPositions(ids, scene.positions);
      const { contacts } = world.step(DT);
      const tags = contacts.column("tags", tagsOut);
      const depth = contacts.column("depth", depthOut);
      let indices = 0;
      let depths = 0;
      for (let at = 0; at < depth.length; at++) {
        indices += tags[2 * at]! + tags[2 * at + 1]!;
        depths += depth[at]!;
      }
      return { pairs: depth.length, indices, depths };
    },
    free: () => world.free(),
  };
}
