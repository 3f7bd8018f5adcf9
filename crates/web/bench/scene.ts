// Discs that move about a square, as in the `discs` scene of the Rust race.

export const DT = 1 / 60;

export interface Layout {
  /** The square's area for each disc. The radii run from 0.25 to 0.5, so at 2 they cover 23% of it. */
  room: number;
  /** The top speed, in lengths a second. */
  speed: number;
  /** How far a disc may turn in a frame, in radians. */
  turn: number;
}

export const layouts = {
  discs: { room: 2, speed: 6, turn: 0 },
  sparse: { room: 10, speed: 6, turn: 0 },
  crowd: { room: 0.4, speed: 6, turn: 0 },
  agents: { room: 2, speed: 6, turn: 0.1 },
  erratic: { room: 2, speed: 300, turn: Math.PI },
} satisfies Record<string, Layout>;

export class Scene {
  readonly count: number;
  readonly side: number;
  readonly radii: Float32Array;
  readonly positions: Float32Array;
  readonly #velocities: Float32Array;
  readonly #turn: number;
  #seed = 1;

  constructor(count: number, { room, speed, turn }: Layout) {
    this.count = count;
    this.side = Math.sqrt(count * room);
    this.#turn = turn;
    this.radii = Float32Array.from({ length: count }, () => this.#random(0.25, 0.5));
    this.positions = Float32Array.from({ length: 2 * count }, () => this.#random(0, this.side));
    this.#velocities = new Float32Array(2 * count);
    for (let index = 0; index < count; index++) {
      this.#velocities[2 * index] = speed * this.#random(0.2, 1);
      this.#steer(index, Math.PI);
    }
  }

  advance(): void {
    if (this.#turn > 0) for (let index = 0; index < this.count; index++) this.#steer(index, this.#turn);
    for (let at = 0; at < 2 * this.count; at++) {
      const next = this.positions[at]! + this.#velocities[at]! * DT;
      if (next >= 0 && next < this.side) this.positions[at] = next;
      else this.#velocities[at]! *= -1;
    }
  }

  #steer(index: number, most: number): void {
    const angle = this.#random(-most, most);
    const x = this.#velocities[2 * index]!;
    const y = this.#velocities[2 * index + 1]!;
    this.#velocities[2 * index] = x * Math.cos(angle) - y * Math.sin(angle);
    this.#velocities[2 * index + 1] = x * Math.sin(angle) + y * Math.cos(angle);
  }

  /** Park and Miller's generator, so that every run has the same scene. */
  #random(min: number, max: number): number {
    this.#seed = (this.#seed * 48271) % 2147483647;
    return min + ((max - min) * this.#seed) / 2147483647;
  }
}

/** What an engine found in a frame. Each reads all its results to add these up. */
export interface Answer {
  pairs: number;
  /** The sum of both discs' indices over all pairs. */
  indices: number;
  /** The sum of the depths, or `undefined` if the engine was spared them. */
  depths: number | undefined;
}

/** Takes the scene's new positions, and finds the discs that overlap. */
export interface Engine {
  frame(): Answer;
  free?(): void;
}
