// Typed views of pointers, so that kernels index arrays instead of shifting addresses.

@unmanaged
export class ArrayView<T> {
  @inline
  @operator('[]')
  get(index: i32): T {
    return load<T>(changetype<usize>(this) + (usize(index) << alignof<T>()));
  }

  @inline
  @operator('[]=')
  set(index: i32, value: T): void {
    store<T>(changetype<usize>(this) + (usize(index) << alignof<T>()), value);
  }

  @inline
  getAddress(index: i32): usize {
    return changetype<usize>(this) + (usize(index) << alignof<T>());
  }
}

export function asArrayView<T>(pointer: usize): ArrayView<T> {
  return changetype<ArrayView<T>>(pointer);
}

/** u8[256][8]: for each 8-bit mask, the indices of its set bits. */
const SET_BIT_INDICES = memory.data(256 * 8, 16);
for (let mask = 0; mask < 256; mask++) {
  let address = SET_BIT_INDICES + 8 * mask;
  for (let bits = mask; bits != 0; bits &= bits - 1) store<u8>(address++, ctz(bits));
}

/** Appends `base + lane` for each true lane of the eight in `lanes`, without a branch. Returns the new length. */
export function appendLanes(list: ArrayView<u16>, length: i32, lanes: v128, base: v128): i32 {
  const mask = i16x8.bitmask(lanes);
  v128.store(list.getAddress(length), i16x8.add(v128.load8x8_u(SET_BIT_INDICES + (usize(mask) << 3)), base));
  return length + popcnt(mask);
}
