// Lists whose items cross from WebAssembly a field at a time. `src/column.rs` is the other end.

import { isA, wrongType } from "./check.js";
import { copy, type Values } from "./copy.js";
import type { Layers, Vec2 } from "./geometry.js";
import { defineDisplay } from "./link.js";
import { type List, type PairList, WHOLE_FIELDS } from "./list.js";
import { Column, type Found } from "./wasm/jostle.js";

const at = (values: Values, index: number) => values[index] ?? NaN;
const pairAt = (values: Values, index: number) => [at(values, 2 * index), at(values, 2 * index + 1)];
const vectorAt = (values: Values, index: number): Vec2 => ({ x: at(values, 2 * index), y: at(values, 2 * index + 1) });
const flagAt = (values: Values, index: number) => values[index] === 1;

const fields = {
  a: [Column.A, at],
  b: [Column.B, at],
  body: [Column.Body, at],
  target: [Column.Target, at],
  tag: [Column.Tag, at],
  tags: [Column.Tags, pairAt],
  part: [Column.Part, at],
  parts: [Column.Parts, pairAt],
  normal: [Column.Normal, vectorAt],
  point: [Column.Point, vectorAt],
  offset: [Column.Offset, vectorAt],
  depth: [Column.Depth, at],
  distance: [Column.Distance, at],
  fraction: [Column.Fraction, at],
  impulse: [Column.Impulse, at],
  speed: [Column.Speed, at],
  startedInside: [Column.StartedInside, flagAt],
} as const;

export type Fields<T> = readonly (keyof NonNullable<T> & keyof typeof fields)[];

/** Returns a copy of a column, or throws if the list can no longer be read. */
export type Source = (column: Column, out?: Values) => unknown;

/** Copies out every column of an answer, and frees it. */
export function take<T>(names: Fields<T>, found: Found): Source {
  const length: unknown = found.column(Column.Length);
  const copies = new Map<Column, Values>(names.map((name) => [fields[name][0], found.column(fields[name][0])]));
  found.free();
  return (column, out) => {
    const values = copies.get(column);
    return values ? copy(values, out) : length;
  };
}

export class ColumnList<T> implements List<T> {
  readonly #names: Fields<T>;
  readonly #source: Source;

  constructor(names: Fields<T>, source: Source) {
    this.#names = names;
    this.#source = source;
  }

  get length(): number {
    return this.#source(Column.Length) as number;
  }

  column(field: unknown, out?: Values): never {
    const name = this.#names.find((name) => name === field);
    if (name === undefined) throw wrongType("field", field, `one of ${this.#names.join(", ")}`);
    const type = (WHOLE_FIELDS as readonly string[]).includes(name) ? "Float64Array" : "Float32Array";
    if (out !== undefined && !isA(out, type)) throw wrongType("out", out, `a ${type}`);
    return this.#source(fields[name][0], out) as never;
  }

  [Symbol.iterator](): Iterator<T> {
    return this.toArray().values();
  }

  toArray(): T[] {
    const items = Array.from({ length: this.length }, (): Record<string, unknown> => ({}));
    for (const name of items.length > 0 ? this.#names : []) {
      const values: Values = this.column(name);
      const valueAt = fields[name][1];
      items.forEach((item, index) => (item[name] = valueAt(values, index)));
    }
    // A ray that misses has no body.
    return items.map((item) => (item.body === 0 ? undefined : item) as T);
  }

  static {
    defineDisplay<ColumnList<unknown>>(this.prototype, (list) => list.toArray());
  }
}

export class ColumnPairList<T> extends ColumnList<T> implements PairList<T> {
  readonly #names: Fields<T>;
  readonly #between: (layersA: Layers, layersB: Layers) => Source;

  constructor(names: Fields<T>, source: Source, between: (layersA: Layers, layersB: Layers) => Source) {
    super(names, source);
    this.#names = names;
    this.#between = between;
  }

  between(layersA: Layers, layersB: Layers): List<T> {
    return new ColumnList(this.#names, this.#between(layersA, layersB));
  }
}
