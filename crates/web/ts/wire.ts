// Values as lists of numbers, which is how small ones cross to WebAssembly. `src/wire.rs` is the other end.
//
// Writing a value checks its type, and the range of an integer. The ranges of measures are jostle's to check.

import {
  checkBoolean,
  checkNumber,
  checkObject,
  checkWhole,
  describe,
  isObject,
  unknownOption,
  wrongType,
} from "./check.js";
import { JostleError } from "./error.js";
import type { Bounds, Numbers, Pose, Range, Vec2 } from "./geometry.js";

export class Input {
  readonly #words: ArrayLike<number>;
  #at = 0;

  constructor(words: ArrayLike<number>) {
    this.#words = words;
  }

  next(): number {
    return this.#words[this.#at++] ?? NaN;
  }
}

export class Output {
  readonly list: number[];

  constructor(list: number[] = []) {
    this.list = list;
  }

  put(writer: Writer, value: unknown, name: string): this {
    writer.write(this, value, name);
    return this;
  }

  get words(): Float64Array {
    return asDoubles(this.list);
  }
}

export interface Writer {
  write(out: Output, value: unknown, name: string): void;
}

export interface Codec<T> extends Writer {
  read(input: Input): T;
}

export function encode(writer: Writer, value: unknown, name: string): Float64Array {
  return new Output().put(writer, value, name).words;
}

export function decode<T>(codec: Codec<T>, words: Float64Array): T {
  return codec.read(new Input(words));
}

// The glue converts the numbers as it copies them, so any array will do for either type.
export const asSingles = (values: Numbers) => values as Float32Array;
export const asDoubles = (values: Numbers) => values as Float64Array;

export function deepFreeze<T>(value: T): T {
  if (isObject(value)) {
    for (const key in value) deepFreeze(value[key]);
    Object.freeze(value);
  }
  return value;
}

export const number: Codec<number> = {
  write: (out, value, name) => void out.list.push(checkNumber(value, name)),
  read: (input) => input.next(),
};

export function whole(max: number): Codec<number> {
  return { ...number, write: (out, value, name) => void out.list.push(checkWhole(value, name, max)) };
}

export const MAX_TILE = 2 ** 16 - 1;

export const u32 = whole(2 ** 32 - 1);
export const tag = whole(Number.MAX_SAFE_INTEGER);
export const limit = whole(Infinity);

export const boolean: Codec<boolean> = {
  write: (out, value, name) => void out.list.push(Number(checkBoolean(value, name))),
  read: (input) => input.next() !== 0,
};

export const layers: Codec<bigint> = {
  write(out, value, name) {
    if (typeof value !== "number" && typeof value !== "bigint") throw wrongType(name, value, "a number or a bigint");
    if (value === 1 << 31) {
      throw new JostleError(`${name} is ${value}, which as a number is 33 layers; for one, write 1n << 31n`);
    } else if (typeof value === "number" && Number.isSafeInteger(value)) {
      out.list.push(value >>> 0, Math.floor(value / 2 ** 32) >>> 0);
    } else if (typeof value === "bigint" && value >= -(2n ** 64n) && value < 2n ** 64n) {
      out.list.push(Number(BigInt.asUintN(32, value)), Number(BigInt.asUintN(32, value >> 32n)));
    } else {
      throw new JostleError(`${name} is ${describe(value)}; it must be a safe integer, or a bigint of 64 bits`);
    }
  },
  read: (input) => BigInt(input.next()) | (BigInt(input.next()) << 32n),
};

export const vector: Codec<Vec2> = {
  write(out, value, name) {
    const isPair = isObject(value) && value.length === 2;
    const x = isObject(value) && (isPair ? value[0] : value.x);
    const y = isObject(value) && (isPair ? value[1] : value.y);
    if (typeof x !== "number" || typeof y !== "number") throw wrongType(name, value, "{ x, y } or [x, y]");
    out.list.push(x, y);
  },
  read: (input) => ({ x: input.next(), y: input.next() }),
};

export const pose: Codec<Pose> = {
  write(out, value, name) {
    // Any object with a position will do, but other libraries' word for the angle must not pass for 0.
    if (!isObject(value) || !("position" in value) || ("rotation" in value && !("angle" in value))) {
      throw wrongType(name, value, "{ position, angle }");
    }
    const { position, angle = 0 } = value;
    out.put(vector, position, `${name}.position`).put(number, angle, `${name}.angle`);
  },
  read: (input) => ({ position: vector.read(input), angle: input.next() }),
};

/** Returns whether a ray has an end, and its two values, each with its name. */
export function splitRay(value: unknown, name: string): [boolean, [unknown, string], [unknown, string]] {
  const expected = "{ origin, direction } or { from, to }";
  const ray = checkObject(value, name, expected);
  const hasEnd = "from" in ray;
  const [first, second] = hasEnd ? (["from", "to"] as const) : (["origin", "direction"] as const);
  // A further key, such as a length, would be ignored in silence.
  if (Object.keys(ray).some((key) => key !== first && key !== second)) throw wrongType(name, value, expected);
  return [hasEnd, [ray[first], first], [ray[second], second]];
}

export const ray: Writer = {
  write(out, value, name) {
    const [hasEnd, first, second] = splitRay(value, name);
    out.put(boolean, hasEnd, name);
    out.put(vector, ...first).put(vector, ...second);
  },
};

export function optional<T>(codec: Codec<T>): Codec<T | undefined> {
  return {
    write(out, value, name) {
      out.list.push(Number(value !== undefined));
      if (value !== undefined) codec.write(out, value, name);
    },
    read: (input) => (boolean.read(input) ? codec.read(input) : undefined),
  };
}

export function list<T>(codec: Codec<T>): Codec<T[]> {
  return {
    write(out, value, name) {
      if (!Array.isArray(value)) throw wrongType(name, value, "an array");
      const { length } = value;
      out.list.push(length);
      for (let index = 0; index < length; index++) codec.write(out, value[index], `${name}[${index}]`);
    },
    read(input) {
      const items: T[] = [];
      for (let left = input.next(); left > 0; left--) items.push(codec.read(input));
      return items;
    },
  };
}

export function tuple<T extends unknown[]>(...codecs: { [K in keyof T]: Codec<T[K]> }): Codec<T> {
  return {
    write(out, value, name) {
      if (!Array.isArray(value) || value.length !== codecs.length) {
        throw wrongType(name, value, `an array of ${codecs.length}`);
      }
      codecs.forEach((codec, index) => out.put(codec, value[index], `${name}[${index}]`));
    },
    read: (input) => codecs.map((codec) => codec.read(input)) as T,
  };
}

/** The fields cross in the order in which they are listed here. */
export function record<T>(fields: { [K in keyof T]-?: Codec<T[K]> }): Codec<T> {
  const entries = Object.entries<Codec<unknown>>(fields);
  const expected = `{ ${Object.keys(fields).join(", ")} }`;
  return {
    write(out, value, name) {
      const object = checkObject(value, name, expected);
      for (const [key, codec] of entries) codec.write(out, object[key], `${name}.${key}`);
    },
    read(input) {
      const object: Record<string, unknown> = {};
      for (const [key, codec] of entries) object[key] = codec.read(input);
      return object as T;
    },
  };
}

export const cell = tuple(u32, u32);
export const ids = list(number);
export const bounds = record<Bounds>({ min: vector, max: vector });
export const range = record<Range>({ min: number, max: number });

/** For each name, the key by which WebAssembly knows it, and how its value crosses. */
export type Table<T, Key extends number = number> = { readonly [K in keyof T]-?: readonly [Key, Codec<unknown>] };

/** Writes each option that is given as its key and its value. The caller writes those named in `others`. */
export function writeOptions(
  out: Output,
  options: Record<string, unknown>,
  table: Readonly<Record<string, readonly [number, Writer]>>,
  others: readonly string[] = [],
): Output {
  // A class's getters cannot be listed, so an instance is asked for each option by name.
  for (const name in Object.getPrototypeOf(options) === Object.prototype ? options : table) {
    const entry = Object.hasOwn(table, name) ? table[name] : undefined;
    if (!entry) {
      if (others.includes(name)) continue;
      throw unknownOption(name, [...others, ...Object.keys(table)]);
    }
    const value = options[name];
    if (value === undefined) continue;
    out.list.push(entry[0]);
    entry[1].write(out, value, name);
  }
  return out;
}
