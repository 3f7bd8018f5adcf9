// A uniform grid, written for this one job: a counting sort by cell into typed arrays, with nothing allocated in a frame.
//
// It is told the square's size and the largest radius, and finds no events, normals or order.

import type { Engine, Scene } from "./scene.ts";

/** A cell is `cellSize` wide, which must be at least the largest diameter. */
export function grid(scene: Scene, cellSize: number): Engine {
  const { count, positions, radii } = scene;
  const scale = 1 / cellSize;
  // An empty border spares the tests for an edge.
  const columns = Math.ceil(scene.side * scale) + 3;
  const starts = new Int32Array(columns * columns + 2);
  const cells = new Int32Array(count);
  const sortedCells = new Int32Array(count);
  const sortedIndices = new Int32Array(count);
  const xs = new Float32Array(count);
  const ys = new Float32Array(count);
  const rs = new Float32Array(count);
  const pairs = new Int32Array(2 * 32 * count);
  const depth = new Float32Array(32 * count);

  function sort(): void {
    starts.fill(0);
    for (let index = 0; index < count; index++) {
      const cell = ((positions[2 * index + 1]! * scale) | 0) * columns + ((positions[2 * index]! * scale) | 0) + 1;
      cells[index] = cell;
      starts[cell]!++;
    }
    for (let cell = 0, total = 0; cell < starts.length; cell++) starts[cell] = total += starts[cell]!;
    for (let index = 0; index < count; index++) {
      const cell = cells[index]!;
      const at = --starts[cell]!;
      sortedCells[at] = cell;
      sortedIndices[at] = index;
      xs[at] = positions[2 * index]!;
      ys[at] = positions[2 * index + 1]!;
      rs[at] = radii[index]!;
    }
  }

  /** Tests one disc against a run of others, and returns the new number of pairs. */
  function test(at: number, from: number, to: number, found: number): number {
    const x = xs[at]!;
    const y = ys[at]!;
    const radius = rs[at]!;
    for (let other = from; other < to; other++) {
      const dx = xs[other]! - x;
      const dy = ys[other]! - y;
      const reach = rs[other]! + radius;
      const squared = dx * dx + dy * dy;
      if (squared < reach * reach) {
        pairs[2 * found] = sortedIndices[at]!;
        pairs[2 * found + 1] = sortedIndices[other]!;
        depth[found++] = reach - Math.sqrt(squared);
      }
    }
    return found;
  }

  return {
    frame() {
      sort();
      let found = 0;
      // Half of the neighbors are two runs: the rest of this cell with the next, and three cells of the next row.
      for (let at = 0; at < count; at++) {
        const cell = sortedCells[at]!;
        found = test(at, at + 1, starts[cell + 2]!, found);
        found = test(at, starts[cell + columns - 1]!, starts[cell + columns + 2]!, found);
      }
      let indices = 0;
      let depths = 0;
      for (let at = 0; at < found; at++) {
        indices += pairs[2 * at]! + pairs[2 * at + 1]!;
        depths += depth[at]!;
      }
      return { pairs: found, indices, depths };
    },
  };
}
