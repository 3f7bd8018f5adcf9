// Runs one scene at a time, at a fixed step whatever the display's rate.

import type { Input } from "./input.ts";
import { showKeys, showNotice, showReadouts } from "./panel.ts";
import { DT, type Exhibit, type Scene } from "./scene.ts";
import type { View } from "./view.ts";

// All in milliseconds.
const STEP = 1000 * DT;
/** After a stall the scene catches up by no more than this, and otherwise runs slow. */
const MAX_LAG = 4 * STEP;
/** Catching up stops once a frame has taken this long, so that a heavy scene still gets painted. */
const BUDGET = 8;
/** Figures that change faster cannot be read. It also averages a clock that browsers round. */
const READOUT_PERIOD = 200;

/** A scene is laid out again if the stage's shape changes by this factor, as when a phone is turned. */
const RESHAPE = 1.25;

export class Player {
  isPaused = false;
  readonly #view: View;
  readonly #input: Input;
  #exhibit: Exhibit | undefined;
  #scene: Scene | undefined;
  #aspect = 1;
  #isDrawn = false;
  #lastFrame = 0;
  #lag = 0;
  #lastReadout = 0;
  #steps = 0;
  #stepTime = 0;

  constructor(view: View, input: Input) {
    this.#view = view;
    this.#input = input;
    new ResizeObserver(() => this.#resize()).observe(view.context.canvas);
  }

  /** Starts an exhibit at the next frame, so that a slider's many changes build only one scene. */
  play(exhibit: Exhibit): void {
    this.stop();
    this.#exhibit = exhibit;
  }

  stop(): void {
    this.#input.reset(undefined);
    const world = this.#scene?.world;
    this.#scene = this.#exhibit = undefined;
    world?.free();
  }

  frame(now: number): void {
    if (!this.#exhibit) return;
    const scene = (this.#scene ??= this.#start(this.#exhibit));
    this.#lag = this.isPaused ? 0 : Math.min(this.#lag + now - this.#lastFrame, MAX_LAG);
    this.#lastFrame = now;
    // Half a step early, so that a display at this very rate gets one step in every frame despite its jitter.
    for (const deadline = performance.now() + BUDGET; this.#lag > STEP / 2 && performance.now() < deadline;) {
      this.#step(scene);
      this.#lag -= STEP;
    }
    if (this.#steps > 0 && now - this.#lastReadout > READOUT_PERIOD) {
      showReadouts(scene.readouts(["Step", `${(this.#stepTime / this.#steps).toFixed(2)} ms`, "accent"]));
      this.#lastReadout = now;
      this.#steps = this.#stepTime = 0;
    }
    if (!this.#isDrawn) this.#draw(scene);
    showNotice(this.isPaused ? "Paused" : (scene.notice ?? ""));
  }

  #start(exhibit: Exhibit): Scene {
    this.#aspect = this.#view.aspect;
    const scene = exhibit.start(this.#aspect);
    this.#input.reset(scene.hand);
    showKeys(scene.hand !== undefined);
    // The first step indexes every body, and would spoil the average.
    this.#step(scene);
    showReadouts(scene.readouts(["Step", "…", "accent"]));
    this.#steps = this.#stepTime = 0;
    this.#lag = -MAX_LAG / 2;
    return scene;
  }

  #step(scene: Scene): void {
    const held = this.#input.poll();
    scene.prepare?.(held);
    const start = performance.now();
    scene.world.step(DT);
    this.#stepTime += performance.now() - start;
    this.#steps++;
    scene.react?.(held);
    this.#isDrawn = false;
  }

  #draw(scene: Scene): void {
    scene.draw(this.#view);
    this.#input.drawCursor();
    this.#isDrawn = true;
  }

  #resize(): void {
    this.#view.measure();
    if (!this.#exhibit || !this.#scene) return;
    // Measuring has cleared the canvas, and the next frame would come too late to hide that.
    this.#draw(this.#scene);
    const change = this.#view.aspect / this.#aspect;
    if (this.#scene.hand && Math.max(change, 1 / change) > RESHAPE) this.play(this.#exhibit);
  }
}
