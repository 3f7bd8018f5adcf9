// What ties a world, and the views of its bodies, joints and queries, to its memory in WebAssembly.

import { JostleError } from "./error.js";
import type * as wasm from "./wasm/jostle.js";
import * as wire from "./wire.js";

export class Link {
  #handle: wasm.World | undefined;

  constructor(handle: wasm.World) {
    this.#handle = handle;
  }

  get core(): wasm.World {
    if (this.#handle) return this.#handle;
    throw new JostleError("this world was freed");
  }

  free(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }
}

/**
 * Gives a class a property for each entry of a table, which can only be read unless there is a `set`.
 *
 * Values come out frozen, so that `body.position.x = 1` throws, and does not change a copy in silence.
 */
export function defineProperties<View, Key extends number>(
  prototype: View,
  table: Readonly<Record<string, readonly [Key, wire.Codec<unknown>]>>,
  get: (view: View, key: Key) => Float64Array,
  set?: (view: View, key: Key, words: Float64Array) => void,
): void {
  for (const [name, [key, codec]] of Object.entries(table)) {
    Object.defineProperty(prototype, name, {
      get(this: View) {
        return wire.deepFreeze(wire.decode(codec, get(this, key)));
      },
      set(this: View, value: unknown) {
        if (!set) throw new TypeError(`${name} can only be read`);
        set(this, key, wire.encode(codec, value, name));
      },
    });
  }
}

/** Has JSON and Node's console show a view's values, which are not its own properties. */
export function defineDisplay<View>(prototype: View, values: (view: View) => unknown): void {
  for (const name of ["toJSON", Symbol.for("nodejs.util.inspect.custom")]) {
    Object.defineProperty(prototype, name, {
      value(this: View) {
        return values(this);
      },
    });
  }
}

/** Returns some properties of a view as plain data. JSON has no bigint, so a mask is given in hexadecimal. */
export function pick(view: object, names: readonly string[]): object {
  const plain = (value: unknown) => (typeof value === "bigint" ? `0x${value.toString(16)}` : value);
  return Object.fromEntries(names.map((name) => [name, plain(Reflect.get(view, name))]));
}
