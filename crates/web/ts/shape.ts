import { checkLength, checkNumbers, checkOptions, checkWhole, wrongType } from "./check.js";
import type { Bounds, Cell, Numbers, Pose, PoseLike, Vec2, Vec2Like } from "./geometry.js";
import { requireInit } from "./init.js";
import { makeShape, placeOf, readShape } from "./shape-cache.js";
import * as wasm from "./wasm/jostle.js";
import * as wire from "./wire.js";

type Point = Readonly<Vec2>;

/** A shape about its own origin. It is frozen, plain data: share it, draw it or send it as JSON, and never free it. */
export type Shape =
  | { readonly kind: "point" }
  | { readonly kind: "circle"; readonly radius: number }
  | { readonly kind: "rect"; readonly size: Point }
  | { readonly kind: "capsule"; readonly a: Point; readonly b: Point; readonly radius: number }
  | { readonly kind: "segment"; readonly a: Point; readonly b: Point }
  | { readonly kind: "polygon"; readonly points: readonly Point[] }
  | { readonly kind: "polyline"; readonly points: readonly Point[] }
  | { readonly kind: "compound"; readonly parts: readonly (Pose & { readonly shape: Shape })[] }
  | {
      readonly kind: "tiles";
      readonly cellSize: Point;
      readonly size: readonly [columns: number, rows: number];
      readonly palette: readonly Shape[];
      /** The cells that hold a tile, by row and then by column. */
      readonly filled: readonly (readonly [...Cell, tile: number])[];
    };

/** The shapes of one kind, such as `ShapeOf<"circle">`. */
export type ShapeOf<Kind extends Shape["kind"]> = Extract<Shape, { kind: Kind }>;

/** A compound's part, by default at the compound's origin and not turned. */
export interface PartOptions {
  readonly shape: Shape;
  readonly position?: Vec2Like | undefined;
  readonly angle?: number | undefined;
}

/** Makes shapes, and refuses any that is not valid. */
export const Shape = Object.freeze({
  /** Returns a point at the origin. */
  point: (): ShapeOf<"point"> => makeShape("point", {}),

  /** Returns a circle centered on the origin. The radius may be 0. */
  circle: (radius: number): ShapeOf<"circle"> => makeShape("circle", { radius }),

  /** Returns a rect of this full width and height, centered on the origin. Either may be 0. */
  rect: (size: Vec2Like): ShapeOf<"rect"> => makeShape("rect", { size }),

  /** Returns everything within `radius` of the segment from `a` to `b`. */
  capsule: (a: Vec2Like, b: Vec2Like, radius: number): ShapeOf<"capsule"> => makeShape("capsule", { a, b, radius }),

  /** Returns the line from `a` to `b`, which has no thickness. */
  segment: (a: Vec2Like, b: Vec2Like): ShapeOf<"segment"> => makeShape("segment", { a, b }),

  /** Returns a filled polygon, convex or concave, from at least 3 points in order. It may not cross itself. */
  polygon: (points: readonly Vec2Like[]): ShapeOf<"polygon"> => makeShape("polygon", { points }),

  /** Returns the segments that join at least 2 points in order. It has no inside, even if it ends where it began. */
  polyline: (points: readonly Vec2Like[]): ShapeOf<"polyline"> => makeShape("polyline", { points }),

  /** Returns the smallest convex polygon around at least 3 points, which may come in any order. */
  convexHull(points: readonly Vec2Like[]): ShapeOf<"polygon"> {
    requireInit();
    return readShape(wasm.convex_hull(wire.encode(wire.list(wire.vector), points, "points"))) as ShapeOf<"polygon">;
  },

  /** Returns one shape made of at least one other, of any kind but a tile grid. */
  compound(parts: readonly PartOptions[]): ShapeOf<"compound"> {
    if (!Array.isArray(parts)) throw wrongType("parts", parts, "an array");
    const posed = parts.map((part, index) => {
      const options = checkOptions(part, `parts[${index}]`, ["shape", "position", "angle"]);
      const { shape, position = [0, 0], angle = 0 } = options;
      return { shape, position, angle };
    });
    return makeShape("compound", { parts: posed });
  },

  /**
   * Returns a tile grid. Cell `[0, 0]` runs from the origin to `cellSize`.
   *
   * Each shape of the palette has its origin at a cell's center, and must fit in a cell. `cells` gives each cell's index
   * in the palette, row by row, or -1 for none. Without it the grid is empty, for `world.setTile` to fill.
   */
  tiles(
    cellSize: Vec2Like,
    size: readonly [columns: number, rows: number],
    palette: readonly Shape[],
    cells?: Numbers,
  ): ShapeOf<"tiles"> {
    const [columns, rows] = wire.decode(wire.cell, wire.encode(wire.cell, size, "size"));
    const filled = [];
    if (cells !== undefined) {
      checkNumbers(cells, "cells");
      checkLength(cells, "cells", rows, columns, "rows");
      for (let index = 0; index < cells.length; index++) {
        if (cells[index] === -1) continue;
        const tile = checkWhole(cells[index], `cells[${index}]`, wire.MAX_TILE);
        filled.push([index % columns, Math.floor(index / columns), tile]);
      }
    }
    return makeShape("tiles", { cellSize, size, palette, filled });
  },

  /** Returns the shape with each x and y multiplied by a factor. A circle or a capsule needs factors of one size. */
  scaled(shape: Shape, factors: Vec2Like): Shape {
    const words = wire.encode(wire.vector, factors, "factors");
    return readShape(wasm.scaled_shape(placeOf(shape), words));
  },

  /** Returns the smallest box that holds the shape at a pose, or `undefined` if the pose is not finite. */
  bounds(shape: Shape, pose: PoseLike = { position: [0, 0] }): Bounds | undefined {
    const words = wire.encode(wire.pose, pose, "pose");
    return wire.decode(wire.optional(wire.bounds), wasm.shape_bounds(placeOf(shape), words));
  },
});
