export const TAU = 2 * Math.PI;

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

/** Returns Park and Miller's generator, so that a scene starts the same way each time. */
export function seeded(): (min: number, max: number) => number {
  let state = 20_240_229;
  return (min, max) => {
    state = (state * 48271) % 2147483647;
    return min + ((max - min) * state) / 2147483647;
  };
}

export function formatCount(count: number): string {
  return count.toLocaleString("en");
}
