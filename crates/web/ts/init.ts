import { JostleError } from "./error.js";
import instantiate from "./wasm/jostle.js";

/** The WebAssembly module's address, or its bytes. */
export type ModuleSource = string | { readonly href: string } | ArrayBuffer | Uint8Array;

let loading: Promise<void> | undefined;
let isLoaded = false;

/**
 * Loads the WebAssembly module. Await it once, before any other call. Calling it again does no harm.
 *
 * It finds the module beside this file. If your bundler leaves that behind, serve `jostle2d/jostle.wasm` and pass its address.
 */
export function init(source?: ModuleSource): Promise<void> {
  // Bundlers look for this very expression, and copy the file that it names.
  loading ??= load(source ?? new URL("./wasm/jostle_bg.wasm", import.meta.url)).catch((cause: unknown) => {
    loading = undefined;
    throw new JostleError(`the WebAssembly module did not load: ${String(cause)}`, { cause });
  });
  return loading;
}

async function load(source: ModuleSource): Promise<void> {
  const address = typeof source === "string" ? source : "href" in source ? source.href : undefined;
  // Not an import, which bundlers would try to resolve for the browser.
  const files = (globalThis as { process?: Partial<NodeJS.Process> }).process?.getBuiltinModule?.("node:fs/promises");
  const module = address?.startsWith("file:") && files ? await files.readFile(new URL(address)) : (address ?? source);
  await instantiate({ module_or_path: module });
  isLoaded = true;
}

/** @internal */
export function requireInit(): void {
  if (!isLoaded) throw new JostleError("the WebAssembly module is not loaded; call `await init()` first");
}
