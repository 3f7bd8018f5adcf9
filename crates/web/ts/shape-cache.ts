// Shapes on the wire, and the cache in WebAssembly that keeps the built ones, so that a polygon is cut only once.
//
// The cache is emptied whenever it is full. A shape is plain data, so it can always be built again.

import { checkObject, pickKind } from "./check.js";
import { JostleError } from "./error.js";
import { requireInit } from "./init.js";
import type { Shape } from "./shape.js";
import * as wasm from "./wasm/jostle.js";
import { ShapeKind } from "./wasm/jostle.js";
import * as wire from "./wire.js";

/** In numbers on the wire. It keeps the cache to a few MB, apart from the largest shapes. */
const CAPACITY = 1 << 16;
/** What even a point takes up. */
const OVERHEAD = 8;
/** Past the limit that jostle checks, and far short of the stack's. */
const MAX_DEPTH = 16;

let depth = 0;

export const shapeCodec: wire.Codec<Shape> = {
  write(out, value, name) {
    const shape = checkObject(value, name, "a shape, such as Shape.circle(1)");
    const [key, fields] = pickKind(kinds, shape.kind, `${name}.kind`);
    if (depth > MAX_DEPTH) throw new JostleError("shapes are nested too deeply, or one contains itself");
    out.list.push(key);
    depth++;
    try {
      fields.write(out, shape, name);
    } finally {
      depth--;
    }
  },
  read(input) {
    const entry = kindsByKey.get(input.next());
    if (!entry) throw new JostleError("the shape is of a kind that this package does not know");
    return { kind: entry.kind, ...entry.fields.read(input) } as Shape;
  },
};

const { number, vector, record, list } = wire;
const part = record({ shape: shapeCodec, position: vector, angle: number });
const filled = list(wire.tuple(wire.u32, wire.u32, wire.whole(wire.MAX_TILE)));

const kinds: Record<Shape["kind"], readonly [ShapeKind, wire.Codec<object>]> = {
  point: [ShapeKind.Point, record({})],
  circle: [ShapeKind.Circle, record({ radius: number })],
  rect: [ShapeKind.Rect, record({ size: vector })],
  capsule: [ShapeKind.Capsule, record({ a: vector, b: vector, radius: number })],
  segment: [ShapeKind.Segment, record({ a: vector, b: vector })],
  polygon: [ShapeKind.Polygon, record({ points: list(vector) })],
  polyline: [ShapeKind.Polyline, record({ points: list(vector) })],
  compound: [ShapeKind.Compound, record({ parts: list(part) })],
  tiles: [ShapeKind.Tiles, record({ cellSize: vector, size: wire.cell, palette: list(shapeCodec), filled })],
};
const kindsByKey = new Map<number, { kind: string; fields: wire.Codec<object> }>(
  Object.entries(kinds).map(([kind, [key, fields]]) => [key, { kind, fields }]),
);

interface Entry {
  /** How often the cache had been emptied when the shape went in. */
  generation: number;
  place: number;
}

/** Only the shapes that were frozen here. Any other may have changed since it was last seen. */
const entries = new WeakMap<object, Entry>();
let generation = 0;
let used = 0;
/** The largest shape in the cache. There is room for a few such, so that one is not built over and over. */
let largest = 0;

function cachedPlace(shape: unknown): number | undefined {
  const entry = entries.get(shape as object);
  return entry?.generation === generation ? entry.place : undefined;
}

function makeRoom(): void {
  requireInit();
  if (used < CAPACITY + 2 * largest) return;
  wasm.clear_shape_cache();
  generation++;
  used = largest = 0;
}

function add(shape: unknown, name: string): number {
  const words = wire.encode(shapeCodec, shape, name);
  const place = wasm.cache_shape(words);
  used += words.length + OVERHEAD;
  largest = Math.max(largest, words.length);
  if (entries.has(shape as object)) entries.set(shape as object, { generation, place });
  return place;
}

/** Returns a shape's place in the cache, which holds until the next call here. */
export function placeOf(shape: unknown, name = "shape"): number {
  const place = cachedPlace(shape);
  if (place !== undefined) return place;
  makeRoom();
  return add(shape, name);
}

/** Is `placeOf` for two shapes that are needed at once. */
export function placesOf(a: unknown, b: unknown): [number, number] {
  if (cachedPlace(a) === undefined || cachedPlace(b) === undefined) makeRoom();
  return [cachedPlace(a) ?? add(a, "a"), cachedPlace(b) ?? add(b, "b")];
}

/** Returns the frozen shape that WebAssembly has written. */
export function readShape(words: Float64Array, entry: Entry = { generation: -1, place: 0 }): Shape {
  const shape = wire.deepFreeze(wire.decode(shapeCodec, words));
  entries.set(shape, entry);
  return shape;
}

/** Checks a description of a shape, and returns a frozen copy with the values that jostle stores. */
export function makeShape<Kind extends Shape["kind"]>(kind: Kind, fields: object): Extract<Shape, { kind: Kind }> {
  const place = placeOf({ kind, ...fields }, kind);
  return readShape(wasm.cached_shape(place), { generation, place }) as Extract<Shape, { kind: Kind }>;
}
