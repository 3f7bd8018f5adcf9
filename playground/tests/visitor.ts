// Drives the built page as a visitor would, and sees only what one could: its words and its pixels.
//
// The page's clock moves only when a test says so, so a loaded machine changes no result.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, type TestContext } from "node:test";

import type { Vec2 } from "jostle2d";
import type { CDPSession, Page } from "playwright-core";
import { preview } from "vite";

import { launch } from "../../crates/web/tests/browser.ts";
import { channels } from "../src/colors.ts";

export const devices = ["mouse", "keys", "touch"] as const;
export type Device = (typeof devices)[number];

/** A part of the canvas, in shares of its size: left, top, right and bottom. */
export type Region = readonly [number, number, number, number];

const root = join(import.meta.dirname, "..");
const screenshots = join(root, "../target/screenshots");
mkdirSync(screenshots, { recursive: true });

const server = await preview({ root, logLevel: "error", preview: { host: "127.0.0.1", port: 0 } });
const browser = await launch();
after(() => Promise.all([browser.close(), server.close()]));

const STEP = 1000 / 60;
/** How far the keys move the cursor in a step, in pixels. */
const CURSOR_SPEED = 5;

/** Touch comes with a phone's screen. The test fails if the page reports an error. */
export async function open(context: TestContext, device: Device): Promise<Page> {
  const phone = { viewport: { width: 360, height: 680 }, hasTouch: true, isMobile: true };
  const page = await browser.newPage(device === "touch" ? phone : { viewport: { width: 1000, height: 620 } });
  page.setDefaultTimeout(120_000);
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  return page;
}

export const address = server.resolvedUrls!.local[0]!;

export class Visitor {
  readonly page: Page;
  readonly #device: Device;
  readonly #session: CDPSession;
  #cursor: Vec2 | undefined;

  private constructor(page: Page, device: Device, session: CDPSession) {
    this.page = page;
    this.#device = device;
    this.#session = session;
  }

  static async arrive(context: TestContext, device: Device, tab: string): Promise<Visitor> {
    const page = await open(context, device);
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(3_600_000);
    await page.goto(address);
    const visitor = new Visitor(page, device, await page.context().newCDPSession(page));

    const link = page.getByRole("link", { name: tab });
    if (device === "keys")
      await page.keyboard.press(String((await page.getByRole("link").allInnerTexts()).indexOf(tab) + 1));
    else await visitor.click(`nav >> text=${tab}`);
    await link.and(page.locator("[aria-current]")).waitFor();
    await page.locator("#notice", { hasText: "Loading" }).waitFor({ state: "hidden" });
    await visitor.wait(2);
    return visitor;
  }

  /** `points` are all the fingers that are down, in the page's pixels. */
  touch(type: "touchStart" | "touchMove" | "touchEnd", points: Vec2[]): Promise<unknown> {
    const touchPoints = points.map(({ x, y }, id) => ({ x, y, id }));
    return this.#session.send("Input.dispatchTouchEvent", { type, touchPoints });
  }

  async wait(steps: number): Promise<void> {
    await this.page.clock.runFor(Math.round(steps * STEP));
  }

  /** Waits for fresh figures, and returns them by label. */
  async read(): Promise<Record<string, string>> {
    await this.wait(14);
    const [labels, values] = await Promise.all(
      ["dt", "dd"].map((tag) => this.page.locator(`#readouts ${tag}`).allInnerTexts()),
    );
    return Object.fromEntries(labels!.map((label, index) => [label, values![index]!]));
  }

  /** Returns a point of an element in the page's pixels, by its shares of the element's size. */
  async pointOf(selector: string, across = 0.5, down = 0.5): Promise<Vec2> {
    const { x, y, width, height } = (await this.page.locator(selector).boundingBox())!;
    return { x: x + across * width, y: y + down * height };
  }

  async click(selector: string, across = 0.5): Promise<void> {
    const element = this.page.locator(selector);
    const { width, height } = (await element.boundingBox())!;
    const position = { x: across * width, y: height / 2 };
    await (this.#device === "touch" ? element.tap({ position }) : element.click({ position }));
  }

  /** Returns the share of a region that has a color, and the middle of those pixels in the page's. */
  async find(color: string, region: Region = [0, 0, 1, 1]): Promise<Vec2 & { share: number }> {
    return this.page.evaluate(
      ([wanted, [left, top, right, bottom]]) => {
        const canvas = document.querySelector("canvas")!;
        const { width, height } = canvas;
        const { data } = canvas.getContext("2d")!.getImageData(0, 0, width, height);
        const sums = { x: 0, y: 0, found: 0, all: 0 };
        for (let y = Math.round(top * height); y < bottom * height; y++) {
          for (let x = Math.round(left * width); x < right * width; x++) {
            const at = 4 * (y * width + x);
            sums.all++;
            if (data[at] !== wanted[0] || data[at + 1] !== wanted[1] || data[at + 2] !== wanted[2]) continue;
            sums.x += x;
            sums.y += y;
            sums.found++;
          }
        }
        const box = canvas.getBoundingClientRect();
        const scale = box.width / width / sums.found;
        return { x: box.x + sums.x * scale, y: box.y + sums.y * scale, share: sums.found / sums.all };
      },
      [channels(color), region] as const,
    );
  }

  async press(point: Vec2): Promise<void> {
    if (this.#device === "touch") await this.touch("touchStart", [point]);
    else await this.move(point);
    if (this.#device === "mouse") await this.page.mouse.down();
    if (this.#device === "keys") await this.#space();
  }

  async move({ x, y }: Vec2): Promise<void> {
    if (this.#device === "mouse") await this.page.mouse.move(x, y, { steps: 2 });
    if (this.#device === "touch") await this.touch("touchMove", [{ x, y }]);
    if (this.#device !== "keys") return;
    const from = this.#cursor ?? (await this.pointOf("canvas"));
    await this.holdKey(x < from.x ? "ArrowLeft" : "ArrowRight", Math.abs(x - from.x) / CURSOR_SPEED);
    await this.holdKey(y < from.y ? "ArrowUp" : "ArrowDown", Math.abs(y - from.y) / CURSOR_SPEED);
    this.#cursor = { x, y };
  }

  async release(): Promise<void> {
    if (this.#device === "mouse") await this.page.mouse.up();
    if (this.#device === "touch") await this.touch("touchEnd", []);
    if (this.#device === "keys") await this.#space();
  }

  /** Holds one of the platformer's buttons. */
  async hold(direction: "Left" | "Right" | "Up", steps: number): Promise<void> {
    if (this.#device === "keys") return this.holdKey(`Arrow${direction}`, steps);
    await this.press(await this.pointOf(`[data-action=${direction.toLowerCase()}]`));
    await this.wait(steps);
    await this.release();
  }

  async holdKey(key: string, steps: number): Promise<void> {
    await this.page.keyboard.down(key);
    await this.wait(steps);
    await this.page.keyboard.up(key);
  }

  async #space(): Promise<void> {
    await this.page.keyboard.press("Space");
    await this.wait(2);
  }

  /** Saves a picture for people to look at, and checks that the page fits its screen. */
  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: join(screenshots, `${name}-${this.#device}.png`) });
    const { width, height } = this.page.viewportSize()!;
    assert.equal(await this.page.evaluate(() => document.documentElement.scrollWidth), width);
    for (const selector of ["nav", "canvas", "#readouts", "#actions"]) {
      const corner = await this.pointOf(selector, 1, 1);
      assert.ok(corner.x <= width && corner.y <= height, `${selector} is off the screen`);
    }
  }
}
