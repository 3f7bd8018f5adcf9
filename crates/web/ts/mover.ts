import { checkObject } from "./check.js";
import { JostleError } from "./error.js";
import type { BodyId, Layers, Vec2, Vec2Like } from "./geometry.js";
import { MoverOption } from "./wasm/jostle.js";
import * as wire from "./wire.js";

/** The settings for `world.moveAndSlide`. It holds no state, so one can serve any number of bodies. */
export interface Mover {
  /** Points against gravity. Without it the view is from above, and every surface is a wall. */
  up?: Vec2Like | undefined;
  /** The steepest slope that is a floor, in radians. The default is 50 degrees. */
  maxSlope?: number | undefined;
  /** The highest step that a body on the floor walks up. The default is 0. */
  stepHeight?: number | undefined;
  /** How far a body that walks off the floor is pulled down to find it again. By default it follows steps and slopes. */
  snap?: number | undefined;
  /** The gap that the body keeps from everything solid. The default is 1/256 of its smallest extent. */
  skin?: number | undefined;
  /** Whether one-way bodies let it pass from every side. One such move drops it off a platform. */
  dropThrough?: boolean | undefined;
  /** Whether the body rides its floor, and is pushed by solids at any speed. */
  carry?: boolean | undefined;
  /** The layers that block it, in place of the body's own mask. */
  mask?: Layers | undefined;
  /** The most force with which it shoves a dynamic body in its way. The default is 0. */
  push?: number | undefined;
}

/** What a move did. */
export interface Slide {
  /** Where the body ends. */
  position: Vec2;
  /** How far it moved, with all carrying, pushes, steps and snaps. */
  translation: Vec2;
  /** The velocity that the move was given, without what the surfaces took from it. Use it for the next move. */
  velocity: Vec2;
  /** Whether it ends standing on a floor, whether or not the move pressed it there. */
  onFloor: boolean;
  onWall: boolean;
  onCeiling: boolean;
  /** Whether solids left it no room. */
  isCrushed: boolean;
  floorBody: BodyId | undefined;
  floorNormal: Vec2 | undefined;
  /** How fast the floor moves under it, or zero. Add it to a jump. */
  floorVelocity: Vec2;
  /** What stopped, turned or pushed it, in order. */
  hits: SlideHit[];
}

/** A surface that a move met. */
export interface SlideHit {
  body: BodyId;
  tag: number;
  part: number;
  point: Vec2;
  /** The unit direction out of the surface, never that of a seam. */
  normal: Vec2;
  isFloor: boolean;
  isWall: boolean;
  isCeiling: boolean;
}

const { boolean, number, optional, vector } = wire;

const options: wire.Table<Omit<Mover, "up">> = {
  maxSlope: [MoverOption.MaxSlope, number],
  stepHeight: [MoverOption.StepHeight, number],
  snap: [MoverOption.Snap, number],
  skin: [MoverOption.Skin, number],
  dropThrough: [MoverOption.DropThrough, boolean],
  carry: [MoverOption.Carry, boolean],
  mask: [MoverOption.Mask, wire.layers],
  push: [MoverOption.Push, number],
};

const maybeVector = optional(vector);

const hit = wire.record<SlideHit>({
  body: number,
  tag: number,
  part: number,
  point: vector,
  normal: vector,
  isFloor: boolean,
  isWall: boolean,
  isCeiling: boolean,
});

/** @internal */
export const slideCodec = wire.record<Slide>({
  position: vector,
  translation: vector,
  velocity: vector,
  onFloor: boolean,
  onWall: boolean,
  onCeiling: boolean,
  isCrushed: boolean,
  floorBody: optional(number),
  floorNormal: maybeVector,
  floorVelocity: vector,
  hits: wire.list(hit),
});

/** @internal */
export function encodeMove(translation: unknown, value: unknown, velocity: unknown): Float64Array {
  const mover = checkObject(value, "mover", "an object, such as { up: [0, 1] }");
  const out = new wire.Output().put(vector, translation, "translation").put(vector, velocity, "velocity");
  const given = out.list.slice(-2);
  if (!given.every((part) => Number.isFinite(Math.fround(part)))) {
    throw new JostleError(`velocity is (${given.join(", ")}); it must be finite`);
  }
  return wire.writeOptions(out.put(maybeVector, mover.up, "up"), mover, options, ["up"]).words;
}
