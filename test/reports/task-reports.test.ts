import { expect, test } from 'vitest';
import * as yayla from '../../src/index.ts';

const rows = Array.from({ length: 40 }, (_, row) => ({ age: row, noise: (row * 7) % 5, plan: row < 20 ? 'a' : 'b' }));
const minimizeSphere = () => yayla.minimize({ objective: ([x]) => x * x, bounds: [[-1, 1]], evaluations: 50 });

test.each([
  ['optimize', yayla.optimizeText, yayla.optimizeReport, minimizeSphere, 'Minimised over 1 variable'],
  ['selection', yayla.selectionText, yayla.selectionReport, () => yayla.selectFeatures(rows), 'age'],
  ['cluster', yayla.clusterText, yayla.clusterReport, () => yayla.cluster(rows, { k: 2 }), '2 clusters of 40 rows'],
  ['rules', yayla.rulesText, yayla.rulesReport, () => yayla.learnRules(rows), 'THEN plan = '],
])('the result of %s alone gives its text, and a document for a page', async (_, toText, toReport, run, phrase) => {
  const result = await run();
  const text = toText(result);
  const page = await yayla.renderPage(toReport(result));
  for (const output of [text, page]) {
    expect(output).toContain(phrase);
    expect(output).not.toMatch(/undefined|NaN/);
  }
});
