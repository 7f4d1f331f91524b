import { getRowAddress } from '../../wasm/vector/rows';
import { reserveArray } from '../layout';
import { getEntry, setEntry } from '../linear-algebra/products';

/** Key-value pairs in ascending order of key. */
@unmanaged
export class SortedPairs {
  /** INOUT f64[capacity] */
  keys: usize;
  /** INOUT f64[capacity] */
  values: usize;
  count: i32;

  layOut(capacity: i32): void {
    this.keys = reserveArray(capacity, 8);
    this.values = reserveArray(capacity, 8);
  }

  /** The number of keys <= `key`, by binary search. */
  findUpperBound(key: f64): i32 {
    let low = 0;
    for (let high = this.count; low < high;) {
      const middle = (low + high) >> 1;
      if (key < getEntry(this.keys, middle)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** Inserts a pair, and truncates to `limit` pairs. */
  insert(key: f64, value: f64, limit: i32): void {
    if (this.count == limit && !(key < getEntry(this.keys, limit - 1))) return;
    const index = this.findUpperBound(key);
    this.count = min(this.count + 1, limit);
    shiftEntries(this.keys, index, this.count);
    shiftEntries(this.values, index, this.count);
    setEntry(this.keys, index, key);
    setEntry(this.values, index, value);
  }
}

/** Moves the entries from `index` up by one. `count` is the resulting length. */
function shiftEntries(row: usize, index: i32, count: i32): void {
  let lastIndex = count - 1;
  for (; lastIndex - 2 >= index; lastIndex -= 2)
    v128.store(getRowAddress(row, lastIndex - 1, 8), v128.load(getRowAddress(row, lastIndex - 2, 8)));
  if (lastIndex > index) setEntry(row, lastIndex, getEntry(row, index));
}
