// The exact tests, which need no world.

import type { PoseLike, Ray, Vec2, Vec2Like } from "./geometry.js";
import { requireInit } from "./init.js";
import { placeOf, placesOf } from "./shape-cache.js";
import type { Shape } from "./shape.js";
import * as wasm from "./wasm/jostle.js";
import { boolean, decode, number, optional, Output, pose, ray as rayWriter, record, tuple, vector } from "./wire.js";

/** How two shapes overlap. */
export interface Contact {
  /** The unit direction from `a` toward `b`. */
  normal: Vec2;
  /** How far `b` must move along the normal to only touch `a`. It is above zero. */
  depth: number;
  /** A point in both, to within rounding. */
  point: Vec2;
  /** The parts of `a` and of `b` that overlap most deeply, numbered as by `Hit.part`. */
  parts: [number, number];
}

/** The signed distance between two shapes, and where it is measured. */
export interface Separation {
  /** The width of the gap, 0 if they touch, or minus the depth if they overlap. */
  distance: number;
  /** The unit direction from `a` toward `b`. */
  normal: Vec2;
  /** The closest points on `a` and on `b`, or the deepest if they overlap. */
  points: [Vec2, Vec2];
}

/** Where a ray or a moving shape first meets a shape. */
export interface Hit {
  /** How far the ray or the shape traveled, as a length. */
  distance: number;
  /** Where they meet, on the surface of what was hit. */
  point: Vec2;
  /** The unit direction out of what was hit. */
  normal: Vec2;
  /** Whether they overlapped before moving. */
  startedInside: boolean;
  /** A compound's part as given, a polyline's segment, a tile grid's `row * columns + column`, and otherwise 0. */
  part: number;
}

const maybeContact = optional(
  record<Contact>({ normal: vector, depth: number, point: vector, parts: tuple(number, number) }),
);
const maybeSeparation = optional(
  record<Separation>({ distance: number, normal: vector, points: tuple(vector, vector) }),
);
const maybeHit = optional(
  record<Hit>({ distance: number, point: vector, normal: vector, startedInside: boolean, part: number }),
);

function twoShapes(a: Shape, poseA: PoseLike, b: Shape, poseB: PoseLike): [number, number, Float64Array] {
  const { words } = new Output().put(pose, poseA, "poseA").put(pose, poseB, "poseB");
  return [...placesOf(a, b), words];
}

/** Returns whether the shapes overlap. Shapes that only touch do not. */
export function overlaps(a: Shape, poseA: PoseLike, b: Shape, poseB: PoseLike): boolean {
  return wasm.overlaps(...twoShapes(a, poseA, b, poseB));
}

/** Returns how to push `b` out of `a`, or `undefined` if they are apart or only touch. */
export function contact(a: Shape, poseA: PoseLike, b: Shape, poseB: PoseLike): Contact | undefined {
  return decode(maybeContact, wasm.contact(...twoShapes(a, poseA, b, poseB)));
}

/** Returns the signed distance between the shapes, or `undefined` if a pose is not finite or a tile grid is empty. */
export function separation(a: Shape, poseA: PoseLike, b: Shape, poseB: PoseLike): Separation | undefined {
  return decode(maybeSeparation, wasm.separation(...twoShapes(a, poseA, b, poseB)));
}

/** Returns where the ray first meets the shape, whose boundary counts as part of it. */
export function castRay(shape: Shape, shapePose: PoseLike, ray: Ray): Hit | undefined {
  const { words } = new Output().put(pose, shapePose, "shapePose").put(rayWriter, ray, "ray");
  return decode(maybeHit, wasm.cast_ray(placeOf(shape), words));
}

/** Returns where `a`, moved by `translation` without turning, begins to overlap `b`. */
export function castShape(
  a: Shape,
  poseA: PoseLike,
  translation: Vec2Like,
  b: Shape,
  poseB: PoseLike,
): Hit | undefined {
  const { words } = new Output()
    .put(pose, poseA, "poseA")
    .put(vector, translation, "translation")
    .put(pose, poseB, "poseB");
  return decode(maybeHit, wasm.cast_shape(...placesOf(a, b), words));
}

/** Returns whether the point is inside the axis-aligned rect. A point on an edge is not. */
export function pointInRect(point: Vec2Like, rectCenter: Vec2Like, rectSize: Vec2Like): boolean {
  requireInit();
  const out = new Output().put(vector, point, "point");
  return wasm.point_in_rect(out.put(vector, rectCenter, "rectCenter").put(vector, rectSize, "rectSize").words);
}

/** Returns whether two circles overlap. Circles that only touch do not. */
export function circleCircle(centerA: Vec2Like, radiusA: number, centerB: Vec2Like, radiusB: number): boolean {
  requireInit();
  const out = new Output().put(vector, centerA, "centerA").put(number, radiusA, "radiusA");
  return wasm.circle_circle(out.put(vector, centerB, "centerB").put(number, radiusB, "radiusB").words);
}

/** Returns whether two axis-aligned rects overlap. Rects that only share an edge or a corner do not. */
export function rectRect(centerA: Vec2Like, sizeA: Vec2Like, centerB: Vec2Like, sizeB: Vec2Like): boolean {
  requireInit();
  const out = new Output().put(vector, centerA, "centerA").put(vector, sizeA, "sizeA");
  return wasm.rect_rect(out.put(vector, centerB, "centerB").put(vector, sizeB, "sizeB").words);
}

/** Returns whether an axis-aligned rect and a circle overlap. A circle that only touches it does not. */
export function rectCircle(rectCenter: Vec2Like, rectSize: Vec2Like, circleCenter: Vec2Like, radius: number): boolean {
  requireInit();
  const out = new Output().put(vector, rectCenter, "rectCenter").put(vector, rectSize, "rectSize");
  return wasm.rect_circle(out.put(vector, circleCenter, "circleCenter").put(number, radius, "radius").words);
}
