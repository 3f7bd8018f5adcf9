// Shows the game in `game.ts`.

import type { Shape, ShapeOf } from "jostle2d";

import { colors } from "../colors.ts";
import { clamp, TAU } from "../math.ts";
import type { Exhibit, Readout, Scene } from "../scene.ts";
import type { View } from "../view.ts";
import { BRICK, COLUMNS, Game, ROWS } from "./game.ts";

/** The least that the view shows, in tiles, unless it is so low that the pad would hide the hero. */
const WIDTH = 13;
const HEIGHT = 14;
/** In CSS pixels. Three tiles of ground then reach above the pad. */
const MIN_TILE = 26;

class Platformer extends Game implements Scene {
  readonly #grid = this.level.shape as ShapeOf<"tiles">;
  readonly #ground: Shape = { ...this.#grid, filled: this.#grid.filled.filter(([, , tile]) => tile !== BRICK) };
  #focus = { ...this.player.position };
  #facing = 1;

  get notice(): string {
    return this.hasWon ? `You made it, with ${this.allCoins - this.coins.length} of ${this.allCoins} coins` : "";
  }

  override prepare(): void {
    super.prepare();
    const { x, y } = this.player.position;
    this.#focus = { x: this.#focus.x + 0.1 * (x - this.#focus.x), y: this.#focus.y + 0.06 * (y - this.#focus.y) };
    this.#facing = Math.sign(this.velocity.x) || this.#facing;
  }

  readouts(step: Readout): Readout[] {
    const { x, y } = this.player.position;
    return [
      step,
      ["Coins", `${this.allCoins - this.coins.length} of ${this.allCoins}`],
      ["Position", `${x.toFixed(1)}, ${y.toFixed(1)}`],
      ["Standing on", this.#floorName()],
    ];
  }

  #floorName(): string {
    const floors = {
      ground: [this.level],
      "a plank": this.planks,
      "a crate": this.crates,
      "the ferry": [this.ferry],
      "the lift": [this.lift],
    };
    const floor = Object.entries(floors).find(([, bodies]) => bodies.some(({ id }) => id === this.slide?.floorBody));
    return floor?.[0] ?? "air";
  }

  draw(view: View): void {
    const width = clamp(Math.min(HEIGHT * view.aspect, view.width / MIN_TILE), WIDTH, COLUMNS);
    const height = width / view.aspect;
    const center = {
      x: clamp(this.#focus.x + 1, width / 2, COLUMNS - width / 2),
      y: Math.max(this.#focus.y, height / 2),
    };
    view.aim(center, width, height);
    drawBackdrop(view, center.x, width, center.y + height / 2);
    this.#drawLevel(view);

    for (const plank of this.planks)
      view.shape(plank.shape, plank, { fill: colors.teal, stroke: colors.teal, width: 1 });
    for (const body of [this.ferry, this.lift]) view.shape(body.shape, body, { fill: colors.sky });
    for (const crate of this.crates)
      view.shape(crate.shape, crate, { fill: "#3d3780", stroke: colors.violet, width: 3 });
    for (const { position } of this.coins) {
      const turn = 0.35 + 0.65 * Math.abs(Math.cos(2.5 * this.time + position.x / 3));
      view.paint({ fill: colors.amber }, (context) =>
        context.ellipse(position.x, position.y, 0.3 * turn, 0.3, 0, 0, TAU),
      );
    }
    this.#drawFlag(view);
    this.#drawPlayer(view);
  }

  #drawLevel(view: View): void {
    // The same ground twice, the second a little lower, leaves a bright rim on every floor.
    view.shape(this.#ground, { position: { x: 0, y: 0 }, angle: 0 }, { fill: colors.teal });
    view.shape(
      this.#ground,
      { position: { x: 0, y: -0.14 }, angle: 0 },
      { fill: colors.ground, stroke: colors.ground, width: 1 },
    );
    for (const [column, row, tile] of this.#grid.filled) {
      if (tile !== BRICK || this.world.tile(this.level.id, [column, row]) === undefined) continue;
      view.paint({ fill: colors.violet }, (context) => context.roundRect(column + 0.03, row, 0.94, 1, 0.1));
    }
  }

  #drawFlag(view: View): void {
    const { x, y } = this.flag.position;
    const at = (right: number, up: number) => ({ x: x + right, y: y + up });
    const tip = at(1.3, 1.05 + 0.1 * Math.sin(4 * this.time));
    view.line([at(0, 1.5), tip, at(0, 0.6)], { fill: this.hasWon ? colors.teal : colors.amber });
    view.line([at(0, -1.5), at(0, 1.5)], { stroke: colors.ink, width: 3 });
  }

  #drawPlayer(view: View): void {
    const { x, y } = this.player.position;
    view.shape(this.player.shape, this.player, { fill: colors.pink });
    for (const side of [-0.11, 0.11]) {
      view.dot({ x: x + 0.14 * this.#facing + side, y: y + 0.18 }, 0.065 * view.zoom, { fill: colors.stage });
    }
  }
}

/** A sky, and hills that slide by more slowly the farther off they are. */
function drawBackdrop(view: View, middle: number, width: number, top: number): void {
  const left = middle - width / 2;
  const sky = view.context.createLinearGradient(0, 2, 0, ROWS + 2);
  sky.addColorStop(0, "#3a2a6b");
  sky.addColorStop(1, colors.stage);
  view.context.fillStyle = sky;
  view.context.fillRect(left, 0, width, top);
  for (const { depth, height, fill } of [
    { depth: 0.8, height: 6.6, fill: "#211e4a" },
    { depth: 0.55, height: 4.6, fill: "#17183a" },
  ]) {
    const ridge = Array.from({ length: 65 }, (_, index) => {
      const x = left + (width * index) / 64;
      const along = x - depth * middle + 9 * height;
      return { x, y: height + Math.sin(along / 2.6) + 0.35 * Math.sin(along / 1.1) };
    });
    view.line([{ x: left, y: 0 }, ...ridge, { x: left + width, y: 0 }], { fill });
  }
}

export const platformer: Exhibit = {
  name: "Platformer",
  title: "A character on a tile grid",
  about:
    "Reach the flag. The mover climbs ramps, rides platforms and shoves crates, and never snags between tiles. " +
    "Jump up through the planks, and into the bricks to break them.",
  hint: "Reach the flag",
  start: () => new Platformer(),
};
