export type Values = Float32Array | Float64Array;

/** Returns a copy, which is the start of `out` if that has room. WebAssembly calls this too, so it must not throw. */
export function copy(values: Values, out: Values | undefined): Values {
  if (!out || values.length === 0 || out.length < values.length) return values.slice();
  out.set(values);
  return out.subarray(0, values.length);
}
