import type { Layers } from "./geometry.js";

export const WHOLE_FIELDS = ["a", "b", "body", "target", "tag", "tags", "part", "parts", "startedInside"] as const;

type ColumnOf<Field> = Field extends (typeof WHOLE_FIELDS)[number] ? Float64Array : Float32Array;

/** A list of results. Loop over it for objects, or take its columns where it is long. */
export interface List<T> extends Iterable<T> {
  readonly length: number;
  /** Returns the items as objects, to index, map or filter. */
  toArray(): T[];
  /**
   * Returns one field of every item: ids, tags, parts and flags in a `Float64Array`, and measures in a `Float32Array`.
   *
   * A vector or a pair takes two numbers. The result is yours to keep or change. It is the start of `out` if that has
   * room, which spares a long list the cost of a new array in every frame.
   */
  column<Field extends keyof NonNullable<T>>(field: Field, out?: ColumnOf<Field>): ColumnOf<Field>;
}

/** A list of results that each have two bodies. */
export interface PairList<T> extends List<T> {
  /**
   * Keeps the pairs with one body on `layersA` and the other on `layersB`, each turned so that `a` is the one on `layersA`.
   *
   * Swept hits are never turned: `layersA` is for the swept body, and `layersB` for its target.
   */
  between(layersA: Layers, layersB: Layers): List<T>;
}
