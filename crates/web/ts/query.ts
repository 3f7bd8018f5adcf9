import { checkIds, checkLength, checkNumbers, checkOptions, countVectors } from "./check.js";
import { ColumnList, type Fields, take } from "./columns.js";
import type { Pair } from "./frame.js";
import type { BodyId, BodyIds, Layers, Numbers, PoseLike, Ray, Vec2, Vec2Like } from "./geometry.js";
import type { Link } from "./link.js";
import type { List } from "./list.js";
import type { Hit } from "./narrow.js";
import { placeOf } from "./shape-cache.js";
import type { Shape } from "./shape.js";
import * as wire from "./wire.js";

/** Which bodies a query asks about. By default that is all, whatever their layers, sensors included. */
export interface QueryOptions {
  /** Keeps the bodies whose `member` shares a bit with this. */
  mask?: Layers | undefined;
  /** Leaves bodies out. A stale id leaves nothing out. */
  except?: BodyId | BodyIds | undefined;
  /** Leaves out sensors, and has rays and casts pass a one-way body unless they come at the side that blocks. */
  solid?: boolean | undefined;
}

/** Where a ray or a cast shape meets a body. */
export interface CastHit extends Hit {
  body: BodyId;
  tag: number;
}

/** A body, and how far a point is from its surface, or 0 from inside it. */
export interface Nearby {
  body: BodyId;
  tag: number;
  distance: number;
}

/** Two bodies that are near each other. */
export interface Neighbors extends Pair {
  /** The width of the gap between them, or minus the depth if they overlap. */
  distance: number;
  /** From the position of `a` to that of `b`, the short way round in a world that wraps. */
  offset: Vec2;
}

const { boolean, number, vector } = wire;

const hit = wire.record<CastHit>({
  body: number,
  tag: number,
  distance: number,
  point: vector,
  normal: vector,
  startedInside: boolean,
  part: number,
});
const maybeHit = wire.optional(hit);
const hits = wire.list(hit);
const nearby = wire.list(wire.record<Nearby>({ body: number, tag: number, distance: number }));
const maybeLayers = wire.optional(wire.layers);

const CAST_HIT: Fields<CastHit> = ["body", "tag", "distance", "point", "normal", "startedInside", "part"];
const NEIGHBORS: Fields<Neighbors> = ["a", "b", "tags", "distance", "offset"];

/** A choice of bodies to ask questions of. Each answer sees every edit so far, so a query can be kept. */
export class Query {
  readonly #link: Link;
  readonly #choice: number[];

  /** @internal */
  constructor(link: Link, value: unknown) {
    const { mask, except = [], solid = false } = checkOptions(value, "options", ["mask", "except", "solid"]);
    const out = new wire.Output().put(maybeLayers, mask, "mask").put(boolean, solid, "solid");
    this.#choice = out.put(
      wire.ids,
      typeof except === "number" ? [except] : Array.from(checkIds(except, "except")),
      "except",
    ).list;
    this.#link = link;
  }

  /** Returns the bodies that cover a point. A boundary counts. */
  atPoint(point: Vec2Like): BodyId[] {
    const { words } = this.#ask().put(vector, point, "point");
    return wire.decode(wire.ids, this.#link.core.at_point(words));
  }

  /** Returns the bodies that overlap a shape. Those that only touch it do not. */
  overlapping(shape: Shape, pose: PoseLike): BodyId[] {
    const { words } = this.#ask().put(wire.pose, pose, "pose");
    return wire.decode(wire.ids, this.#link.core.overlapping(placeOf(shape), words));
  }

  /** Returns the first body that a ray meets. */
  ray(ray: Ray): CastHit | undefined {
    const { words } = this.#ask().put(wire.ray, ray, "ray");
    return wire.decode(maybeHit, this.#link.core.ray(words));
  }

  /** Returns where a ray first meets each body, nearest first. */
  rayAll(ray: Ray): CastHit[] {
    const { words } = this.#ask().put(wire.ray, ray, "ray");
    return wire.decode(hits, this.#link.core.ray_all(words));
  }

  /** Returns what `ray` would for each of many rays. In the columns, a miss has the body 0 and an infinite distance. */
  rays(rays: Ray<Numbers>): List<CastHit | undefined> {
    const [haveEnds, first, second] = wire.splitRay(rays, "rays");
    const origins = checkNumbers(...first);
    const others = checkNumbers(...second);
    checkLength(others, second[1], countVectors(origins, first[1]), 2, "rays");
    const { words } = this.#ask().put(boolean, haveEnds, "rays");
    const found = this.#link.core.rays(words, wire.asSingles(origins), wire.asSingles(others));
    return new ColumnList<CastHit | undefined>(CAST_HIT, take(CAST_HIT, found));
  }

  /** Returns the first body that a shape runs into as it moves without turning. */
  cast(shape: Shape, pose: PoseLike, translation: Vec2Like): CastHit | undefined {
    const { words } = this.#ask().put(wire.pose, pose, "pose").put(vector, translation, "translation");
    return wire.decode(maybeHit, this.#link.core.cast(placeOf(shape), words));
  }

  /** Returns where a shape first runs into each body, nearest first. */
  castAll(shape: Shape, pose: PoseLike, translation: Vec2Like): CastHit[] {
    const { words } = this.#ask().put(wire.pose, pose, "pose").put(vector, translation, "translation");
    return wire.decode(hits, this.#link.core.cast_all(placeOf(shape), words));
  }

  /** Returns the `count` bodies whose surfaces are nearest to a point, nearest first. */
  nearest(point: Vec2Like, count: number): Nearby[] {
    const { words } = this.#ask().put(vector, point, "point").put(wire.limit, count, "count");
    return wire.decode(nearby, this.#link.core.nearest(words));
  }

  /** Returns each pair that counts and whose signed distance is below `distance`. The world's `maxPairs` limits them. */
  pairsWithin(distance: number): List<Neighbors> {
    const { words } = this.#ask().put(number, distance, "distance");
    return new ColumnList(NEIGHBORS, take(NEIGHBORS, this.#link.core.pairs_within(words)));
  }

  #ask(): wire.Output {
    return new wire.Output(this.#choice.slice());
  }
}
