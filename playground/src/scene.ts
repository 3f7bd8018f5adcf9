import type { Vec2, World } from "jostle2d";

import type { View } from "./view.ts";

export const DT = 1 / 60;

export type Action = "left" | "right" | "up" | "down" | "use";

/** A figure in the panel. */
export type Readout = readonly [label: string, value: string, tone?: "accent" | "hot"];

/** One run of a scene. Points are in world coordinates, with y up. */
export interface Scene {
  readonly world: World;
  /** A few words to show over the stage. */
  readonly notice?: string;
  /** Runs before each step. */
  prepare?(held: ReadonlySet<Action>): void;
  /** Runs after each step. */
  react?(held: ReadonlySet<Action>): void;
  /** Aims the view, and paints it. */
  draw(view: View): void;
  /** `step` is the time of a step, for a scene that wants to show it. */
  readouts(step: Readout): Readout[];
  /** The mouse, a finger, or the cursor that the keys move. A scene without it is played with the pad. */
  readonly hand?: Hand;
}

export interface Hand {
  /** `reach` is how far off a press may be, since a finger is blunt. */
  press(point: Vec2, reach: number): void;
  move(point: Vec2): void;
  release(): void;
}

export type Control =
  | { kind: "slider"; label: string; stops: readonly number[]; value: number }
  | { kind: "switch"; label: string; value: boolean };

/** A tab of the playground. */
export interface Exhibit {
  name: string;
  title: string;
  about: string;
  /** Shown over the stage until it is first used, since on a phone `about` is below the fold. */
  hint: string;
  /** Changing one starts the scene again. */
  controls?: readonly Control[];
  /** `aspect` is the stage's width over its height. */
  start(aspect: number): Scene;
}
