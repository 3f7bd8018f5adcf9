// Discs in a world that wraps around. All of them are read and steered through typed arrays, a few calls a frame.

import { Shape, type Vec2, World } from "jostle2d";

import { formatCount, seeded, TAU } from "../math.ts";
import type { Control, Exhibit, Hand, Readout, Scene } from "../scene.ts";
import type { View } from "../view.ts";
import { Dots } from "./dots.ts";

const RADIUS = 0.5;
/** The area for each disc, so that they cover a fifth of the world. */
const ROOM = 4;
/** The share of the way to its wished velocity that a disc goes in a step. */
const STEERING = 0.03;
/** The size of the table that stands in for 400,000 sines a step. */
const SINES = 1024;
const sines = Float32Array.from({ length: SINES }, (_, index) => Math.sin((index / SINES) * TAU));

class Swarm implements Scene, Hand {
  readonly world: World;
  readonly hand = this;
  readonly #size: Vec2;
  /** The flow's top speed, which grows with the world so that it still shows. */
  readonly #speed: number;
  readonly #ids: Float64Array;
  readonly #positions: Float32Array;
  readonly #velocities: Float32Array;
  /** Each disc's own velocity, on top of the flow's. */
  readonly #drifts: Float32Array;
  readonly #touching: Uint8Array;
  readonly #dots = new Dots();
  #phase = 0;
  #whirl: Vec2 | undefined;

  constructor(aspect: number, count: number, bounces: boolean) {
    const random = seeded();
    const height = Math.sqrt((count * ROOM) / aspect);
    const width = height * aspect;
    this.#size = { x: width, y: height };
    this.#speed = 0.8 * count ** 0.25;
    this.world = new World({ wrapX: { min: 0, max: width }, wrapY: { min: 0, max: height } });

    this.#positions = new Float32Array(2 * count).map((_, at) => random(0, at % 2 === 0 ? width : height));
    this.#drifts = new Float32Array(2 * count).map(() => this.#speed * random(-0.16, 0.16));
    this.#velocities = new Float32Array(2 * count);
    this.#touching = new Uint8Array(count);
    this.#steer(1);
    this.#ids = this.world.insertMany(
      { shape: Shape.circle(RADIUS), mass: bounces ? 1 : undefined, restitution: 1 },
      { position: this.#positions, velocity: this.#velocities, tag: new Uint32Array(count).map((_, index) => index) },
    );
  }

  prepare(): void {
    this.#steer(STEERING);
    this.world.setVelocities(this.#ids, this.#velocities);
  }

  react(): void {
    this.world.positions(this.#ids, this.#positions);
    this.world.velocities(this.#ids, this.#velocities);
    // Each disc's tag is its index.
    this.#touching.fill(0);
    for (const index of this.world.frame.contacts.column("tags")) this.#touching[index] = 1;
  }

  /** Turns each velocity toward a slowly sliding lattice of vortices, which bunches the discs nowhere. */
  #steer(share: number): void {
    const { x: width, y: height } = this.#size;
    const wavesX = Math.max(1, Math.round(width / height));
    const wavesY = Math.max(1, Math.round(height / width));
    const scaleX = (SINES * wavesX) / width;
    const scaleY = (SINES * wavesY) / height;
    const speedX = this.#speed * Math.sqrt(scaleY / scaleX);
    const speedY = this.#speed * Math.sqrt(scaleX / scaleY);
    const reach = Math.min(width, height) / 5;
    const phase = (this.#phase += 0.25) % SINES;
    const positions = this.#positions;
    const velocities = this.#velocities;
    for (let at = 0; at < positions.length; at += 2) {
      const x = positions[at]!;
      const y = positions[at + 1]!;
      const u = (x * scaleX + phase) | 0;
      const v = (y * scaleY + phase) | 0;
      let wishX = this.#drifts[at]! + speedX * sines[u % SINES]! * sines[(v + SINES / 4) % SINES]!;
      let wishY = this.#drifts[at + 1]! - speedY * sines[(u + SINES / 4) % SINES]! * sines[v % SINES]!;
      if (this.#whirl) {
        const dx = (x - this.#whirl.x) / reach;
        const dy = (y - this.#whirl.y) / reach;
        const strength = 14 * this.#speed * Math.max(0, 1 - dx * dx - dy * dy);
        wishX += strength * (dx - dy);
        wishY += strength * (dy + dx);
      }
      velocities[at]! += share * (wishX - velocities[at]!);
      velocities[at + 1]! += share * (wishY - velocities[at + 1]!);
    }
  }

  press(point: Vec2): void {
    this.#whirl = point;
  }

  move(point: Vec2): void {
    this.#whirl = point;
  }

  release(): void {
    this.#whirl = undefined;
  }

  readouts(step: Readout): Readout[] {
    const { contacts, began } = this.world.frame;
    return [
      step,
      ["Bodies", formatCount(this.world.size)],
      ["Contacts", formatCount(contacts.length)],
      ["Just began", formatCount(began.length)],
    ];
  }

  draw(view: View): void {
    const { x: width, y: height } = this.#size;
    view.aim({ x: width / 2, y: height / 2 }, width, height);
    this.#dots.draw(view, this.#size, RADIUS, this.#positions, this.#velocities, this.#touching);
  }
}

const stops = [100, 200, 500, 1000, 2000, 3000, 5000, 7000, 10_000, 15_000, 20_000, 30_000, 50_000, 70_000, 100_000];
const count = { kind: "slider", label: "Bodies", stops, value: 10_000 } satisfies Control;
const bounce: Control & { kind: "switch" } = { kind: "switch", label: "Bounce", value: false };

export const swarm: Exhibit = {
  name: "Swarm",
  title: "Up to 100,000 bodies",
  about:
    "Each step moves every disc and finds every contact, with its normal and depth. " +
    "The bright ones are touching another. Press and drag to stir them.",
  controls: [count, bounce],
  hint: "Press and drag to stir",
  start: (aspect) => new Swarm(aspect, count.value, bounce.value),
};
