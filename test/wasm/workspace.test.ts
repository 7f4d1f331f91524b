import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { Workspace } from '../../src/wasm/workspace.ts';
import { borrowWorkspace } from '../../src/wasm/workspace-pool.ts';

test('a block keeps its values when the memory grows', () => {
  const workspace = new Workspace();
  const block = workspace.float64([1, 2, 3]);
  workspace.allocate(50e6);
  expect(Array.from(block.values)).toEqual([1, 2, 3]);
});

test('a reused workspace allocates zeros', () => {
  function allocateAndFill() {
    using workspace = borrowWorkspace();
    const { pointer, values } = workspace.float64(2);
    const initialValues = [...values];
    values.fill(7);
    return { pointer, initialValues };
  }
  const { pointer } = allocateAndFill();
  expect(allocateAndFill()).toEqual({ pointer, initialValues: [0, 0] });
});

test('more than 4 GiB is refused at once', () => {
  expect(() => new Workspace().allocate(5 * 2 ** 30)).toThrow(InputError);
});
