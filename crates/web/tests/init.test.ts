import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { init, narrow, Shape, World } from "jostle2d";

test("calls before init say what to do, and a failed init can be tried again", async () => {
  const calls = [
    () => new World(),
    () => Shape.point(),
    () => Shape.convexHull([]),
    () => Shape.bounds({ kind: "point" }),
    () => narrow.circleCircle([0, 0], 1, [0, 0], 1),
  ];
  for (const call of calls) assert.throws(call, { name: "JostleError", message: /await init\(\)/ });

  await assert.rejects(init(new URL("missing.wasm", import.meta.url)), {
    name: "JostleError",
    message: /missing\.wasm/,
  });
  await assert.rejects(init(Uint8Array.of(1, 2, 3)), { name: "JostleError", message: /did not load/ });
  await init(readFileSync(new URL("../dist/wasm/jostle_bg.wasm", import.meta.url)));
  const world = new World();
  await init();
  assert.equal(world.size, 0);
});
