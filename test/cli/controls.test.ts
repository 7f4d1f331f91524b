import { expect, test } from 'vitest';
import { formatTimeLeft } from '../../src/cli/controls.ts';

test('the time left keeps all its digits, and may be unknown', () => {
  expect([119, 150, 111 * 3600, 'NULL', 'INF'].map(formatTimeLeft)).toEqual(['119 s', '3 min', '111 h', '?', '?']);
});
