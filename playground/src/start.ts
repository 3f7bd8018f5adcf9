// What a visitor needs in order to use jostle. The program is that of the package's README, which the tests run.

import readme from "../../crates/web/README.md?raw";

const program = /^```js\n(.*?)^```/ms.exec(readme)?.[1] ?? "";

export const GETTING_STARTED = `// In a clone of jostle:  npm install && npm pack --workspace jostle2d
// In your own project:   npm install path/to/jostle/jostle2d-*.tgz
// The clone's README has the manual, and the ways in from Rust, Python and Bevy.

${program}`;
