import assert from "node:assert/strict";
import { test } from "node:test";

import { colors } from "../src/colors.ts";
import { address, devices, open, type Region, Visitor } from "./visitor.ts";

for (const device of devices) {
  test(`each classic test flips when its shape is dragged, by ${device}`, async (context) => {
    const visitor = await Visitor.arrive(context, device, "Shapes");
    const before = await visitor.read();
    await visitor.screenshot("shapes");
    assert.deepEqual(before, { pointInRect: "true", circleCircle: "false", rectRect: "true", rectCircle: "false" });
    for (const [index, [name, verdict]] of Object.entries(before).entries()) {
      const left = (index % 2) / 2;
      const top = (index >> 1) / 2;
      // Below the card's words, which have the same colors.
      const card: Region = [left, top + 0.11, left + 0.5, top + 0.5];
      const overlaps = verdict === "true";
      await visitor.press(await visitor.find(overlaps ? colors.pink : colors.teal, card));
      await visitor.move(
        await (overlaps ? visitor.pointOf("canvas", left + 0.45, top + 0.08) : visitor.find(colors.violet, card)),
      );
      await visitor.wait(2);
      await visitor.release();
      assert.equal((await visitor.read())[name], String(!overlaps), name);
    }
  });

  test(`the swarm's slider sets the count, and a press clears a space, by ${device}`, async (context) => {
    const visitor = await Visitor.arrive(context, device, "Swarm");
    const { page } = visitor;
    assert.equal((await visitor.read()).Bodies, "10,000");
    await visitor.screenshot("swarm");
    if (device === "keys") {
      await page.getByRole("slider").focus();
      for (let stop = 0; stop < 5; stop++) await page.keyboard.press("ArrowLeft");
      await page.keyboard.press("Shift+Tab");
    } else {
      await visitor.click("[type=range]", 0.25);
    }
    const { Bodies, Contacts } = await visitor.read();
    assert.match(Bodies!, /^[12],000$/);
    assert.ok(parseInt(Contacts!) > 100, Contacts);

    // Beside the middle, which the keys' cursor covers.
    const emptiness = async () => (await visitor.find(colors.stage, [0.525, 0.44, 0.6, 0.56])).share;
    assert.ok((await emptiness()) < 0.9, "there were no discs to begin with");
    await visitor.press(await visitor.pointOf("canvas"));
    await visitor.wait(90);
    assert.ok((await emptiness()) > 0.97, "the discs stayed");
  });

  test(`the pile's ball can be swung, and a hard pull breaks a joint, by ${device}`, async (context) => {
    const visitor = await Visitor.arrive(context, device, "Pile");
    await visitor.wait(90);
    await visitor.screenshot("pile");
    const ball = await visitor.find(colors.amber);
    await visitor.press(ball);
    await visitor.move({ x: ball.x - 40, y: ball.y - 20 });
    await visitor.wait(20);
    const held = await visitor.read();
    assert.ok(parseInt(held["Your pull"]!) > 0, "nothing was held");
    assert.equal(held.Broken, "0");
    assert.ok(Math.abs((await visitor.find(colors.amber)).x - (ball.x - 40)) < 15, "the ball did not follow");

    await visitor.move(await visitor.pointOf("canvas", 0.5, 0.99));
    await visitor.wait(30);
    await visitor.release();
    const after = await visitor.read();
    assert.equal(after["Your pull"], "0 N");
    assert.notEqual(after.Broken, "0");
  });

  test(`the platformer's hero runs, takes coins and jumps, by ${device}`, async (context) => {
    const visitor = await Visitor.arrive(context, device, "Platformer");
    assert.equal((await visitor.read())["Standing on"], "ground");
    await visitor.screenshot("platformer");
    await visitor.hold("Right", 52);
    assert.match((await visitor.read()).Coins!, /^2 of/);
    await visitor.hold("Left", 10);
    await visitor.hold("Up", 2);
    const jumping = await visitor.read();
    assert.equal(jumping["Standing on"], "air");
    const [x, y] = jumping.Position!.split(",").map(Number);
    assert.ok(x! < 8.8 && y! > 4, jumping.Position);
  });
}

test("two fingers run and jump at once", async (context) => {
  const visitor = await Visitor.arrive(context, "touch", "Platformer");
  await visitor.wait(10);
  const right = await visitor.pointOf("[data-action=right]");
  await visitor.touch("touchStart", [right]);
  await visitor.touch("touchStart", [right, await visitor.pointOf("[data-action=up]")]);
  await visitor.wait(8);
  const [x, y] = (await visitor.read()).Position!.split(",").map(Number);
  assert.ok(x! > 2.9 && y! > 4, `${x}, ${y}`);
});

test("pause holds a scene, restart begins it again, and its source can be read", async (context) => {
  const visitor = await Visitor.arrive(context, "mouse", "Platformer");
  const start = (await visitor.read()).Position;
  await visitor.click("#pause");
  await visitor.holdKey("KeyD", 20);
  assert.equal((await visitor.read()).Position, start);
  await visitor.click("#pause");
  // Space must now jump, and not press the button again.
  await visitor.holdKey("Space", 2);
  assert.equal((await visitor.read())["Standing on"], "air");
  await visitor.holdKey("KeyD", 20);
  await visitor.click("#restart");
  assert.equal((await visitor.read()).Position, start);
  await visitor.click("#show-source");
  assert.match(await visitor.page.getByRole("dialog").innerText(), /moveAndSlide/);
  await visitor.page.keyboard.press("Escape");
  await visitor.click("#show-start");
  assert.match(await visitor.page.getByRole("dialog").innerText(), /npm install.*new World/s);
});

test("on a real clock, 100,000 bodies show the time of a step", async (context) => {
  const page = await open(context, "mouse");
  await page.goto(address);
  await page.getByRole("slider").press("End");
  await page.locator("#readouts", { hasText: /^Step(?!0\.00)\d+\.\d\d msBodies100,000Contacts[1-9]/ }).waitFor();
});

test("a module that does not load is explained", async (context) => {
  const page = await open(context, "mouse");
  await page.route("**/*.wasm", (route) => route.fulfill({ contentType: "application/wasm", body: "none" }));
  await page.goto(address);
  await page.locator("#notice", { hasText: "did not load" }).waitFor();
});
