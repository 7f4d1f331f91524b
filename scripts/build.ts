import { buildBrowser } from './build-browser.ts';
import { buildLibrary } from './build-library.ts';
import { buildNode } from './build-node.ts';
import { buildWasm } from './build-wasm.ts';

await buildWasm();
await buildNode();
await buildLibrary();
await buildBrowser();
