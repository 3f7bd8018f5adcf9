// Turns the mouse, fingers and keys into a scene's two kinds of input: held actions, and a hand.

import type { Vec2 } from "jostle2d";

import { colors } from "./colors.ts";
import { clamp } from "./math.ts";
import type { Action, Hand } from "./scene.ts";
import type { View } from "./view.ts";

const KEYS: Record<string, Action | undefined> = {
  ArrowLeft: "left",
  KeyA: "left",
  ArrowRight: "right",
  KeyD: "right",
  ArrowUp: "up",
  KeyW: "up",
  ArrowDown: "down",
  KeyS: "down",
  Space: "use",
};

// In CSS pixels, and for the cursor in pixels a step.
const MOUSE_REACH = 10;
const FINGER_REACH = 24;
const CURSOR_SPEED = 5;

/** Returns whether a key is the page's to handle, and not the browser's or a focused control's. */
export function isOurs(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return false;
  const { target, code } = event;
  const isSlider = target instanceof HTMLInputElement && target.type === "range";
  if (isSlider) return !code.startsWith("Arrow");
  return code !== "Space" || !(target instanceof HTMLButtonElement || target instanceof HTMLInputElement);
}

export class Input {
  readonly #view: View;
  #hand: Hand | undefined;
  /** By key or by pointer, so that letting go of one does not cancel another. */
  readonly #held = new Map<string | number, Action>();
  /** What was pressed since the last step, however briefly. */
  readonly #pressed = new Set<Action>();
  /** Who has the hand closed: a pointer's id, or the keys. */
  #holder: number | "keys" | undefined;
  /** Where the keys have the hand, in CSS pixels. */
  #cursor: Vec2 | undefined;

  constructor(view: View, pad: HTMLElement) {
    this.#view = view;
    this.#listenToCanvas(view.context.canvas);
    for (const button of pad.querySelectorAll("button")) this.#listenToButton(button);
    addEventListener("keydown", (event) => {
      const action = KEYS[event.code];
      if (!action || !isOurs(event)) return;
      event.preventDefault();
      if (!event.repeat) this.#hold(event.code, action);
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    // A window that has lost the focus hears of no release.
    addEventListener("blur", () => this.#held.clear());
  }

  /** Starts over, for a new scene. */
  reset(hand: Hand | undefined): void {
    this.#hand = hand;
    this.#holder = this.#cursor = undefined;
    this.#pressed.clear();
  }

  /** Moves the cursor, and returns the actions for one step. */
  poll(): ReadonlySet<Action> {
    const held = new Set([...this.#held.values(), ...this.#pressed]);
    if (this.#hand && held.size > 0 && typeof this.#holder !== "number") this.#moveCursor(this.#hand, held);
    this.#pressed.clear();
    return held;
  }

  drawCursor(): void {
    if (!this.#cursor) return;
    const point = this.#view.toWorld(this.#cursor);
    this.#view.dot(point, 11, { stroke: colors.stage, width: 5 });
    this.#view.dot(point, 11, { stroke: colors.ink, width: 2 });
    if (this.#holder === "keys") this.#view.dot(point, 5, { fill: colors.ink });
  }

  #hold(source: string | number, action: Action): void {
    this.#held.set(source, action);
    this.#pressed.add(action);
  }

  #moveCursor(hand: Hand, held: ReadonlySet<Action>): void {
    const { width, height, zoom } = this.#view;
    const { x, y } = this.#cursor ?? { x: width / 2, y: height / 2 };
    const axis = (less: Action, more: Action) => CURSOR_SPEED * (Number(held.has(more)) - Number(held.has(less)));
    this.#cursor = { x: clamp(x + axis("left", "right"), 0, width), y: clamp(y + axis("up", "down"), 0, height) };
    const point = this.#view.toWorld(this.#cursor);
    if (this.#holder === "keys") hand.move(point);
    if (!this.#pressed.has("use")) return;
    if (this.#holder === "keys") hand.release();
    else hand.press(point, FINGER_REACH / zoom);
    this.#holder = this.#holder === "keys" ? undefined : "keys";
  }

  #listenToCanvas(canvas: HTMLCanvasElement): void {
    const pointOf = (event: PointerEvent) => this.#view.toWorld({ x: event.offsetX, y: event.offsetY });
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || typeof this.#holder === "number") return;
      if (this.#holder === "keys") this.#hand?.release();
      this.#holder = event.pointerId;
      this.#cursor = undefined;
      canvas.setPointerCapture(event.pointerId);
      this.#hand?.press(pointOf(event), (event.pointerType === "mouse" ? MOUSE_REACH : FINGER_REACH) / this.#view.zoom);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (event.pointerId === this.#holder) this.#hand?.move(pointOf(event));
    });
    onRelease(canvas, (pointer) => {
      if (pointer !== this.#holder) return;
      this.#holder = undefined;
      this.#hand?.release();
    });
  }

  #listenToButton(button: HTMLButtonElement): void {
    button.addEventListener("pointerdown", (event) => {
      button.setPointerCapture(event.pointerId);
      button.classList.add("held");
      this.#hold(event.pointerId, button.dataset.action as Action);
    });
    onRelease(button, (pointer) => {
      button.classList.remove("held");
      this.#held.delete(pointer);
    });
    // A long press is a long run, and no wish for a menu.
    button.addEventListener("contextmenu", (event) => event.preventDefault());
  }
}

function onRelease(element: HTMLElement, listener: (pointer: number) => void): void {
  for (const type of ["pointerup", "pointercancel", "lostpointercapture"] as const) {
    element.addEventListener(type, (event) => listener(event.pointerId));
  }
}
