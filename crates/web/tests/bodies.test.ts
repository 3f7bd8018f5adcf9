import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";

import { type BodyProperties, init, narrow, Shape, World } from "jostle2d";

await init();

const ball = Shape.circle(0.5);

test("every property reads back, whether it was inserted or assigned", () => {
  // All exact in single precision, and none a default.
  const values: Omit<BodyProperties, "fixed"> = {
    shape: Shape.rect([2, 1]),
    position: { x: 1, y: 2 },
    angle: 0.5,
    velocity: { x: 3, y: 4 },
    spin: 1.5,
    tag: Number.MAX_SAFE_INTEGER,
    member: (1n << 63n) | 1n,
    mask: (1n << 62n) | 3n,
    group: 2 ** 32 - 1,
    oneWay: { x: 0, y: 2 },
    restitution: 0.25,
    friction: 0.75,
    mass: 5,
    rigid: true,
    inertia: 6,
    centerOfMass: { x: 0.125, y: 0.25 },
    damping: { linear: 7, angular: 8 },
    gravityScale: 9,
    rollingResistance: 10,
    surfaceSpeed: 11,
    sensor: true,
    swept: true,
    enabled: false,
  };
  const world = new World();
  const inserted = world.body(world.insert(values));
  const assigned = Object.assign(world.body(world.insert({ shape: ball })), values);
  for (const body of [inserted, assigned]) {
    for (const [name, value] of Object.entries(values)) assert.deepEqual(Reflect.get(body, name), value, name);
  }
  Object.assign(assigned, { oneWay: undefined, mass: undefined, sensor: false, swept: false });
  assert.deepEqual(
    [assigned.oneWay, assigned.mass, assigned.sensor, assigned.swept],
    [undefined, undefined, false, false],
  );
  inserted.fixed = true;
  assert.deepEqual([inserted.fixed, inserted.mass, inserted.rigid], [true, undefined, false]);
});

test("options that are undefined or false leave the defaults", () => {
  const plain = new World();
  plain.insert({ shape: ball });
  const spelt = new World({ gravity: undefined, wrapX: undefined });
  spelt.insert({ shape: ball, position: undefined, mass: undefined, sensor: false, swept: false, fixed: false });
  assert.equal(spelt.checksum(), plain.checksum());
});

test("a world's settings read back", () => {
  const wrapping = { wrapX: { min: -1, max: 9 }, wrapY: { min: 2, max: 8 } };
  const settings = { gravity: { x: 1, y: 2 }, iterations: 3, maxPairs: 4, maxHits: 5, ...wrapping };
  for (const world of [new World(settings), Object.assign(new World(), settings)]) {
    for (const [name, value] of Object.entries(settings)) assert.deepEqual(Reflect.get(world, name), value, name);
    Object.assign(world, { maxHits: Infinity, wrapX: undefined });
    assert.deepEqual([world.maxHits, world.wrapX], [Infinity, undefined]);
  }
});

test("a joint's settings read back, and it goes with its body", () => {
  const world = new World();
  const a = world.insert({ shape: ball, fixed: true });
  const b = world.insert({ shape: ball, position: [2, 0], mass: 1, rigid: true });
  const joint = world.joint(world.insertJoint({ kind: "revolute", a, b, point: [1, 0] }));
  assert.deepEqual(
    [joint.kind, joint.limits, joint.motor, joint.breakForce],
    ["revolute", undefined, undefined, Infinity],
  );
  const settings = {
    limits: { min: -Infinity, max: 1 },
    motor: { speed: 2, maxEffort: 3 },
    spring: { hertz: 4, dampingRatio: 5 },
    breakForce: 6,
    contacts: true,
  };
  Object.assign(joint, settings);
  for (const [name, value] of Object.entries(settings)) assert.deepEqual(Reflect.get(joint, name), value, name);

  const drag = world.joint(world.insertJoint({ kind: "target", body: b, point: [2, 0] }));
  drag.target = [3, 4];
  assert.deepEqual([drag.kind, drag.target], ["target", { x: 3, y: 4 }]);
  assert.deepEqual([world.removeJoint(drag.id), world.removeJoint(drag.id)], [true, false]);
  assert.equal(world.containsJoint(joint.id), true);
  world.remove(b);
  assert.deepEqual([world.containsJoint(joint.id), world.joints()], [false, []]);
});

test("layers may be numbers, negative numbers or bigints", () => {
  const world = new World();
  const read = (mask: number | bigint) => world.body(world.insert({ shape: ball, mask })).mask;
  assert.equal(read(2 ** 52 + 1), 2n ** 52n + 1n);
  assert.equal(read(~4), 2n ** 64n - 5n);
  assert.equal(read(~(1n << 63n)), 2n ** 63n - 1n);
});

test("changing a copy, a misspelt property or a fact throws, and does not pass in silence", () => {
  const world = new World();
  const body = world.body(world.insert({ shape: ball }));
  assert.throws(() => Object.assign(body.position, { x: 1 }), TypeError);
  assert.throws(() => Object.assign(world.gravity, { y: 1 }), TypeError);
  assert.throws(() => Object.assign(body, { postion: [1, 1] }), TypeError);
  assert.throws(() => Object.assign(body, { parent: 1 }), /parent can only be read/);
});

test("relations and tiles read back", () => {
  const world = new World();
  const grid = world.insert({ shape: Shape.tiles([1, 1], [2, 1], [ball], [-1, 0]) });
  const child = world.body(world.insert({ shape: ball }));
  assert.deepEqual(
    [world.tile(grid, [0, 0]), world.tile(grid, [1, 0]), world.tile(grid, [2, 0])],
    [undefined, 0, undefined],
  );
  world.setTile(grid, [1, 0], undefined);
  assert.equal(world.tile(grid, [1, 0]), undefined);

  world.attach(child.id, grid, { position: [1, 2] });
  assert.deepEqual([child.parent, child.localPose], [grid, { position: { x: 1, y: 2 }, angle: 0 }]);
  world.detach(child.id);
  assert.deepEqual([child.parent, child.localPose], [undefined, undefined]);
  world.setPairIgnored(grid, child.id, true);
  assert.equal(world.isPairIgnored(child.id, grid), true);
  world.clear();
  assert.deepEqual([world.size, world.isPairIgnored(child.id, grid)], [0, false]);
});

test("bulk calls agree with single ones", () => {
  const world = new World();
  const count = 200;
  const ramp = (length: number, scale: number) => Float32Array.from({ length }, (_, index) => index * scale);
  const columns = {
    position: ramp(2 * count, 1),
    velocity: ramp(2 * count, 2),
    angle: ramp(count, 0.5),
    tag: ramp(count, 3),
  };
  const ids = world.insertMany({ shape: ball, friction: 0.5 }, columns);
  assert.deepEqual(world.ids(), ids);
  const { position, velocity, angle, tag, friction } = world.body(ids[7]!);
  assert.deepEqual([position, velocity, angle, tag, friction], [{ x: 14, y: 15 }, { x: 28, y: 30 }, 3.5, 21, 0.5]);
  assert.deepEqual([world.positions(ids), world.velocities(ids)], [columns.position, columns.velocity]);

  const out = new Float32Array(2);
  assert.equal(world.angles([ids[7]!, ids[2]!], out), out);
  assert.deepEqual([...out], [3.5, 1]);
  world.setPositions(ids.toReversed(), columns.position);
  assert.deepEqual(world.body(ids[count - 1]!).position, { x: 0, y: 1 });
  assert.equal(world.insertMany({ shape: ball }, { position: [] }).length, 0);
});

test("a test move tells what a move would do, and changes nothing", () => {
  const world = new World();
  world.insert({ shape: Shape.rect([1, 9]), position: [3, 0], fixed: true });
  const hero = world.insert({ shape: ball });
  const before = world.checksum();
  const slide = world.testMove(hero, [5, 1], {}, [5, 1]);
  assert.deepEqual(
    [slide.onWall, Math.abs(slide.velocity.x), slide.velocity.y, world.checksum()],
    [true, 0, 1, before],
  );
  assert.deepEqual(world.moveAndSlide(hero, [5, 1], {}, [5, 1]), slide);
});

test("every shape survives a body, JSON and a structured clone", () => {
  // prettier-ignore
  const corners = [[0, 0], [0.25, 0], [0, 0.25]] as const;
  const parts = [Shape.point(), ball, Shape.rect([1, 0.5]), Shape.polygon(corners), Shape.polyline(corners)];
  const compound = Shape.compound(parts.map((shape, index) => ({ shape, position: [index, 0], angle: index })));
  const lines = [Shape.capsule([0, 1], [2, 3], 4), Shape.segment([0, 1], [2, 3])];
  const world = new World();
  for (const shape of [...parts, ...lines, compound, Shape.tiles([1, 1], [2, 2], parts, [4, -1, 0, 3])]) {
    assert.equal(Object.isFrozen(shape), true);
    for (const copy of [shape, JSON.parse(JSON.stringify(shape)) as Shape, structuredClone(shape)]) {
      assert.deepEqual(world.body(world.insert({ shape: copy })).shape, shape);
    }
  }
  assert.deepEqual(Shape.bounds(ball, { position: [1, 2] }), { min: { x: 0.5, y: 1.5 }, max: { x: 1.5, y: 2.5 } });
});

test("a shape that was written out is read afresh each time", () => {
  const shape = { kind: "circle" as const, radius: 1 };
  assert.equal(Shape.bounds(shape)?.max.x, 1);
  shape.radius = 2;
  assert.equal(Shape.bounds(shape)?.max.x, 2);
});

test("shapes outlive the cache, also when it is emptied between the two of one call", () => {
  const origin = { position: [0, 0] } as const;
  for (let radius = 1; radius < 20_000; radius++) {
    const gap = narrow.separation(ball, origin, { kind: "circle", radius }, { position: [radius + 2, 0] });
    assert.equal(gap?.distance, 1.5);
  }
});

test("the classic tests tell overlap from touch", () => {
  const origin = [0, 0] as const;
  const tests = [
    (x: number) => narrow.pointInRect([x, 0], origin, [6, 1]),
    (x: number) => narrow.circleCircle(origin, 1, [x, 0], 2),
    (x: number) => narrow.rectRect(origin, [2, 1], [x, 0], [4, 1]),
    (x: number) => narrow.rectCircle(origin, [2, 1], [x, 0], 2),
    (x: number) => narrow.overlaps(Shape.rect([5, 1]), { position: origin }, ball, { position: [x, 0] }),
  ];
  for (const overlaps of tests) assert.deepEqual([overlaps(2.99), overlaps(3)], [true, false]);
});

test("options may come from a class's getters, and exceptions from a typed array", () => {
  class Crate {
    readonly shape = ball;
    get position() {
      return { x: this.shape.radius, y: 2 };
    }
  }
  const world = new World();
  const id = world.insert(new Crate());
  assert.deepEqual(world.query().atPoint([0.9, 2]), [id]);
  assert.deepEqual(world.query({ except: world.ids() }).atPoint([0.9, 2]), []);
});

test("the console and JSON show what bodies, joints and lists hold", () => {
  const world = new World();
  const [a, b] = world.insertMany({ shape: ball, friction: 0.25 }, { position: [0, 0, 0.5, 0] });
  const joint = world.joint(world.insertJoint({ kind: "weld", a: a!, b: b!, point: [0, 0], contacts: true }));
  for (const show of [(value: unknown) => inspect(value), (value: unknown) => JSON.stringify(value)]) {
    assert.match(show(world.body(a!)), /friction"?: ?0\.25/);
    assert.match(show(joint), /weld/);
    assert.match(show(world.step(0).contacts), /depth"?: ?0\.5/);
  }
});

test("a world draws itself", () => {
  const world = new World();
  world.insert({ shape: Shape.segment([0, 1], [2, 3]), position: [10, 0] });
  assert.deepEqual([...world.lines()], [10, 1, 12, 3]);
  assert.match(world.svg(), /^<svg/);
  assert.notEqual(world.svg({ yDown: true }), world.svg());
});

test("a cell beyond any side of a grid is empty, and -1 empties one", () => {
  const world = new World();
  const grid = world.insert({ shape: Shape.tiles([1, 1], [2, 2], [Shape.rect([1, 1])], [0, 0, 0, 0]) });
  const cells = [
    [-1, 0],
    [0, -1],
    [2, 0],
    [0, 2],
    [0, 0],
  ] as const;
  assert.deepEqual(
    cells.map((cell) => world.tile(grid, cell)),
    [undefined, undefined, undefined, undefined, 0],
  );
  world.setTile(grid, [0, 0], -1);
  assert.equal(world.tile(grid, [0, 0]), undefined);
  assert.throws(() => world.tile(grid, [-0.5, 0]), /-0.5/);
});
