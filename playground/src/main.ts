/// <reference types="vite/client" />

import { init } from "jostle2d";

import { Input, isOurs } from "./input.ts";
import { find, hashOf, showExhibit, showNotice, showSource, showTabs } from "./panel.ts";
import { Player } from "./player.ts";
import { classic } from "./scenes/classic.ts";
import classicSource from "./scenes/classic.ts?raw";
import gameSource from "./scenes/game.ts?raw";
import { pile } from "./scenes/pile.ts";
import pileSource from "./scenes/pile.ts?raw";
import { platformer } from "./scenes/platformer.ts";
import { swarm } from "./scenes/swarm.ts";
import swarmSource from "./scenes/swarm.ts?raw";
import { GETTING_STARTED } from "./start.ts";
import { View } from "./view.ts";

const sources = new Map([
  [swarm, swarmSource],
  [pile, pileSource],
  [platformer, gameSource],
  [classic, classicSource],
]);
const exhibits = [...sources.keys()];

const canvas = find("canvas") as HTMLCanvasElement;
const view = new View(canvas);
const player = new Player(view, new Input(view, find("#pad")));

function current() {
  return exhibits.find((exhibit) => hashOf(exhibit) === location.hash) ?? swarm;
}

function setPaused(isPaused: boolean): void {
  player.isPaused = isPaused;
  find("#pause").textContent = isPaused ? "Resume" : "Pause";
}

function restart(): void {
  setPaused(false);
  player.play(current());
}

function hideHint(): void {
  find("#hint").textContent = "";
}

function route(): void {
  showExhibit(current(), restart);
  restart();
}

function loop(now: number): void {
  requestAnimationFrame(loop);
  try {
    player.frame(now);
  } catch (error) {
    // The other scenes may still work, so only this one stops.
    showNotice(String(error));
    reportError(error);
    player.stop();
  }
}

showTabs(exhibits);
route();
addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  if (!isOurs(event) || event.repeat) return;
  hideHint();
  const chosen = exhibits[Number(event.key) - 1];
  if (chosen) location.hash = hashOf(chosen);
  if (event.key.toLowerCase() === "r") restart();
  if (event.key.toLowerCase() === "p") setPaused(!player.isPaused);
});
// After a click, the keys go on playing the scene and do not press that control again. A key's click has no detail.
addEventListener("click", (event) => event.detail > 0 && canvas.focus({ preventScroll: true }), { capture: true });
find("#stage").addEventListener("pointerdown", hideHint);
find("#restart").addEventListener("click", restart);
find("#pause").addEventListener("click", () => setPaused(!player.isPaused));
find("#show-source").addEventListener("click", () => showSource("This scene’s source", sources.get(current()) ?? ""));
find("#show-start").addEventListener("click", () => showSource("Use jostle", GETTING_STARTED));

init().then(
  () => {
    showNotice("");
    requestAnimationFrame(loop);
  },
  (error: unknown) => showNotice(`jostle needs WebAssembly with SIMD. ${String(error)}`),
);
