// The platformer's rules, in tiles and seconds. It knows nothing of the screen.

import { type Body, Shape, type Slide, type Vec2, World } from "jostle2d";

import { type Action, DT } from "../scene.ts";

/** From the top row down: ground, bricks and two ramps, then planks, coins, crates, the player and the flag. */
const MAP = [
  "                     o o                                    ",
  "                    =====                           o o  F  ",
  "                                                   #########",
  "                                                   #########",
  "     o           o    ====                         #########",
  "    BBB                                     o      #########",
  "                                                   #########",
  "              <###########>                        #########",
  "  P   o o C  <#############>    o  o  o   C C      #########",
  "##############################          #######    #########",
  "##############################          #######    #########",
  "##############################          #######    #########",
];
const LEGEND = "#B<>";

export const COLUMNS = 60;
export const ROWS = MAP.length;
export const BRICK = LEGEND.indexOf("B");

const SOLID = 1;
const PLAYER = 2;
const PICKUP = 4;

// Chosen by feel. A jump clears a little over 3 tiles.
const RUN_SPEED = 8;
const GRIP = 70;
const JUMP_SPEED = 17;
const GRAVITY = 40;
/** A jump still counts this many steps after leaving a floor, or before reaching one. */
const GRACE = 6;

export class Game {
  readonly world = new World({ gravity: [0, -GRAVITY] });
  readonly level: Body;
  readonly player: Body;
  readonly flag: Body;
  readonly ferry: Body;
  readonly lift: Body;
  readonly planks: Body[];
  readonly crates: Body[];
  readonly coins: Body[];
  readonly allCoins: number;
  /** The player's. On the body, it would have each step move it too. */
  velocity: Vec2 = { x: 0, y: 0 };
  slide: Slide | undefined;
  time = 0;
  hasWon = false;
  #checkpoint: Readonly<Vec2>;
  #stepsInAir = 0;
  #stepsSinceJumpKey = Infinity;
  #heldJump = false;

  constructor() {
    const { world } = this;
    const letters = MAP.toReversed().join("");
    const ramp = (side: number) => Shape.polygon([[-0.5, -0.5], [0.5, -0.5], [side / 2, 0.5]]); // prettier-ignore
    const palette = [Shape.rect([1, 1]), Shape.rect([1, 1]), ramp(1), ramp(-1)];
    const cells = Array.from(letters, (letter) => LEGEND.indexOf(letter));
    const grid = Shape.tiles([1, 1], [COLUMNS, ROWS], palette, cells);
    this.level = world.body(world.insert({ shape: grid, fixed: true, friction: 0.5 }));
    for (const x of [0, COLUMNS]) world.insert({ shape: Shape.segment([x, -10], [x, 30]), fixed: true });

    const place = (letter: string, options: Parameters<World["insert"]>[0], rise = 0.5) =>
      Array.from(letters.matchAll(new RegExp(letter, "g")), ({ index }) => {
        const position = [(index % COLUMNS) + 0.5, Math.floor(index / COLUMNS) + rise] as const;
        return world.body(world.insert({ ...options, position }));
      });
    const pickup = { fixed: true, sensor: true, member: PICKUP, mask: PLAYER };
    this.planks = place("=", { shape: Shape.rect([1, 0.25]), fixed: true, oneWay: [0, 1] }, 0.875);
    this.crates = place("C", { shape: Shape.rect([0.95, 0.95]), mass: 1, rigid: true, friction: 0.5 });
    this.coins = place("o", { ...pickup, shape: Shape.circle(0.3) });
    this.allCoins = this.coins.length;
    this.flag = place("F", { ...pickup, shape: Shape.rect([0.3, 3]) }, 1.5)[0]!;
    const capsule = Shape.capsule([0, -0.15], [0, 0.15], 0.4);
    this.player = place("P", { shape: capsule, member: PLAYER, mask: SOLID | PICKUP }, 0.6)[0]!;
    this.#checkpoint = this.player.position;

    const platform = (width: number, x: number) =>
      world.body(world.insert({ shape: Shape.rect([width, 0.4]), position: [x, 2.8], friction: 0.5 }));
    this.ferry = platform(3, 31.6);
    this.lift = platform(3.8, 49);
  }

  /** Runs before each step. A velocity carries the crates as well as the player. */
  prepare(): void {
    this.time += DT;
    const wave = (1 - Math.cos(this.time)) / 2;
    this.ferry.velocity = [(31.6 + 6.8 * wave - this.ferry.position.x) / DT, 0];
    this.lift.velocity = [0, (2.8 + 7 * wave - this.lift.position.y) / DT];
  }

  /** Runs after each step. */
  react(held: ReadonlySet<Action>): void {
    for (const { b } of this.world.frame.began.between(PLAYER, PICKUP)) {
      if (b === this.flag.id) this.hasWon = true;
      else this.#take(b);
    }
    this.#accelerate(held);
    this.#move(held.has("down"));
  }

  #take(coin: number): void {
    this.world.remove(coin);
    const index = this.coins.findIndex(({ id }) => id === coin);
    this.coins.splice(index, 1);
  }

  #accelerate(held: ReadonlySet<Action>): void {
    const { velocity } = this;
    const wish = RUN_SPEED * (Number(held.has("right")) - Number(held.has("left")));
    velocity.x += Math.sign(wish - velocity.x) * Math.min(Math.abs(wish - velocity.x), GRIP * DT);

    const holdsJump = held.has("up") || held.has("use");
    this.#stepsSinceJumpKey = holdsJump && !this.#heldJump ? 0 : this.#stepsSinceJumpKey + 1;
    this.#heldJump = holdsJump;
    velocity.y -= GRAVITY * DT;
    if (this.#stepsSinceJumpKey < GRACE && this.#stepsInAir < GRACE) {
      velocity.y = JUMP_SPEED + Math.max(this.slide?.floorVelocity.y ?? 0, 0);
      this.#stepsSinceJumpKey = this.#stepsInAir = GRACE;
    }
  }

  #move(dropThrough: boolean): void {
    const { world, player, level, velocity } = this;
    const mover = { up: { x: 0, y: 1 }, stepHeight: 0.3, carry: true, push: 60, dropThrough };
    const slide = world.moveAndSlide(player.id, [velocity.x * DT, velocity.y * DT], mover, velocity);
    this.slide = slide;
    this.velocity = slide.velocity;
    this.#stepsInAir = slide.onFloor ? 0 : this.#stepsInAir + 1;

    for (const { body, part, isCeiling } of slide.hits) {
      const cell = [part % COLUMNS, Math.floor(part / COLUMNS)] as const;
      if (isCeiling && body === level.id && world.tile(body, cell) === BRICK) world.setTile(body, cell, undefined);
    }

    // Only well back from an edge, so that a new try does not start with the same fall.
    const hasGround = (side: number) => {
      const { x, y } = slide.position;
      return world
        .query({ except: player.id })
        .atPoint([x + side, y - 1])
        .includes(level.id);
    };
    if (slide.floorBody === level.id && hasGround(-1.5) && hasGround(1.5)) this.#checkpoint = player.position;
    if (slide.position.y < -3 || slide.isCrushed) {
      world.teleport(player.id, this.#checkpoint);
      this.velocity = { x: 0, y: 0 };
    }
    for (const crate of this.crates) if (crate.position.y < -5) crate.enabled = false;
  }
}
