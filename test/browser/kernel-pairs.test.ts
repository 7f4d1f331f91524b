import { expect, test } from 'vitest';
import { createAssignmentPair } from '../../src/reference/kmeans-pair.ts';

test("both sides of the playground's k-means benchmark give the same labels, each time", () => {
  const { kernel, reference } = createAssignmentPair(201, 7, 16);
  expect(new Set(reference()).size).toBe(16);
  for (let pass = 0; pass < 2; pass++) expect(Array.from(kernel())).toEqual(reference());
});
