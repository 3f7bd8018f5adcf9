/** A vector as jostle returns it. */
export interface Vec2 {
  x: number;
  y: number;
}

/** A vector as jostle takes it: `{ x, y }` or `[x, y]`. */
export type Vec2Like = Readonly<Vec2> | readonly [x: number, y: number];

/** A shape's own points are turned by the angle, in radians from +x toward +y, and then moved to the position. */
export interface Pose {
  readonly position: Readonly<Vec2>;
  readonly angle: number;
}

/** A pose as jostle takes it. The angle is 0 by default. A `Body` will do. */
export interface PoseLike {
  readonly position: Vec2Like;
  readonly angle?: number | undefined;
}

/** An axis-aligned box, boundary included. */
export interface Bounds {
  readonly min: Readonly<Vec2>;
  readonly max: Readonly<Vec2>;
}

/** The values from `min` to `max`. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

/** An endless ray, whose direction may have any length but 0, or one that ends at `to`, which is part of it. */
export type Ray<V = Vec2Like> = { readonly origin: V; readonly direction: V } | { readonly from: V; readonly to: V };

/** A typed array or an array of numbers. Vectors lie in one as `x0, y0, x1, y1, ...`. */
export type Numbers = ArrayLike<number>;

/** Names a body in its world, until that is removed. It is a whole number from 1 to 2^52, so 32 bits will not hold it. */
export type BodyId = number;

/** Many bodies' ids. No other typed array holds every id. */
export type BodyIds = Float64Array | readonly BodyId[];

/** Names a joint in its world, until that is removed or breaks. It is below 0, so it never names a body. */
export type JointId = number;

/**
 * Up to 64 layers, one to a bit. A negative value has all its higher bits set, so `~PLAYER` is every other layer.
 *
 * JavaScript shifts a number in 32 bits, so from `1n << 31n` up use bigints.
 */
export type Layers = number | bigint;

/** A tile grid's cell. */
export type Cell = readonly [column: number, row: number];
