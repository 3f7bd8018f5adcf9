// The four classic tests. The verdicts come from the plain functions, and the arrows from the world's contacts.

import { type Body, narrow, Shape, type Vec2, World } from "jostle2d";

import { colors } from "../colors.ts";
import { clamp } from "../math.ts";
import type { Exhibit, Hand, Readout, Scene } from "../scene.ts";
import type { View } from "../view.ts";

const LARGE_RECT = [3, 2] as const;
const SMALL_RECT = [1.75, 1.25] as const;
const LARGE_RADIUS = 1.25;
const SMALL_RADIUS = 0.75;

/** A card's shorter side, and the gap around it. */
const CARD = 6;
const GAP = 0.125;

interface Test {
  name: string;
  center: Vec2;
  large: Body;
  small: Body;
  /** Takes the centers of the large and the small shape. */
  verdict(large: Vec2, small: Vec2): boolean;
}

class Classic implements Scene, Hand {
  readonly world = new World();
  readonly hand = this;
  /** A card's width and height. */
  readonly #size: Vec2;
  readonly #tests: Test[] = [];
  #grip: { body: Body; center: Vec2; offset: Vec2 } | undefined;

  constructor(aspect: number) {
    this.#size = { x: CARD * Math.max(aspect, 1), y: CARD / Math.min(aspect, 1) };
    const rect = Shape.rect(LARGE_RECT);
    const circle = Shape.circle(SMALL_RADIUS);
    this.#add("pointInRect", rect, Shape.point(), { x: 0.75, y: 0.25 }, (a, b) => narrow.pointInRect(b, a, LARGE_RECT));
    this.#add("circleCircle", Shape.circle(LARGE_RADIUS), circle, { x: 2.25, y: 1.25 }, (a, b) =>
      narrow.circleCircle(a, LARGE_RADIUS, b, SMALL_RADIUS),
    );
    this.#add("rectRect", rect, Shape.rect(SMALL_RECT), { x: 1.5, y: 1 }, (a, b) =>
      narrow.rectRect(a, LARGE_RECT, b, SMALL_RECT),
    );
    this.#add("rectCircle", rect, circle, { x: 2.5, y: 1.75 }, (a, b) =>
      narrow.rectCircle(a, LARGE_RECT, b, SMALL_RADIUS),
    );
  }

  #add(name: string, large: Shape, small: Shape, offset: Vec2, verdict: Test["verdict"]): void {
    const index = this.#tests.length;
    const center = { x: ((index % 2) - 0.5) * this.#size.x, y: (0.5 - (index >> 1)) * this.#size.y };
    // A layer for each pair, so that it meets no other.
    const insert = (shape: Shape, { x, y }: Vec2) => {
      const position = [center.x + x - 0.75, center.y + y - 0.75] as const;
      return this.world.body(this.world.insert({ shape, position, member: 1 << index, mask: 1 << index }));
    };
    this.#tests.push({ name, center, verdict, large: insert(large, { x: 0, y: 0 }), small: insert(small, offset) });
  }

  press(point: Vec2, reach: number): void {
    const near = this.world.query().nearest(point, 2);
    const ids = near.filter(({ distance }) => distance <= reach).map(({ body }) => body);
    // A small shape lies on top.
    for (const which of ["small", "large"] as const) {
      const test = this.#tests.find((test) => ids.includes(test[which].id));
      if (!test) continue;
      const { x, y } = test[which].position;
      this.#grip = { body: test[which], center: test.center, offset: { x: x - point.x, y: y - point.y } };
      return;
    }
  }

  move(point: Vec2): void {
    if (!this.#grip) return;
    const { body, center, offset } = this.#grip;
    const { min, max } = body.bounds;
    const within = (axis: "x" | "y") => {
      const room = (this.#size[axis] - (max[axis] - min[axis])) / 2 - 2 * GAP;
      return clamp(point[axis] + offset[axis], center[axis] - room, center[axis] + room);
    };
    body.position = [within("x"), within("y")];
  }

  release(): void {
    this.#grip = undefined;
  }

  readouts(): Readout[] {
    return this.#tests.map((test) => {
      return test.verdict(test.large.position, test.small.position) ? [test.name, "true", "hot"] : [test.name, "false"];
    });
  }

  draw(view: View): void {
    view.aim({ x: 0, y: 0 }, 2 * (this.#size.x + GAP), 2 * (this.#size.y + GAP));
    for (const test of this.#tests) this.#drawCard(view, test);
  }

  #drawCard(view: View, test: Test): void {
    const { name, center, large, small } = test;
    const width = this.#size.x - 2 * GAP;
    const height = this.#size.y - 2 * GAP;
    view.paint({ fill: colors.card }, (context) => {
      context.roundRect(center.x - width / 2, center.y - height / 2, width, height, 12 / view.zoom);
    });

    const overlaps = test.verdict(large.position, small.position);
    const color = overlaps ? colors.pink : colors.teal;
    view.shape(large.shape, large, { fill: `${colors.violet}40`, stroke: colors.violet, width: 2 });
    view.shape(small.shape, small, {
      fill: small.shape.kind === "point" ? color : `${color}40`,
      stroke: color,
      width: 2,
    });

    let measure = "";
    const [contact] = this.world.frame.contactsOf(large.id);
    const gap = narrow.separation(large.shape, large, small.shape, small);
    if (contact && gap) {
      drawArrow(view, gap.points[1], contact.normal, contact.depth);
      measure = `depth ${contact.depth.toFixed(2)}`;
    } else if (gap) {
      view.line(gap.points, { stroke: colors.muted, dashed: true });
      measure = `gap ${Math.max(gap.distance, 0).toFixed(2)}`;
    }

    const size = clamp(view.zoom * 0.3, 12, 17);
    const x = width / 2 - size / view.zoom;
    const y = height / 2 - (1.5 * size) / view.zoom;
    view.text(name, { x: center.x - x, y: center.y + y }, { color: colors.ink, size });
    view.text(String(overlaps), { x: center.x + x, y: center.y + y }, { color, size, align: "right" });
    view.text(measure, { x: center.x - x, y: center.y - y }, { color: colors.muted, size: size - 2 });
  }
}

function drawArrow(view: View, from: Vec2, direction: Vec2, length: number): void {
  const at = (along: number, across: number) => ({
    x: from.x + direction.x * along - direction.y * across,
    y: from.y + direction.y * along + direction.x * across,
  });
  const barb = Math.min(7 / view.zoom, length / 2);
  const tip = at(length, 0);
  view.line([from, tip, at(length - barb, barb), tip, at(length - barb, -barb)], { stroke: colors.ink, width: 2 });
}

export const classic: Exhibit = {
  name: "Shapes",
  title: "The four classic tests",
  about:
    "Drag any shape. Each test is exact, with no margin, so shapes that only touch do not overlap. " +
    "The arrow is the shortest way out.",
  hint: "Drag a shape",
  start: (aspect) => new Classic(aspect),
};
