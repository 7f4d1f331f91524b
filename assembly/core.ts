// Random numbers and elementary functions.
export * from './wasm/random';
export * from './wasm/scalars';
