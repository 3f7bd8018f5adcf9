import assert from "node:assert/strict";
import { test } from "node:test";

import { init, JostleError, narrow, Shape, World } from "jostle2d";

await init();

const shape = Shape.circle(0.5);
/** What TypeScript would have refused, and JavaScript lets through. */
const any = (value: unknown) => value as never;

function scene() {
  const world = new World({ gravity: [0, -10], wrapX: { min: -50, max: 50 } });
  const grid = world.insert({ shape: Shape.tiles([1, 1], [2, 2], [shape], [0, 0, -1, -1]), fixed: true });
  const ball = world.insert({ shape, position: [0.5, 1.25], mass: 1, rigid: true });
  const hero = world.insert({ shape, position: [5, 0] });
  const gone = world.insert({ shape });
  world.remove(gone);
  const hinge = world.insertJoint({ kind: "revolute", a: hero, b: ball, point: [1, 1] });
  world.step(1 / 60);
  return { world, grid, ball, hero, gone, hinge };
}

test("a bad value is refused by name, and changes nothing", () => {
  const { world, grid, ball, hero, gone, hinge } = scene();
  const both = [ball, hero];
  // prettier-ignore
  const cases: [() => unknown, string][] = [
    [() => Shape.circle(-1), "radius is -1.0"],
    [() => Shape.polygon([[0, 0], [1, 1], [1, 0], [0, 1]]), "polygon crosses itself"],
    [() => Shape.tiles([1, 1], [2, 1], [shape], [0]), "cells has 1 numbers; it must have 2 for each of 1 rows"],
    [() => Shape.tiles([1, 1], [2, 1], [shape], [0, -2]), "cells[1] is -2"],
    [() => Shape.tiles([1, 1], [2, 1], [shape], [0, 1]), "tile is 1"],
    [() => new World({ iterations: 1.5 }), "iterations is 1.5"],
    [() => new World({ wrapY: { min: 1, max: 0 } }), "wrapY"],
    [() => world.step(NaN), "dt is NaN"],
    [() => world.insert({ shape, position: [1e10, 0] }), "position is (10000000000.0, 0.0)"],
    [() => world.insert({ shape, fixed: true, mass: 2 }), "mass is 2.0; a fixed body cannot have one"],
    [() => world.insert({ shape, rigid: true }), "a rigid body needs one"],
    [() => (world.body(hero).rigid = true), "a rigid body needs one"],
    [() => world.insert({ shape, tag: 2 ** 53 }), "tag is 9007199254740992"],
    [() => world.insert({ shape, group: -1 }), "group is -1"],
    [() => world.insert({ shape, mask: 2 ** 60 }), "mask is 1152921504606847000"],
    [() => world.insert({ shape, member: 1n << 64n }), "member is 18446744073709551616n"],
    [() => (world.body(ball).restitution = 2), "restitution is 2.0"],
    [() => world.body(gone), `no body has the id ${gone};`],
    [() => world.body(ball + 0.5), `no body has the id ${ball + 0.5};`],
    [() => world.body(ball + 2 ** 52), "no body has the id"],
    [() => world.joint(hinge - 1), `no joint has the id ${hinge - 1};`],
    [() => world.attach(ball, hero, { position: [0, 0] }), `body ${ball} cannot be`],
    [() => (world.joint(hinge).target = [0, 0]), "a revolute joint cannot have"],
    [() => world.setTile(grid, [2, 0], 0), "cell [2, 0] is outside"],
    [() => world.setTile(grid, [0, 0], 65536), "tile is 65536"],
    [() => world.setTile(ball, [0, 0], 0), `body ${ball} has no tiles`],
    [() => world.insert({ shape, member: 1 << 31 }), "write 1n << 31n"],
    [() => world.moveAndSlide(hero, [1, 0], {}, [NaN, 0]), "velocity is (NaN, 0)"],
    [() => world.tile(ball, [0, 0]), `body ${ball} has no tiles`],
    [() => world.moveAndSlide(hero, [0, 0], { up: [0, 0] }), "up is (0.0, 0.0)"],
    [() => world.query().ray({ origin: [0, 0], direction: [0, 0] }), "ray direction is (0.0, 0.0)"],
    [() => world.query().rays({ origin: [0, 0, 0, 0], direction: [1, 0, 0, 0] }), "at index 1: ray direction"],
    [() => world.query().rays({ from: [0, 0], to: [] }), "to has 0 numbers"],
    [() => world.setPositions(both, [1, 1, 2]), "positions has 3 numbers; it must have 2 for each of 2 ids"],
    [() => world.setPositions(both, [1, 1, 2, NaN]), "at index 1: position is (2.0, NaN)"],
    [() => world.setAngles(both, [1, Infinity]), "at index 1: angle is inf"],
    [() => world.setVelocities([ball, gone], [1, 1, 2, 2]), `at index 1: no body has the id ${gone};`],
    [() => world.setAngles([ball, hero + 0.25], [1, 2]), "at index 1: no body has the id"],
    [() => world.positions([gone]), "at index 0: no body"],
    [() => world.positions(both, new Float32Array(3)), "out has 3 numbers"],
    [() => world.insertMany({ shape }, { position: [0, 0, 1, NaN] }), "at index 1: position is (1.0, NaN)"],
    [() => world.insertMany({ shape }, { position: [0, 0, 1] }), "position has 3 numbers"],
    [() => world.insertMany({ shape }, { position: [0, 0], tag: [0.5] }), "tag[0] is 0.5"],
    [() => world.insertMany({ shape: Shape.rect([200, 1]) }, { position: [0, 0] }), "at index 0:"],
    [() => World.load(new Uint8Array()), "the 0 bytes cannot be loaded"],
    [() => World.load(Uint8Array.of(...world.save(), 0)), "the last 1 are no part of the saved world"],
  ];
  const before = world.checksum();
  for (const [call, words] of cases) {
    assert.throws(call, (error) => error instanceof JostleError && error.message.includes(words), words);
    assert.equal(world.checksum(), before, words);
  }
});

test("a wrong type or an unknown option is a TypeError that names it", () => {
  const { world, ball } = scene();
  const cases: [() => unknown, string][] = [
    [() => Shape.circle(any("1")), 'radius is "1"; it must be a number'],
    [() => Shape.rect(any(2)), "size is 2; it must be { x, y } or [x, y]"],
    [() => Shape.polyline(any([[0, 0], [1]])), "points[1] is [1]"],
    [() => world.step(any(undefined)), "dt is undefined"],
    [() => world.insert(any(shape)), "as in { shape }"],
    [() => world.insert(any({})), "shape is undefined"],
    [() => world.insert({ shape: any({ kind: "blob" }) }), 'shape.kind is "blob"'],
    [() => world.insert(any({ shape, postion: [0, 0] })), 'there is no option "postion"'],
    [() => world.insert({ shape, position: any([1, 2, 3]) }), "position is [1, 2, 3]"],
    [() => world.insert({ shape, sensor: any(1) }), "sensor is 1; it must be true or false"],
    [() => world.remove(any(world.body(ball))), `id is {id: ${ball}}`],
    [() => world.insertJoint(any({ kind: "weld", a: ball, b: ball })), "point is undefined"],
    [() => world.moveAndSlide(ball, [0, 0], any([0, 1])), "mover is [0, 1]"],
    [() => world.query(any({ filter: () => true })), 'there is no option "filter"'],
    [() => world.query().overlapping(shape, any([0, 0])), "pose is [0, 0]; it must be { position, angle }"],
    [() => world.query().ray(any({ origin: [0, 0], direction: [1, 0], length: 5 })), "length: 5"],
    [() => world.setPositions([ball], any([[1, 2]])), "positions[0] is [1, 2]"],
    [() => world.setAngles([ball], any(new BigInt64Array(1))), "angles is a BigInt64Array"],
    [() => world.positions(any(Float32Array.of(ball))), "ids is a Float32Array; it must be a Float64Array"],
    [() => Shape.bounds(shape, any({ position: [0, 0], rotation: 1 })), "rotation: 1}; it must be { position, angle }"],
    [() => world.frame.contacts.column(any("distance")), 'field is "distance"'],
    [() => World.load(any("{}")), 'bytes is "{}"'],
  ];
  for (const [call, words] of cases) {
    assert.throws(call, (error) => error instanceof TypeError && error.message.includes(words), words);
  }
});

test("a refused step names the limit, and keeps the frame", () => {
  const world = new World({ maxPairs: 1 });
  const { frame } = world;
  world.insertMany({ shape }, { position: new Float32Array(6) });
  assert.throws(() => world.step(0), { name: "JostleError", message: /raise maxPairs/ });
  assert.equal(frame.contacts.length, 0);
  world.maxPairs = 3;
  assert.equal(world.step(0).contacts.length, 3);
});

test("a shape that contains itself is refused", () => {
  const parts: unknown[] = [];
  const loop = { kind: "compound", parts };
  parts.push({ shape: loop, position: [0, 0], angle: 0 });
  assert.throws(() => Shape.bounds(any(loop)), { name: "JostleError", message: /nested/ });
  assert.equal(Shape.bounds(shape)?.max.x, 0.5);
});

/** Yields a value with each of its parts in turn, and then the whole, replaced by each bad value. */
function* damage(value: unknown): Generator {
  if (typeof value === "object" && value && !(value instanceof World) && !ArrayBuffer.isView(value)) {
    for (const [key, part] of Object.entries(value)) {
      for (const bad of damage(part))
        yield Array.isArray(value) ? value.with(Number(key), bad) : { ...value, [key]: bad };
    }
  }
  yield* typeof value === "number" ? [0, -1, 1e-45, 1e9, 2 ** 32, Infinity, NaN, "1"] : [undefined, null];
}

test("no damage to a call's arguments traps, and a call that throws changes nothing", () => {
  const { world: start, grid, ball, hero, hinge } = scene();
  const world = start.clone();
  const at = [1, 1];
  const pose = { position: at, angle: 1 };
  const ray = { from: [0, 3], to: [1, 0] };
  const corners = [[0, 0], at, [0, 1]];
  const mover = { up: [0, 1], maxSlope: 1, stepHeight: 1, snap: 1, skin: 0.1, carry: true, mask: 1, push: 1 };
  const move = [hero, [-5, 1], mover, at];
  const body = {
    shape,
    angle: 1,
    velocity: at,
    spin: 1,
    mass: 1,
    rigid: true,
    inertia: 1,
    centerOfMass: at,
    oneWay: at,
  };
  const settings = {
    limits: { min: 0, max: 1 },
    motor: { speed: 1, maxEffort: 1 },
    spring: { hertz: 1, dampingRatio: 1 },
  };
  // prettier-ignore
  const calls: [object, Record<string, unknown[]>][] = [
    [world, {
      step: [0.1], insert: [body], teleport: [ball, at], applyImpulse: [ball, at, at], applyForce: [ball, at],
      applyTorque: [ball, 1], attach: [hero, grid, pose], detach: [hero], setPairIgnored: [ball, grid, true],
      tile: [grid, at], setTile: [grid, at, 0], moveAndSlide: move, testMove: move, shiftOrigin: [at], offset: [at, at],
      insertMany: [{ shape }, { position: at, velocity: at, angle: [1], tag: [1] }], positions: [[ball]],
      setPositions: [[ball], at], setVelocities: [[ball], at], setAngles: [[ball], [1]], cloneFrom: [start],
      insertJoint: [{ kind: "wheel", a: grid, b: ball, point: at, axis: at, ...settings, breakForce: 1 }],
      gravity: [at], iterations: [2], wrapY: [{ min: -9, max: 9 }],
    }],
    [world.query(), {
      atPoint: [at], overlapping: [shape, pose], ray: [ray], rayAll: [ray], rays: [ray], nearest: [at, 2],
      cast: [shape, pose, at], castAll: [shape, pose, at], pairsWithin: [1],
    }],
    [world.body(ball), Object.fromEntries(Object.entries({ ...body, position: at }).map(([name, value]) => [name, [value]]))],
    [world.joint(hinge), Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, [value]]))],
    [Shape, {
      capsule: [at, at, 1], polygon: [corners], polyline: [corners], convexHull: [corners], scaled: [shape, at],
      compound: [[{ shape, ...pose }]], tiles: [at, at, [shape], [0]], bounds: [shape, pose],
    }],
    [narrow, {
      overlaps: [shape, pose, shape, pose], contact: [shape, pose, shape, pose], separation: [shape, pose, shape, pose],
      castRay: [shape, pose, ray], castShape: [shape, pose, at, shape, pose], rectCircle: [at, at, at, 1],
    }],
  ];
  for (const [owner, table] of calls) {
    for (const [name, valid] of Object.entries(table)) {
      const member: unknown = Reflect.get(owner, name);
      const call = (values: unknown[]) => {
        world.cloneFrom(start);
        if (typeof member === "function") member.apply(owner, values);
        else Reflect.set(owner, name, values[0]);
      };
      call(valid);
      let refused = 0;
      for (const values of [...damage(valid)].filter((values) => Array.isArray(values))) {
        try {
          call(values);
        } catch (error) {
          const isOurs = error instanceof TypeError && error.message.includes("it must be");
          assert.ok(isOurs || error instanceof JostleError, `${name}(${JSON.stringify(values)}): ${String(error)}`);
          assert.equal(world.checksum(), start.checksum(), name);
          refused++;
        }
        world.step(1 / 60);
      }
      assert.notEqual(refused, 0, name);
    }
  }
});

test("a joint's id never names a body, nor a body's a joint", () => {
  const { world, grid, hinge } = scene();
  assert.deepEqual([world.remove(hinge), world.removeJoint(grid), world.containsJoint(hinge)], [false, false, true]);
  assert.throws(() => world.setAngles([hinge], [0]), /no body has the id -1;/);
});

test("damaged bytes give an error or a world that steps", () => {
  const bytes = scene().world.save();
  let refused = 0;
  for (let at = 0; at < bytes.length; at++) {
    for (const damaged of [bytes.slice(0, at), bytes.with(at, 0xff), bytes.with(at, bytes[at]! ^ 1)]) {
      try {
        const world = World.load(damaged);
        world.step(1 / 60);
        world.free();
      } catch (error) {
        assert.ok(error instanceof JostleError, `byte ${at}: ${String(error)}`);
        refused++;
      }
    }
  }
  assert.ok(refused > bytes.length, "too few were refused");
});
