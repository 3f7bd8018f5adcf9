// Installs the packed package in a new project, and runs every snippet of the manual there.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { build, createServer, preview, type PreviewServer, type ViteDevServer } from "vite";

import { launch } from "./browser.ts";

const repository = join(import.meta.dirname, "../../..");
const project = mkdtempSync(join(tmpdir(), "jostle-"));
after(() => rmSync(project, { recursive: true }));

function run(command: string, ...args: string[]): string {
  return execFileSync(command, args, { cwd: project, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function write(name: string, text: string): void {
  writeFileSync(join(project, name), text);
}

write("package.json", '{ "private": true, "type": "module" }');
const tarball = run("npm", "pack", "--silent", "--ignore-scripts", join(repository, "crates/web")).trim();
run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);

const manual = readdirSync(join(repository, "docs")).filter((name) => name.endsWith(".md"));
const snippets = ["README.md", "crates/web/README.md", ...manual.map((name) => `docs/${name}`)].flatMap((page) => {
  const text = readFileSync(join(repository, page), "utf8");
  return [...text.matchAll(/^```(js|javascript|ts|typescript|html)\n(.*?)^```$/gms)].map((match) => {
    const name = `${page.replaceAll("/", "-")}-${text.slice(0, match.index).split("\n").length}`;
    const code = match[2]!;
    // A comment such as `// => 4` after a call says what it prints.
    const output = [...code.matchAll(/\/\/ => (.*)/g)].map((comment) => comment[1]!);
    return { name, code, output, isPage: match[1] === "html" };
  });
});
const programs = snippets.filter(({ isPage }) => !isPage);
const pages = snippets.filter(({ isPage }) => isPage);
assert.ok(programs.length > 1 && pages.length > 0, "the manual's snippets were not found");

for (const { name, code, output } of programs) {
  test(`${name} prints what it says, in Node`, () => {
    write(`${name}.js`, code);
    assert.deepEqual(run(process.execPath, `${name}.js`).split("\n").slice(0, -1), output);
  });
}

test("every snippet is strict TypeScript too, and the types need neither the DOM's nor Node's", () => {
  for (const { name, code } of programs) write(`${name}.ts`, code);
  write("console.d.ts", "declare const console: { log(...values: unknown[]): void };");
  const strict = { strict: true, exactOptionalPropertyTypes: true, noEmit: true };
  write(
    "tsconfig.json",
    JSON.stringify({ compilerOptions: { ...strict, lib: ["es2022"], module: "nodenext", types: [] } }),
  );
  execFileSync(process.execPath, [join(repository, "node_modules/typescript/bin/tsc")], {
    cwd: project,
    stdio: "inherit",
  });
});

test("the installed copy gives the same bits as native Rust", () => {
  copyFileSync(join(import.meta.dirname, "twin.ts"), join(project, "twin.mts"));
  const program =
    'import { compareWithNative } from "./twin.mts"; console.log(await compareWithNative(process.argv[1]));';
  const loader = import.meta.resolve("tsx");
  const matched = run(process.execPath, "--import", loader, "--input-type=module", "-e", program, import.meta.dirname);
  assert.ok(Number(matched) > 1000, matched);
});

test("it can be required from CommonJS", { skip: !process.features.require_module && "this Node cannot" }, () => {
  write("required.cjs", 'const j = require("jostle2d"); j.init().then(() => console.log(new j.World().size));');
  assert.equal(run(process.execPath, "--no-warnings", "required.cjs"), "0\n");
});

test("it runs in Chromium: with no bundler, and under Vite's server and its build", async (context) => {
  const browser = await launch();
  context.after(() => browser.close());
  const check = async (server: PreviewServer | ViteDevServer, path: string, output: string[]) => {
    context.after(() => server.close());
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    const printed: string[] = [];
    const finished = new Promise((resolve, reject) => {
      page.on("pageerror", reject);
      page.on("console", (message) => {
        if (message.type() === "log" && printed.push(message.text()) === output.length) resolve(printed);
      });
      setTimeout(reject, 120_000, new Error(`${path} printed too little`)).unref();
    });
    assert.deepEqual((await Promise.all([finished, page.goto(server.resolvedUrls!.local[0]! + path)]))[0], output);
    await page.close();
  };
  const address = { host: "127.0.0.1", port: 0 };
  const config = { root: project, logLevel: "error", configFile: false, preview: address, server: address } as const;

  for (const { name, code, output } of pages) {
    write(`${name}.html`, code);
    await check(await preview({ ...config, build: { outDir: "." } }), `${name}.html`, output);
  }
  const { name, code, output } = programs[0]!;
  write(`${name}.js`, code);
  write("index.html", `<script type="module" src="./${name}.js"></script>`);
  await check(await (await createServer({ ...config, optimizeDeps: { entries: "index.html" } })).listen(), "", output);
  await build(config);
  await check(await preview(config), "", output);

  // As for a bundler that leaves the module behind.
  copyFileSync(
    run(process.execPath, "-p", 'require.resolve("jostle2d/jostle.wasm")').trim(),
    join(project, "moved.wasm"),
  );
  write("moved.html", pages[0]!.code.replace("init()", 'init("./moved.wasm")'));
  rmSync(join(project, "node_modules/jostle2d/dist/wasm/jostle_bg.wasm"));
  await check(await preview({ ...config, build: { outDir: "." } }), "moved.html", pages[0]!.output);
});
