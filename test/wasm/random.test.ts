import { expect, test } from 'vitest';
import coreBinary from '#wasm/core';
import { Random } from '../../src/wasm/random.ts';
import { Workspace } from '../../src/wasm/workspace.ts';

const workspace = new Workspace();
const computeMoment = (values, power) => values.reduce((sum, value) => sum + value ** power, 0) / values.length;

test("the words are those of NumPy's SFC64", () => {
  const [state, output] = [workspace.allocate(64), workspace.allocate(1600)];
  const seed = [0x0123456789abcdefn, 0xfedcba9876543210n, 0xdeadbeefcafef00dn, 1n];
  new BigUint64Array(workspace.buffer, state, 8).set(seed.flatMap((word) => [0n, word]));
  workspace.load(coreBinary).fillWords(state, output, 1600);
  const words = new BigUint64Array(workspace.buffer, output, 200);
  expect([words[3], words[199]]).toEqual([0xd2df177d4851690dn, 0xf5825230d33c7baen]);
});

test('uniforms and normals have the right moments', () => {
  const random = new Random(workspace, 'moments');
  const uniforms = Array.from({ length: 400_000 }, () => random.uniform());
  const normals = Array.from({ length: 400_000 }, () => random.normal());
  expect(computeMoment(uniforms, 1)).toBeCloseTo(1 / 2, 2);
  expect(computeMoment(uniforms, 2)).toBeCloseTo(1 / 3, 2);
  expect(computeMoment(normals, 1)).toBeCloseTo(0, 2);
  expect(computeMoment(normals, 2)).toBeCloseTo(1, 1);
  expect(computeMoment(normals, 4)).toBeCloseTo(3, 1);
});

test('normals have the right tails, and the two of a pair are independent', () => {
  const normals = workspace.float64(1_000_000);
  new Random(workspace, 'tails').fillNormal(normals.pointer, normals.length);
  const { values } = normals;
  const expectFraction = (predicate, fraction) =>
    expect(Math.abs(values.filter(predicate).length - 1e6 * fraction)).toBeLessThan(5 * Math.sqrt(1e6 * fraction));
  // P(Z > z), from tables.
  for (const [z, fraction] of [
    [0, 0.5],
    [0.5, 0.308538],
    [1, 0.158655],
    [2, 0.02275],
    [3, 0.00135],
    [4, 3.167e-5],
  ]) {
    expectFraction((value) => value > z, fraction);
    expectFraction((value) => value < -z, fraction);
  }
  expectFraction((value, index) => value > 1 && values[index ^ 4] < -0.5, 0.158655 * 0.308538);
});

test('labels that repeat each other give different streams', () => {
  const firstValues = ['1', '11', '111', '1'].map((label) => new Random(workspace, label).uniform());
  expect(new Set(firstValues).size).toBe(3);
});
