// Times jostle, a hand-written grid and Rapier on the same frames, and stops if they disagree. See docs/web.md.

import { cpus } from "node:os";
import { parseArgs } from "node:util";

import { init } from "jostle2d";

import { grid } from "./grid.ts";
import { jostle } from "./ours.ts";
import { rapier } from "./rapier.ts";
import { type Answer, type Engine, type Layout, layouts, Scene } from "./scene.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: "string", default: "10000" },
    frames: { type: "string", default: "400" },
    rounds: { type: "string", default: "3" },
  },
});
const count = Number(values.count);
const frames = Number(values.frames);
const rounds = Number(values.rounds);
const names = positionals.length > 0 ? positionals : Object.keys(layouts);
if (![count, frames, rounds].every((n) => Number.isInteger(n) && n > 0) || !names.every((name) => name in layouts)) {
  console.error(`usage: npm run bench -- [--count N] [--frames N] [--rounds N] [${Object.keys(layouts).join("|")}]...`);
  process.exit(2);
}

interface Entrant {
  team: "jostle" | "new arrays" | "grid" | "Rapier";
  setup: string;
  /** The share of the frames that it runs. Rapier's are slow and all alike. */
  share: number;
  /** How many frames late its answers come. */
  lag?: number;
  make(scene: Scene): Engine;
}

const entrants: Entrant[] = [
  { team: "jostle", setup: "", share: 1, make: (scene) => jostle(scene, true) },
  { team: "new arrays", setup: "", share: 1, make: (scene) => jostle(scene, false) },
  ...[1, 1.4, 2].map((size): Entrant => ({ team: "grid", setup: `${size}`, share: 1, make: (s) => grid(s, size) })),
  ...(["plain", "simd"] as const).map((build): Entrant => {
    return { team: "Rapier", setup: build, share: 1 / 40, lag: 1, make: (scene) => rapier(scene, build) };
  }),
];

/** Returns the mean frame in milliseconds, after a warm-up of a quarter as many frames, and every frame's answer. */
function run(entrant: Entrant, layout: Layout): [number, Answer[]] {
  const scene = new Scene(count, layout);
  const engine = entrant.make(scene);
  const timed = Math.ceil(frames * entrant.share);
  const answers: Answer[] = [];
  let total = 0;
  for (let frame = -Math.ceil(timed / 4); frame < timed; frame++) {
    scene.advance();
    const start = performance.now();
    const answer = engine.frame();
    if (frame >= 0) total += performance.now() - start;
    answers.push(answer);
  }
  engine.free?.();
  return [total / timed, answers.slice(entrant.lag)];
}

/** A pair within rounding of a touch may go either way, so a frame may differ by a few. Most must not differ at all. */
function agree(answers: Answer[], ours: Answer[]): boolean {
  const isClose = (answer: Answer, frame: number) => {
    const { pairs, depths = 0 } = ours[frame]!;
    return Math.abs(answer.pairs - pairs) <= 3 && Math.abs((answer.depths ?? depths) - depths) <= 1e-4 * (1 + depths);
  };
  const same = answers.filter((answer, frame) => answer.indices === ours[frame]!.indices);
  return answers.every(isClose) && same.length >= 0.8 * answers.length;
}

await init();
console.log(`${count} discs, ${cpus()[0]?.model ?? "an unknown processor"}, Node ${process.versions.node}\n`);
console.log("| scene | pairs | jostle | with new arrays | grid (cell) | lead | Rapier (build) | lead |");
console.log("|---|--:|--:|--:|--:|--:|--:|--:|");
for (const name of names) {
  const best = new Map<Entrant["team"], { time: number; setup: string }>();
  let ours: Answer[] = [];
  for (let round = 0; round < rounds; round++) {
    for (const entrant of entrants) {
      const [time, answers] = run(entrant, layouts[name as keyof typeof layouts]);
      if (entrant.team === "jostle") ours = answers;
      if (!agree(answers, ours)) throw new Error(`${entrant.team} (${entrant.setup}) and jostle disagree on ${name}`);
      if (time < (best.get(entrant.team)?.time ?? Infinity)) best.set(entrant.team, { time, setup: entrant.setup });
    }
  }
  const { time } = best.get("jostle")!;
  const peers = (["grid", "Rapier"] as const).map((team) => {
    const peer = best.get(team)!;
    return `${peer.time.toPrecision(3)} (${peer.setup}) | **${(peer.time / time).toPrecision(3)}**`;
  });
  console.log(
    `| ${name} | ${ours.at(-1)!.pairs} | ${time.toPrecision(3)} | ${best.get("new arrays")!.time.toPrecision(3)} | ${peers.join(" | ")} |`,
  );
}
