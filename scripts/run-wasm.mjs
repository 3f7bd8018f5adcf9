// Runs a wasm32-unknown-unknown program's `main`, and exits with its status.
import { readFileSync } from "node:fs";

const host = {
  print_line(start, length) {
    console.log(Buffer.from(instance.exports.memory.buffer, start >>> 0, length).toString());
  },
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
process.exitCode = instance.exports.main(0, 0);
