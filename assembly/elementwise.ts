// The elementary functions over arrays of f64 for their tests and benchmarks.
// input, bases, exponents: IN f64[count]. output: OUT f64[count]. Each is padded to a multiple of 16 bytes.
import { Lanes } from './wasm/vector/math';

export function sinEach(input: usize, output: usize, count: i32): void {
  for (let offset: usize = 0; offset < usize(count) << 3; offset += 16)
    v128.store(output + offset, Lanes.sin(v128.load(input + offset)));
}

export function cosEach(input: usize, output: usize, count: i32): void {
  for (let offset: usize = 0; offset < usize(count) << 3; offset += 16)
    v128.store(output + offset, Lanes.cos(v128.load(input + offset)));
}

export function expEach(input: usize, output: usize, count: i32): void {
  for (let offset: usize = 0; offset < usize(count) << 3; offset += 16)
    v128.store(output + offset, Lanes.exp(v128.load(input + offset)));
}

export function logEach(input: usize, output: usize, count: i32): void {
  for (let offset: usize = 0; offset < usize(count) << 3; offset += 16)
    v128.store(output + offset, Lanes.log(v128.load(input + offset)));
}

export function tanhEach(input: usize, output: usize, count: i32): void {
  for (let offset: usize = 0; offset < usize(count) << 3; offset += 16)
    v128.store(output + offset, Lanes.tanh(v128.load(input + offset)));
}

export function powEach(bases: usize, exponents: usize, output: usize, count: i32): void {
  for (let offset: usize = 0; offset < usize(count) << 3; offset += 16) {
    v128.store(output + offset, Lanes.pow(v128.load(bases + offset), v128.load(exponents + offset)));
  }
}
