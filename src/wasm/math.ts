// JavaScript engines round these functions, and `**`, differently. Code that affects a search's result uses the WASM versions.
import coreBinary, { type Kernels } from '#wasm/core';
import { Workspace } from './workspace.ts';

let kernels: Kernels | undefined;

function loadKernels(): Kernels {
  kernels ??= new Workspace().load(coreBinary);
  return kernels;
}

export const sin = (x: number): number => loadKernels().sin(x);
export const cos = (x: number): number => loadKernels().cos(x);
export const exp = (x: number): number => loadKernels().exp(x);
export const log = (x: number): number => loadKernels().log(x);
export const pow = (x: number, y: number): number => loadKernels().pow(x, y);
