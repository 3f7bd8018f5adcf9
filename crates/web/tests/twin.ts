// The same calls as `twin/src/main.rs`, line for line, must give the same bits. `packed.test.ts` runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import { type BodyId, init, type JointOptions, narrow, Shape, World } from "jostle2d";

const DT = 1 / 60;
const HIGH = 1n << 63n;

type Line = [label: string, numbers: number[]];
const lines: Line[] = [];

function numbers(value: unknown): number[] {
  if (value === undefined) return [];
  return typeof value === "object" && value ? Object.values(value).flatMap(numbers) : [Number(value)];
}

function say(label: string, ...values: unknown[]): void {
  lines.push([label, numbers(values)]);
}

function sayEach(label: string, items: Iterable<unknown>): void {
  for (const item of items) say(label, item);
}

// prettier-ignore
function play(): void {
  const limits = { iterations: 20, maxPairs: 5000, maxHits: 100 };
  const wrapping = { wrapX: { min: -20, max: 20 }, wrapY: { min: -50, max: 60 } };
  const world = new World({ gravity: [0.1, -10], ...limits, ...wrapping });
  const square = Shape.rect([1, 1]);
  const tiles = Shape.tiles([1, 1], [40, 2], [square, Shape.circle(0.25)], new Int8Array(80).fill(-1, 40));
  const ground = world.insert({ shape: tiles, position: [-20, -1], fixed: true, friction: 0.6, surfaceSpeed: 0.3 });
  const ledge = Shape.polyline([[-6, 3], [-3, 2.5], [0, 3]]);
  world.insert({ shape: ledge, fixed: true, oneWay: [0, 1], member: HIGH | 2n, mask: ~4 });

  const shapes = [
    Shape.circle(0.4),
    Shape.scaled(square, [0.7, 0.5]),
    Shape.capsule([-0.3, 0], [0.3, 0.1], 0.2),
    Shape.polygon([[-0.4, -0.4], [0.4, -0.4], [0, -0.1], [0, 0.4]]),
    Shape.convexHull([[0, 0], [-0.4, -0.3], [0.1, 0.4], [0.4, -0.2]]),
    Shape.compound([{ shape: Shape.circle(0.2), position: [0.3, 0] }, { shape: square, position: [0, 0.1], angle: 0.5 }]),
  ];
  const loose = Array.from({ length: 24 }, (_, index) => {
    const position = [(index % 8) * 1.25 - 5, (index >> 3) * 1.5 + 1] as const;
    return world.insert({
      shape: shapes[index % 6]!, position, angle: index / 4,
      mass: 1.5, rigid: true, tag: 2 ** 52 + index, friction: 0.4, restitution: 0.2,
      spin: 0.7, rollingResistance: 0.02, damping: { linear: 0.1, angular: 0.3 },
    });
  });
  const odd = world.insert({
    shape: Shape.circle(0.5), position: [19, 1], velocity: [5, 1], mass: 2, rigid: true, inertia: 0.9,
    centerOfMass: [0.1, 0], gravityScale: 0.5, group: 7,
  });
  const puck = { shape: Shape.circle(0.3), velocity: { x: -1, y: 0 }, mass: 1 };
  const pucks = world.insertMany(puck, { position: [8, 1, 8.5, 2], tag: [5, 6] });
  const hero = world.insert({ shape: shapes[2]!, position: [-7, 1], member: 4 });
  const sword = world.insert({ shape: Shape.segment([0, 0], [1, 0]), sensor: true });
  world.attach(sword, hero, { position: [0.2, 0], angle: 0.3 });
  world.setPairIgnored(sword, loose[0]!, true);

  const spot = (index: number) => world.body(loose[index]!).position;
  const two = (a: number, b: number) => ({ a: loose[a]!, b: loose[b]! });
  const motor = (speed: number, maxEffort: number) => ({ speed, maxEffort });
  const spring = (hertz: number, dampingRatio: number) => ({ hertz, dampingRatio });
  const options: JointOptions[] = [
    { kind: "revolute", ...two(8, 9), point: spot(8), limits: { min: -0.5, max: 0.25 }, motor: motor(1, 5) },
    { kind: "prismatic", ...two(10, 11), point: spot(10), axis: [1, 0.2], spring: spring(2, 0.5), contacts: true },
    { kind: "wheel", ...two(12, 13), point: spot(13), axis: [0, 1], spring: spring(3, 0.7), motor: motor(-4, 9) },
    { kind: "distance", a: ground, b: loose[23]!, pointA: [4, 6], pointB: spot(23), breakForce: 1 },
    { kind: "weld", ...two(16, 17), point: spot(16) },
    { kind: "target", body: loose[20]!, point: spot(20) },
  ];
  const joints = options.map((joint) => world.insertJoint(joint));
  const mover = {
    up: { x: 0, y: 1 }, maxSlope: 0.8, stepHeight: 0.15, snap: 0.1, skin: 0.01,
    carry: true, mask: 1, push: 40, dropThrough: true,
  };

  for (let tick = 0; tick < 90; tick++) {
    const flight = { position: [-9, 0.3], velocity: [900, -2] } as const;
    const bullet = world.insert({ shape: Shape.point(), ...flight, swept: true, sensor: true, tag: tick });
    world.joint(joints[5]!).target = [tick / 16, 5];
    world.applyForce(odd, [0.5, 0.25]);
    world.applyTorque(odd, 0.3);
    if (tick === 40) {
      world.applyImpulse(loose[1]!, [0, 6]);
      world.applyImpulse(loose[2]!, [1, 4], [-2, 0.5]);
      world.setTile(ground, [13, 1], 1);
      world.teleport(loose[3]!, [12, 2]);
      world.setPositions(pucks, [6, 3, 6.25, 4]);
      world.setVelocities(pucks, Float64Array.of(-2, 0.5, -3, 0));
      world.setAngles(pucks, Float32Array.of(0.1, 0.2));
      world.body(loose[4]!).enabled = false;
      world.shiftOrigin([0.5, 0.25]);
    }
    const frame = world.step(DT);
    world.remove(bullet);
    sayEach("contact", frame.contacts);
    sayEach("began", frame.began.between(4, 1));
    sayEach("of", frame.contactsOf(loose[9]!));
    sayEach("ended", frame.ended);
    sayEach("impulse", frame.impulses);
    sayEach("hit", [...frame.hits, ...frame.firstHits]);
    sayEach("moved", frame.moved);
    sayEach("broken", frame.broken);

    const slide = world.moveAndSlide(hero, [0.06, -0.1], mover, [3.5, -6]);
    say("slide", slide.position, slide.translation, slide.velocity);
    say("sides", slide.onFloor, slide.onWall, slide.onCeiling, slide.isCrushed);
    say("floor", slide.floorBody, slide.floorNormal, slide.floorVelocity);
    sayEach("surface", slide.hits);
    say("checksum", world.checksum() >> 32n, BigInt.asUintN(32, world.checksum()));
  }

  for (const it of world.bodies()) {
    say("body", it.id, it.position, it.angle, it.velocity, it.spin, it.inertia, it.bounds.max);
  }
  for (const it of world.joints()) {
    say("joint", it.a, it.b, it.points, it.axis, it.angle, it.travel, it.length, it.force, it.torque);
  }
  ask(world, hero, shapes);
}

function ask(world: World, hero: BodyId, shapes: Shape[]): void {
  const query = world.query({ mask: HIGH | 5n, except: hero, solid: true });
  const pose = { position: [-9, 0.5], angle: 0.2 } as const;
  const ray = { from: [-9, 0.1], to: [9, 0] } as const;
  say("ray", query.ray({ origin: [-2, 9], direction: [0.1, -1] }));
  sayEach("rayAll", query.rayAll(ray));
  sayEach("rays", query.rays({ from: [-9, 0.1, 0, 30], to: [9, 0, 1, 30] }));
  say("cast", query.cast(shapes[3]!, pose, [18, 0]));
  sayEach("castAll", query.castAll(shapes[3]!, pose, [18, 0]));
  sayEach("atPoint", query.atPoint([0, -0.5]));
  sayEach("overlapping", query.overlapping(Shape.circle(9), pose));
  sayEach("nearest", query.nearest([1, 1], 5));
  sayEach("within", query.pairsWithin(0.5));
  say("offset", world.offset([19, 0.1], [-19.5, 2]));

  const a = shapes[3]!;
  const b = shapes[5]!;
  const origin = { position: [0, 0] } as const;
  say("touch", narrow.contact(a, pose, b, { position: [-8.6, 0.6], angle: 1 }));
  say("gap", narrow.separation(a, pose, b, origin));
  say("castRay", narrow.castRay(b, origin, ray));
  say("castShape", narrow.castShape(a, pose, [12, 0], b, origin));
}

/** Throws at the first difference, and returns how many results matched. `cwd` is in the Cargo workspace. */
export async function compareWithNative(cwd: string): Promise<number> {
  await init();
  const cargo = ["run", "--quiet", "--locked", "--package", "jostle-twin"];
  const printed = execFileSync("cargo", cargo, { cwd, encoding: "utf8", maxBuffer: 1 << 26 });
  const native = [...printed.matchAll(/^(\w+) (.*)$/gm)].map((line) => [line[1], JSON.parse(line[2]!)] as Line);
  play();
  // Strict equality tells 0 from -0, so equal numbers are equal bits.
  native.forEach((line, index) => assert.deepEqual([index, lines[index]], [index, line]));
  assert.equal(lines.length, native.length);

  const labels = (lines: Line[]) => new Set(lines.map(([label]) => label));
  assert.equal(labels(native.filter(([, numbers]) => numbers.length > 0)).size, 29, "a kind of result never came up");
  return lines.length;
}
