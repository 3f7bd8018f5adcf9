// Paints many equal discs straight into pixels. A canvas path takes far longer at 100,000, and WebGL may be missing.

import type { Vec2 } from "jostle2d";

import { channels, colors } from "../colors.ts";
import { TAU } from "../math.ts";
import type { View } from "../view.ts";

/** Keeps a large or dense display from costing more than the step. */
const MAX_PIXELS = 1_200_000;
/** Each part of a direction is rounded to this many values on either side of 0. */
const HALF = 24;
const SIDE = 2 * HALF + 1;

const WHEEL = [colors.teal, colors.sky, colors.violet, colors.pink, colors.violet, colors.sky].map(channels);
const STAGE = channels(colors.stage);
const WHITE = channels(colors.ink);

function mix(from: number[], to: number[], share: number): number[] {
  return from.map((channel, index) => channel + (to[index]! - channel) * share);
}

/** As a little-endian pixel, with no alpha. */
function pack(color: number[]): number {
  return color.reduce((pixel, channel, index) => pixel | (Math.round(channel) << (8 * index)), 0);
}

/** For each heading, the color of a free disc and then that of one in contact. */
const palette = new Int32Array(2 * SIDE * SIDE).map((_, at) => {
  const heading = Math.atan2(Math.floor((at >> 1) / SIDE) - HALF, ((at >> 1) % SIDE) - HALF);
  const place = (heading / TAU + 1) * WHEEL.length;
  const index = Math.floor(place);
  const color = mix(WHEEL[index % WHEEL.length]!, WHEEL[(index + 1) % WHEEL.length]!, place - index);
  return pack(at % 2 === 0 ? mix(color, STAGE, 0.5) : mix(color, WHITE, 0.12));
});

const OPAQUE = 0xff << 24;
const RED_AND_BLUE = 0xff00ff;
const GREEN = 0xff00;

export class Dots {
  readonly #canvas = document.createElement("canvas");
  #image = new ImageData(1, 1);

  /** Fills the box from the origin to `size`. A disc's color tells its heading, and whether it is lit. */
  draw(
    view: View,
    size: Vec2,
    radius: number,
    positions: Float32Array,
    velocities: Float32Array,
    lit: Uint8Array,
  ): void {
    const scale = Math.min(view.context.getTransform().a, Math.sqrt(MAX_PIXELS / (size.x * size.y)));
    const width = Math.max(Math.round(size.x * scale), 1);
    const height = Math.max(Math.round(size.y * scale), 1);
    if (this.#image.width !== width || this.#image.height !== height) {
      this.#image = new ImageData(width, height);
      Object.assign(this.#canvas, { width, height });
    }
    const pixels = new Int32Array(this.#image.data.buffer).fill(OPAQUE | pack(STAGE));
    for (let index = 0; index < lit.length; index++) {
      const vx = velocities[2 * index]!;
      const vy = velocities[2 * index + 1]!;
      const unit = HALF / (Math.abs(vx) + Math.abs(vy) || 1);
      const heading = ((vy * unit + HALF + 0.5) | 0) * SIDE + ((vx * unit + HALF + 0.5) | 0);
      const color = palette[2 * heading + lit[index]!]!;
      stamp(
        pixels,
        width,
        height,
        positions[2 * index]! * scale,
        positions[2 * index + 1]! * scale,
        radius * scale,
        color,
      );
    }
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
    view.context.drawImage(this.#canvas, 0, 0, size.x, size.y);
  }
}

/** Blends in one disc with a soft edge, going round the image's edges as the world does. */
function stamp(pixels: Int32Array, width: number, height: number, x: number, y: number, radius: number, color: number) {
  const outer = radius + 0.5;
  // The square of the distance falls by twice the radius over the edge's one pixel.
  const gain = 256 / Math.max(2 * radius, 1);
  const left = Math.ceil(x - outer);
  for (let row = Math.ceil(y - outer); row < y + outer; row++) {
    const start = (row < 0 ? row + height : row >= height ? row - height : row) * width;
    const rest = outer * outer - (row - y) * (row - y);
    for (let column = left; column < x + outer; column++) {
      const cover = Math.min((rest - (column - x) * (column - x)) * gain, 256) | 0;
      if (cover <= 0) continue;
      const at = start + (column < 0 ? column + width : column >= width ? column - width : column);
      const under = pixels[at]!;
      const redAndBlue = (Math.imul(color & RED_AND_BLUE, cover) + Math.imul(under & RED_AND_BLUE, 256 - cover)) >>> 8;
      const green = ((color & GREEN) * cover + (under & GREEN) * (256 - cover)) >>> 8;
      pixels[at] = OPAQUE | (redAndBlue & RED_AND_BLUE) | (green & GREEN);
    }
  }
}
