// Builds the package into dist/: the WebAssembly module, its glue, and the API around them.

import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const TARGET = "wasm32-unknown-unknown";

process.chdir(import.meta.dirname);

function run(command: string, ...args: string[]): string {
  return execFileSync(command, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
}

if (!existsSync(run("rustc", "--print", "target-libdir", "--target", TARGET))) {
  console.error(`This Rust cannot build WebAssembly. Run: rustup target add ${TARGET}`);
  process.exit(1);
}

const metadata = JSON.parse(run("cargo", "metadata", "--no-deps", "--format-version=1")) as {
  target_directory: string;
};
const module = join(metadata.target_directory, TARGET, "release", "jostle_web.wasm");

// Only here, and not in a configuration file, which RUSTFLAGS would override in silence.
const flags = process.env.RUSTFLAGS;
process.env.RUSTFLAGS = `${flags ?? ""} -C target-feature=+simd128`;
run("cargo", "build", "--locked", "--release", "--target", TARGET);
process.env.RUSTFLAGS = flags ?? "";

rmSync("dist", { recursive: true, force: true });
run("cargo", "run", "--locked", "--package", "jostle-bindgen", "--", module, join("dist", "wasm"));
execFileSync(process.execPath, [createRequire(import.meta.url).resolve("typescript/bin/tsc"), "--project", "ts"], {
  stdio: "inherit",
});
