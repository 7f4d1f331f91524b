import { expect, test } from 'vitest';
import { tune as tuneInNode } from '../../../src/node/studies/tune.ts';
import { registerOptimizer } from '../../../src/optimizers/registry.ts';
import { newPopulation } from '../../../src/search/contract.ts';
import { runStudy } from '../../../src/studies/run-study.ts';
import { runRace } from '../../../src/studies/tuning/race.ts';
import { tune } from '../../../src/studies/tuning/tune.ts';

const option = { kind: 'number', min: 0, max: 4, default: 2, description: 'A test option' };

// It proposes one point, whose coordinate is a sum of its options' terms and some noise.
registerOptimizer({
  name: 'additive',
  description: 'A synthetic response',
  citation: 'none',
  options: { a: option, b: option, c: option, d: option },
  *real({ space, random }, { a, b, c, d }) {
    const member = newPopulation(space, 1);
    space.coordinates(member, 0)[0] = Math.abs(a - 3) + 2 * Math.abs(b - 1) + 1.5 * c - d + random.uniform();
    yield member;
  },
});

const createAdditiveSettings = (offset) => ({
  algorithm: 'additive',
  problems: [{ objective: { expr: `x + ${offset}`, variables: { x: [-100, 100] } } }],
  evaluations: 1,
  workers: 1,
});
const ranges = Object.fromEntries([...'abcd'].map((name) => [name, { min: 0, max: 4 }]));

test.each([0, 100, -100])('Taguchi finds the known best levels of a noisy sum near %i', async (offset) => {
  const { taguchi, best, confirmation } = await tuneInNode({
    ...createAdditiveSettings(offset),
    factors: ranges,
    runs: 4,
  });
  const expected = { a: 3, b: 1, c: 0, d: 4 };
  expect(taguchi.array).toBe('L25');
  expect(taguchi.rows.map(({ choice }) => choice)).not.toContainEqual(expected);
  expect([best, taguchi.bestByMeans]).toEqual([expected, expected]);
  expect(confirmation.verdict).toBe('better');
});

test('the race comes near those levels', async () => {
  const { best, confirmation } = await tuneInNode({
    ...createAdditiveSettings(0),
    factors: ranges,
    method: 'race',
    candidates: 150,
  });
  expect(Math.abs(best.a - 3) + Math.abs(best.b - 1) + best.c + 4 - best.d).toBeLessThan(1.5);
  expect(confirmation.verdict).toBe('better');
});

test('a race eliminates a significantly worse candidate, and retains tied ones', async () => {
  let draw = 0;
  const trial = async (choices, runs) => {
    draw += runs;
    return choices.map(({ level }) => [Array.from({ length: runs }, (_, run) => 100 * Math.floor(level) + draw + run)]);
  };
  const ranking = await runRace([{ level: 5 }, { level: 0 }, { level: 0.5 }, { level: 0 }], 12, trial);
  expect(ranking.map(({ choice, runs }) => [choice.level, runs])).toEqual([
    [0, 12],
    [0.5, 12],
    [5, 4],
  ]);
});

const small = { algorithm: 'pso', functions: ['sphere', 'shubert'], dimensions: 3, evaluations: 200, runs: 2 };

test('the study in the result repeats the confirmation, and a seed repeats the tuning', async () => {
  const settings = { ...small, factors: { inertia: [0.4, 1], iterations: [5, 20] }, options: { populationSize: 8 } };
  const [result, repeated] = [await tune(settings), await tune(settings)];
  expect({ ...repeated, seconds: 0 }).toEqual({ ...result, seconds: 0 });
  expect(result.entry).toEqual({
    algorithm: 'pso',
    label: 'pso-tuned',
    options: { populationSize: 8, inertia: 0.4 },
    iterations: 20,
  });
  const { records } = await runStudy(result.study);
  const errors = records.filter((run) => run.algorithm === 'pso' && run.problem === 'sphere').map(({ error }) => error);
  expect(errors).toEqual(result.confirmation.problems[0].defaults);
  expect(result.confirmation.evaluations).toEqual({ tuned: 168, defaults: 168 });
});

test('an abort gives the best so far, unconfirmed', async () => {
  const controller = new AbortController();
  const onProgress = ({ share }) => share > 0.3 && controller.abort();
  const result = await tune({ ...small, method: 'race', signal: controller.signal, onProgress });
  expect(result).toMatchObject({ stopReason: 'aborted', confirmation: undefined });
  expect(Object.keys(result.options)).toContain('inertia');
});

test.each([
  [{ algorithm: 'auto' }, /no options to tune/],
  [{ algorithm: undefined }, /Set algorithm/],
  [{ factors: { inertai: [0, 1] } }, /Unknown pso option "inertai"/],
  [{ factors: { inertia: [0.5, 2] } }, /inertia must be a number from 0 to 1/],
  [{ factors: { inertia: [0.5, 0.5] } }, /two different levels/],
  [{ factors: { inertia: { min: 0.9, max: 0.1 } } }, /ascending range/],
  [{ factors: { topology: { min: 0, max: 1 } } }, /factors: {"topology":\["global","ring"\]}/],
  [{ factors: { inertia: [0, 1] }, options: { inertia: 0.5 } }, /both a factor and fixed/],
  [{ method: 'race', levels: 3 }, /levels requires method: "taguchi"/],
  [{ replicates: 3 }, /replicates/],
])('%j is rejected', async (settings, message) => {
  await expect(tune({ ...small, ...settings })).rejects.toThrow(message);
});
