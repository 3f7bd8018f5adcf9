// Frames, snapshots, ids and memory.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { init, JostleError, narrow, Shape, World } from "jostle2d";

import { placeOf } from "../dist/shape-cache.js";
import instantiate from "../dist/wasm/jostle.js";

await init();
// It is loaded already, so this only returns its exports.
const { memory } = await instantiate({ module_or_path: "" });

const shape = Shape.circle(0.5);

function twoThatTouch() {
  const world = new World();
  const a = world.insert({ shape, tag: 7, member: 1 });
  const b = world.insert({ shape, tag: 8, member: 2, position: [0.75, 0], velocity: [1, 0] });
  return { world, a, b };
}

test("a frame is unchanged by edits, gone after the next step, and stays if kept", () => {
  const { world, a, b } = twoThatTouch();
  const first = world.step(0).keep();
  const second = world.step(0);
  world.remove(a);
  const { contacts } = second;
  const picked = contacts.between(1, 2);
  for (const list of [contacts, picked]) {
    list.column("tags").fill(0);
    assert.deepEqual(list.toArray()[0]?.tags, [7, 8]);
  }
  assert.deepEqual([...contacts.column("tags")], [7, 8]);
  assert.deepEqual([...world.step(1).ended.between(2, 1)], [{ a: b, b: a, tags: [8, 7] }]);

  for (const read of [
    () => contacts.column("tags"),
    () => picked.length,
    () => [...second.began],
    () => second.moved,
    () => second.keep(),
  ]) {
    assert.throws(read, { name: "JostleError", message: /keep\(\)/ });
  }
  world.free();
  assert.deepEqual([...first.began.column("depth"), ...first.contactsOf(b).column("normal")], [0.25, -1, -0]);
  assert.deepEqual([first.contactsOf(b).between(2, 1).length, first.contactsOf(b).between(2, 2).length], [1, 0]);
  first.free();
  assert.throws(() => first.moved, JostleError);
});

test("a column goes into the array that it is given, if that has room", () => {
  const { contacts } = twoThatTouch().world.step(0);
  for (const list of [contacts, contacts.between(1, 2)]) {
    const out = new Float64Array(3);
    assert.deepEqual(
      [[...list.column("tags", out)], [...out]],
      [
        [7, 8],
        [7, 8, 0],
      ],
    );
    assert.deepEqual([...list.column("normal", new Float32Array(1))], [1, 0]);
    assert.throws(
      () => list.column("a", new Float32Array(9) as never),
      /out is a Float32Array; it must be a Float64Array/,
    );
  }
});

test("arrays stay whole when WebAssembly's memory grows", () => {
  const { world } = twoThatTouch();
  const arrays = [world.step(0).contacts.column("depth"), world.ids(), world.lines(), world.save()];
  const copies = arrays.map((array) => array.slice());
  memory.grow(1);
  assert.deepEqual(arrays, copies);
  assert.deepEqual([...world.positions(world.ids())], [0, 0, 0.75, 0]);
});

test("a ray that misses has no body, and a body that leaves the range is listed", () => {
  const { world, a, b } = twoThatTouch();
  const rays = world.query().rays({ origin: [-3, 0, -3, 0], direction: [-1, 0, 2, 0] });
  assert.deepEqual([...rays.column("body"), ...rays.column("distance")], [0, a, Infinity, 2.5]);
  world.body(b).velocity = [1e9, 0];
  assert.deepEqual(world.step(2).outOfRange, [b]);
  assert.equal(world.stats.bodies, 2);
});

test("a clone, a restored world and a loaded one go on as the original does", () => {
  const { world, a } = twoThatTouch();
  Object.assign(world.body(a), { mass: 1, mask: (1n << 63n) | 3n });
  world.step(1 / 60);
  const restored = twoThatTouch().world;
  restored.step(5);
  restored.cloneFrom(world);
  restored.cloneFrom(restored);
  const worlds = [world, world.clone(), restored, World.load(world.save()), World.load(world.save().buffer)];
  const futures = worlds.map((world) => {
    const before = [...world.frame.contacts];
    return [before, world.insert({ shape }), [...world.step(1 / 60).began], world.body(a).mask, world.checksum()];
  });
  assert.equal(futures[0]![3], (1n << 63n) | 3n);
  for (const future of futures) assert.deepEqual(future, futures[0]);
});

test("a released world opens, and the ids that were stored beside it name the same things", () => {
  const world = World.load(readFileSync(new URL("../../trials/tests/fixtures/version-2.postcard", import.meta.url)));
  assert.deepEqual([world.body(1).tag, world.body(4).mask], [1, (1n << 64n) - 3n]);
  // The second joint is in a slot that was used before.
  assert.deepEqual(world.joint(-(2 ** 24 + 2)).limits, { min: -0.5, max: 0.25 });
});

test("a large shape is not built again for every small one that is made", () => {
  const level = Shape.polyline(Array.from({ length: 40_000 }, (_, x) => [x, x % 2] as const));
  const place = placeOf(level);
  const circle = Shape.circle(1);
  assert.deepEqual([placeOf(level), placeOf(circle)], [place, place + 1]);
});

test("a freed world says so", () => {
  const { world, a } = twoThatTouch();
  const body = world.body(a);
  const query = world.query();
  world.free();
  world.free();
  const uses = [() => world.size, () => body.angle, () => query.atPoint([0, 0]), () => new World().cloneFrom(world)];
  for (const use of uses) assert.throws(use, { name: "JostleError", message: "this world was freed" });
});

/** Returns the saved world that `make` gives, with the one byte that it takes from its argument replaced by a number. */
function forge(make: (small: 0 | 1) => World, value: bigint): Uint8Array {
  const bytes = make(0).save();
  const at = make(1)
    .save()
    .findIndex((byte, index) => byte !== bytes[index]);
  const varint = [];
  for (; value >= 128n; value >>= 7n) varint.push(Number(value & 127n) | 128);
  return Uint8Array.of(...bytes.slice(0, at), ...varint, Number(value), ...bytes.slice(at + 1));
}

test("ids still work in a slot that has been reused more often than a number can tell", () => {
  const reused = (times: number) => {
    const world = new World();
    for (let time = 0; time <= times; time++) world.remove(world.insert({ shape }));
    return world;
  };
  const world = World.load(forge(reused, 2n ** 31n - 5n));
  const other = world.insertMany({ shape }, { position: [9, 9, 0, 0] });
  world.remove(other[0]!);
  const seen = new Set([other[0]]);
  for (let time = 0; time < 4; time++) {
    const id = world.insert({ shape });
    assert.ok(Number.isSafeInteger(id) && id > 0 && !seen.has(id), String(id));
    seen.add(id);
    world.setPositions([id], [0.5, 0]);
    assert.equal(world.body(id).position.x, 0.5);
    assert.deepEqual([...world.step(0).contactsOf(id).column("a")], [id]);
    assert.deepEqual(world.query({ except: id }).atPoint([0.25, 0]), [other[1]]);
    assert.deepEqual([world.remove(id), world.contains(id)], [true, false]);
  }
});

test("a saved tag that a number would round is refused", () => {
  const tagged = (tag: number) => {
    const world = new World();
    world.insert({ shape, tag });
    return world;
  };
  assert.equal(World.load(forge(tagged, 2n ** 53n - 1n)).bodies()[0]?.tag, 2 ** 53 - 1);
  assert.throws(() => World.load(forge(tagged, 2n ** 53n + 1n)), /the tag 9007199254740993/);
});

test("a loop that frees nothing and never yields to the garbage collector leaves memory flat", () => {
  const { world, a, b } = twoThatTouch();
  const snapshot = world.clone();
  const origin = { position: [0, 0] } as const;
  const play = (ticks: number) => {
    for (let tick = 0; tick < ticks; tick++) {
      world.cloneFrom(snapshot);
      const frame = world.step(1 / 60);
      assert.equal([...frame.began.between(1, 2), ...frame.contacts, ...frame.contactsOf(a)].length, 3);
      const wedge = Shape.polygon([[0, 0], [1, tick % 7], [-1, 1]]); // prettier-ignore
      world.remove(world.insert({ shape: wedge }));
      world.query().overlapping(wedge, origin);
      world.query().pairsWithin(1);
      world.moveAndSlide(b, [-1, 0], {});
      world.setPositions([a], world.positions([a]));
      narrow.contact(world.body(a).shape, origin, wedge, origin);
      assert.throws(() => world.setAngles([a], [NaN]), JostleError);
    }
  };
  play(3000);
  const before = memory.buffer.byteLength;
  play(9000);
  // The allocator may ask for a few more pages of 64 kB. A leak of 32 bytes a tick would take more.
  assert.ok(memory.buffer.byteLength - before <= 4 * 65536, `it grew by ${memory.buffer.byteLength - before} bytes`);
});
