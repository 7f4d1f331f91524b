import seedrandom from 'seedrandom';
import coreBinary, { type Kernels } from '#wasm/core';
import type { Workspace } from './workspace.ts';

const BUFFER_LENGTH = 128;

/** A stream named by a label such as `run:1` or `folds:7`. The same label gives the same bits everywhere. */
export class Random {
  private readonly workspace: Workspace;
  private readonly kernels: Kernels;
  private readonly seed: readonly number[];
  private readonly state: number;
  private readonly uniforms: number;
  private readonly normals: number;
  private bufferedUniformCount = 0;
  private bufferedNormalCount = 0;

  constructor(workspace: Workspace, label: string) {
    this.workspace = workspace;
    this.kernels = workspace.load(coreBinary);
    // The prefix matters: seedrandom repeats its key, so '1' and '11' alone would be one stream.
    const source = seedrandom(`yayla:${label}`);
    this.seed = Array.from({ length: 16 }, () => source.int32());
    this.state = workspace.int32(this.seed).pointer;
    this.uniforms = workspace.allocate(8 * BUFFER_LENGTH);
    this.normals = workspace.allocate(8 * BUFFER_LENGTH);
  }

  /** Resets the stream to its first value. */
  rewind(): void {
    new Int32Array(this.workspace.buffer, this.state).set(this.seed);
    this.bufferedUniformCount = 0;
    this.bufferedNormalCount = 0;
  }

  /** U[0, 1). */
  uniform(): number {
    if (this.bufferedUniformCount === 0) {
      this.fillUniform(this.uniforms, BUFFER_LENGTH);
      this.bufferedUniformCount = BUFFER_LENGTH;
    }
    return this.workspace.doubles[(this.uniforms >>> 3) + --this.bufferedUniformCount];
  }

  normal(): number {
    if (this.bufferedNormalCount === 0) {
      this.fillNormal(this.normals, BUFFER_LENGTH);
      this.bufferedNormalCount = BUFFER_LENGTH;
    }
    return this.workspace.doubles[(this.normals >>> 3) + --this.bufferedNormalCount];
  }

  /** An integer from 0 to limit - 1. */
  drawIndex(limit: number): number {
    return Math.floor(this.uniform() * limit);
  }

  /** Rounds up or down at random, so that the mean is `expected`. */
  roundStochastically(expected: number): number {
    return Math.floor(expected + this.uniform());
  }

  /** The Fisher-Yates shuffle, in place. */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items): Items {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.drawIndex(last + 1);
      const item = items[last];
      items[last] = items[other];
      items[other] = item;
    }
    return items;
  }

  /** Returns a pointer to `count` new 32-bit words in the workspace's scratch space, valid for one kernel call. */
  drawWords(count: number): number {
    const pointer = this.workspace.getScratch(4 * count);
    this.fillBytes(pointer, 4 * count);
    return pointer;
  }

  fillBytes(pointer: number, bytes: number): void {
    this.kernels.fillWords(this.state, pointer, bytes);
  }

  fillUniform(pointer: number, count: number): void {
    this.kernels.fillUniform(this.state, pointer, count);
  }

  fillNormal(pointer: number, count: number): void {
    this.kernels.fillNormal(this.state, pointer, count);
  }
}
