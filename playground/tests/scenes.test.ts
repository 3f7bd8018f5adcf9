// The scenes' rules, over more steps than a browser has time for.

import assert from "node:assert/strict";
import { test } from "node:test";

import { init } from "jostle2d";

import { type Action, DT } from "../src/scene.ts";
import { Game } from "../src/scenes/game.ts";
import { pile } from "../src/scenes/pile.ts";

await init();

function newGame() {
  const game = new Game();
  const play = (actions: Action[], isDone: () => boolean) => {
    for (let step = 0; step < 900; step++) {
      game.prepare();
      game.world.step(DT);
      game.react(new Set(actions));
      if (isDone()) return;
    }
    assert.fail(`stuck at ${JSON.stringify(game.player.position)}, waiting for ${isDone.toString()}`);
  };
  const x = () => game.player.position.x;
  const stands = () => game.slide!.onFloor;
  const runTo = (goal: number) => {
    const side = Math.sign(goal - x());
    play([side > 0 ? "right" : "left"], () => side * (x() - goal) > -0.4);
    play([], () => game.velocity.x === 0 && stands());
  };
  const jump = (...actions: Action[]) => {
    play([], stands);
    play(["up", ...actions], stands);
  };
  return { game, play, x, stands, runTo, jump };
}

test("the platformer can be won with every coin", () => {
  const { game, play, x, stands, runTo, jump } = newGame();
  runTo(5.5);
  jump();
  jump();
  assert.equal(game.world.tile(game.level.id, [5, 6]), undefined);
  runTo(9);
  jump("right");
  runTo(17.5);
  jump();
  runTo(23.5);
  jump();
  jump();
  runTo(21.5);
  assert.ok(game.player.position.y > 11, "not on the upper plank");
  play(["down"], () => game.slide!.floorBody === game.level.id);
  runTo(29.3);
  play([], () => game.ferry.position.x < 31.7);
  runTo(31.5);
  play([], () => x() > 38);
  assert.equal(game.slide!.floorBody, game.ferry.id);
  runTo(40.5);
  play(["up", "right"], () => x() > 44);
  play([], stands);
  jump();
  runTo(46);
  play([], () => game.lift.position.y < 2.9);
  runTo(48);
  play([], () => game.lift.position.y > 9.75);
  play(["right"], () => game.hasWon);
  assert.deepEqual(
    game.coins.map((coin) => coin.position),
    [],
  );
});

test("a fall puts the hero back on safe ground", () => {
  const { game, play, x, stands, runTo, jump } = newGame();
  runTo(9);
  jump("right");
  runTo(29.3);
  play([], () => game.ferry.position.x > 38);
  play(["right"], () => game.player.position.y < 0);
  play([], stands);
  assert.ok(x() > 25 && x() < 29, String(x()));
});

test("the pile's bridge holds when left alone, on a stage of any shape", () => {
  for (const aspect of [0.4, 0.8, 1.1, 1.5, 3]) {
    const { world } = pile.start(aspect);
    for (let step = 0; step < 200; step++) assert.deepEqual(world.step(DT).broken, [], `aspect ${aspect}`);
  }
});
