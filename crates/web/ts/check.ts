// Checks of the types of arguments, and the words in which they refuse one.

import { JostleError } from "./error.js";
import type { Numbers } from "./geometry.js";

export function wrongType(name: string, value: unknown, expected: string): TypeError {
  return new TypeError(`${name} is ${describe(value)}; it must be ${expected}`);
}

export function describe(value: unknown, depth = 0): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (!isObject(value)) return String(value);
  if (ArrayBuffer.isView(value)) return `a ${value.constructor.name}`;
  if (depth > 1) return "...";
  const shown = (items: string[]) => (items.length > 4 ? [...items.slice(0, 4), "..."] : items).join(", ");
  if (Array.isArray(value)) return `[${shown(value.slice(0, 5).map((item) => describe(item, depth + 1)))}]`;
  const keys = Object.keys(value).slice(0, 5);
  return `{${shown(keys.map((key) => `${key}: ${describe(value[key], depth + 1)}`))}}`;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** Unlike `instanceof`, it also knows a value from another frame, or from a test runner's sandbox. */
export function isA(value: unknown, type: "ArrayBuffer" | "Uint8Array" | "Float32Array" | "Float64Array"): boolean {
  return Object.prototype.toString.call(value) === `[object ${type}]`;
}

export function checkObject(value: unknown, name: string, expected = "an object"): Record<string, unknown> {
  if (!isObject(value) || Array.isArray(value)) throw wrongType(name, value, expected);
  return value;
}

export function checkNumber(value: unknown, name: string): number {
  if (typeof value !== "number") throw wrongType(name, value, "a number");
  return value;
}

export function checkBoolean(value: unknown, name: string): boolean {
  if (typeof value !== "boolean") throw wrongType(name, value, "true or false");
  return value;
}

export function checkWhole(value: unknown, name: string, max: number): number {
  const whole = checkNumber(value, name);
  if (whole >= 0 && whole <= max && Math.floor(whole) === whole) return whole;
  const range = max === Infinity ? "0 or more, or Infinity" : `from 0 to ${max}`;
  throw new JostleError(`${name} is ${whole}; it must be a whole number, ${range}`);
}

export function checkNumbers(value: unknown, name: string): Numbers {
  if (Array.isArray(value)) {
    const index = value.findIndex((item) => typeof item !== "number");
    if (index >= 0) throw wrongType(`${name}[${index}]`, value[index], "a number");
  } else if (!ArrayBuffer.isView(value) || !("length" in value) || typeof (value as Uint8Array)[0] === "bigint") {
    throw wrongType(name, value, "a typed array or an array of numbers");
  }
  return value as Numbers;
}

/** Any narrower array would round a large id, which might then name another body. */
export function checkIds(value: unknown, name: string): Numbers {
  if (Array.isArray(value) || isA(value, "Float64Array")) return checkNumbers(value, name);
  throw wrongType(name, value, "a Float64Array or an array, since no other type holds every id");
}

export function checkLength(values: Numbers, name: string, count: number, width: number, noun: string): void {
  if (values.length === count * width) return;
  throw new JostleError(`${name} has ${values.length} numbers; it must have ${width} for each of ${count} ${noun}`);
}

/** Returns how many vectors a flat array holds. */
export function countVectors(values: Numbers, name: string): number {
  if (values.length % 2 === 0) return values.length / 2;
  throw new JostleError(`${name} has ${values.length} numbers; it must have an x and a y for each vector`);
}

export function unknownOption(name: string, known: readonly string[]): TypeError {
  return new TypeError(`there is no option ${JSON.stringify(name)}; the options are ${known.join(", ")}`);
}

/** Returns an object that has no keys but these. */
export function checkOptions(value: unknown, name: string, known: readonly string[]): Record<string, unknown> {
  const options = checkObject(value, name, `{ ${known.join(", ")} }`);
  for (const key in options) if (!known.includes(key)) throw unknownOption(key, known);
  return options;
}

/** Returns the entry that a value's `kind` picks. */
export function pickKind<T>(kinds: Readonly<Record<string, T>>, kind: unknown, name: string): T {
  if (typeof kind === "string" && Object.hasOwn(kinds, kind)) return kinds[kind] as T;
  throw wrongType(name, kind, `one of ${Object.keys(kinds).join(", ")}`);
}
