// Rigid bodies and joints, in metres: a heap on a bridge that can break, a ball on a chain, a mill and a pyramid.

import { type BodyId, type BodyOptions, type JointId, Shape, type Vec2, World } from "jostle2d";

import { colors } from "../colors.ts";
import { clamp, formatCount, seeded, TAU } from "../math.ts";
import type { Exhibit, Hand, Readout, Scene } from "../scene.ts";
import type { View } from "../view.ts";

const HEIGHT = 15;
const BRIDGE_HEIGHT = 10.5;
const BRIDGE_SAG = 1.6;
/** For each metre of its span. The heap's fall takes about a fifth of this. */
const BRIDGE_STRENGTH = 2500;
const LOOSE_COLORS = [colors.teal, colors.sky, colors.violet, colors.pink];

class Pile implements Scene, Hand {
  readonly world = new World({ gravity: [0, -10] });
  readonly hand = this;
  /** From the middle to a wall. */
  readonly #half: number;
  readonly #room: BodyId;
  /** What is drawn, with an entry in each for every body. */
  readonly #ids: BodyId[] = [];
  readonly #looks: { shape: Shape; color: string }[] = [];
  #drag: JointId | undefined;
  #broken = 0;

  constructor(aspect: number) {
    const half = (this.#half = clamp(HEIGHT * aspect, 10, 30) / 2);
    const slab = (x: number, y: number) => ({ shape: Shape.rect([60, 60]), position: { x, y } });
    const walls = [slab(0, -30), slab(-half - 30, 10), slab(half + 30, 10), slab(0, HEIGHT + 40)];
    this.#room = this.#add(colors.ground, { shape: Shape.compound(walls), fixed: true });

    const middle = this.#bridge();
    this.#ballAndChain(middle, { x: 0, y: BRIDGE_HEIGHT - BRIDGE_SAG });
    this.#heap();
    this.#mill({ x: -0.58 * half, y: 2.1 });
    this.#pyramid(0.56 * half, Math.min(Math.floor(0.72 * half) + 1, 8));
  }

  #add(color: string, body: BodyOptions): BodyId {
    const id = this.world.insert({ friction: 0.6, rigid: body.mass !== undefined, ...body });
    this.#ids.push(id);
    this.#looks.push({ shape: body.shape, color });
    return id;
  }

  /** Returns the plank in the middle. */
  #bridge(): BodyId {
    const count = 2 * Math.round(this.#half / 0.9) + 1;
    // Laid along a parabola, so that it has slack.
    const hinge = (index: number) => {
      const across = (2 * index) / count - 1;
      return { x: this.#half * across, y: BRIDGE_HEIGHT + BRIDGE_SAG * (across * across - 1) };
    };
    const planks = Array.from({ length: count }, (_, index) => {
      const shape = Shape.capsule(hinge(index), hinge(index + 1), 0.14);
      return this.#add(colors.muted, { shape, mass: 6, group: 1, damping: { linear: 0.5, angular: 0.5 } });
    });
    [...planks, this.#room].forEach((b, index) => {
      const a = planks[index - 1] ?? this.#room;
      const breakForce = BRIDGE_STRENGTH * 2 * this.#half;
      this.world.insertJoint({ kind: "revolute", a, b, point: hinge(index), breakForce });
    });
    return planks[count >> 1]!;
  }

  #ballAndChain(plank: BodyId, top: Vec2): void {
    const link = Shape.capsule([0, 0], [0, -0.55], 0.09);
    let a = plank;
    for (let index = 0; index <= 7; index++) {
      const point = { x: top.x, y: top.y - 0.55 * index };
      const b =
        index < 7
          ? this.#add(colors.muted, { shape: link, position: point, mass: 2, group: 1 })
          : this.#add(colors.amber, { shape: Shape.circle(0.8), position: [point.x, point.y - 0.8], mass: 30 });
      this.world.insertJoint({ kind: "revolute", a, b, point });
      a = b;
    }
  }

  #heap(): void {
    const random = seeded();
    const corners = (count: number, radius: (index: number) => number) =>
      Array.from({ length: count }, (_, index) => ({
        x: radius(index) * Math.cos((TAU * index) / count),
        y: radius(index) * Math.sin((TAU * index) / count),
      }));
    const shapes = [
      Shape.circle(0.34),
      Shape.rect([0.6, 0.6]),
      Shape.capsule([-0.22, 0], [0.22, 0], 0.22),
      Shape.polygon(corners(3, () => 0.44)),
      Shape.polygon(corners(6, () => 0.39)),
      Shape.polygon(corners(10, (index) => (index % 2 === 0 ? 0.45 : 0.24))),
    ];
    const pick = <T>(items: T[]) => items[Math.floor(random(0, items.length))]!;
    for (let row = 0; row < 6; row++) {
      const reach = 0.75 * this.#half - 0.5 * row;
      for (let x = -reach; x <= reach; x += 0.92) {
        const body = { shape: pick(shapes), mass: 1, angle: random(0, TAU), rollingResistance: 0.05 };
        this.#add(pick(LOOSE_COLORS), { ...body, position: [x, BRIDGE_HEIGHT + 0.4 + 0.92 * row] });
      }
    }
  }

  #mill(position: Vec2): void {
    const blade = Shape.capsule([-1.6, 0], [1.6, 0], 0.16);
    const shape = Shape.compound([{ shape: blade }, { shape: blade, angle: TAU / 4 }]);
    const b = this.#add(colors.sky, { shape, position, mass: 20 });
    const motor = { speed: -1.2, maxEffort: 600 };
    this.world.insertJoint({ kind: "revolute", a: this.#room, b, point: position, motor });
  }

  #pyramid(x: number, rows: number): void {
    const shape = Shape.rect([0.75, 0.75]);
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < rows - row; column++) {
        const position = [x + 0.8 * (column - (rows - row - 1) / 2), 0.75 * (row + 0.5)] as const;
        this.#add(LOOSE_COLORS[row % LOOSE_COLORS.length]!, { shape, position, mass: 1 });
      }
    }
  }

  press(point: Vec2, reach: number): void {
    const [near] = this.world.query({ except: this.#room }).nearest(point, 1);
    if (!near || near.distance > reach) return;
    const spring = { hertz: 3, dampingRatio: 1 };
    this.#drag = this.world.insertJoint({ kind: "target", body: near.body, point, spring });
  }

  move({ x, y }: Vec2): void {
    if (this.#drag) this.world.joint(this.#drag).target = [clamp(x, -this.#half, this.#half), clamp(y, 0, HEIGHT + 5)];
  }

  release(): void {
    if (this.#drag) this.world.removeJoint(this.#drag);
    this.#drag = undefined;
  }

  react(): void {
    this.#broken += this.world.frame.broken.length;
  }

  readouts(step: Readout): Readout[] {
    const { x, y } = this.#drag ? this.world.joint(this.#drag).force : { x: 0, y: 0 };
    return [
      step,
      ["Bodies", formatCount(this.world.size)],
      ["Your pull", `${formatCount(Math.round(Math.hypot(x, y)))} N`],
      this.#broken > 0 ? ["Broken", String(this.#broken), "hot"] : ["Broken", "0"],
    ];
  }

  draw(view: View): void {
    view.aim({ x: 0, y: HEIGHT / 2 - 0.2 }, 2 * this.#half + 0.6, HEIGHT + 0.6);
    const positions = this.world.positions(this.#ids);
    const angles = this.world.angles(this.#ids);
    this.#looks.forEach(({ shape, color }, index) => {
      const pose = { position: { x: positions[2 * index]!, y: positions[2 * index + 1]! }, angle: angles[index]! };
      view.shape(shape, pose, shape.kind === "compound" ? { fill: color } : { fill: color, stroke: colors.stage });
    });
    for (const { id, points } of this.world.joints()) {
      if (id === this.#drag) view.line(points, { stroke: colors.ink, width: 2, dashed: true });
      view.dot(points[1], 0.06 * view.zoom, { fill: id === this.#drag ? colors.ink : colors.stage });
    }
  }
}

export const pile: Exhibit = {
  name: "Pile",
  title: "Rigid bodies and joints",
  about:
    "Drag anything. Swing the ball into the pyramid, stall the motor, or pull the ball down until the bridge breaks.",
  hint: "Drag anything",
  start: (aspect) => new Pile(aspect),
};
