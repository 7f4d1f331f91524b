// Reduces each row's eight quantized distances to one u64. Its 16-bit fields, most significant first, are: the minimum
// distance, its slot, the complement of a lower bound for the other seven centers, and a lower bound for all eight. The
// minimum u64 over the groups therefore identifies the nearest center.

import { toDistances } from './nearest';
import { getPackedNearest, getPanelHalfSquares } from './thread-scratch';

/** Replaces the three lowest bits with each center's lane, so that the minimum also gives the argmin. */
function loadTagged(address: usize, lanes: v128): v128 {
  return v128.or(v128.and(v128.load(address), i32x4.splat(~7)), lanes);
}

export function interleaveLow(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 0, 4, 1, 5);
}

export function interleaveHigh(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 2, 6, 3, 7);
}

export function concatLow(a: v128, b: v128): v128 {
  return v128.shuffle<i64>(a, b, 0, 2);
}

export function concatHigh(a: v128, b: v128): v128 {
  return v128.shuffle<i64>(a, b, 1, 3);
}

function minLanes(a: v128, b: v128): v128 {
  return i32x4.min_s(a, b);
}

function maxLanes(a: v128, b: v128): v128 {
  return i32x4.max_s(a, b);
}

/**
 * A tournament reduction of eight values, for four rows at once. It writes four minima and then four second minima over
 * each four entries of `getPackedNearest()`.
 */
function findTwoSmallest(length: i32): void {
  const lowLanes = i32x4(0, 1, 2, 3);
  const highLanes = i32x4(4, 5, 6, 7);
  const end = getPackedNearest().getAddress(length);
  let output = getPackedNearest().getAddress(0);
  let address = getPanelHalfSquares();
  do {
    let low = loadTagged(address, lowLanes);
    let high = loadTagged(address + 16, highLanes);
    const minA = minLanes(low, high);
    const secondA = maxLanes(low, high);
    low = loadTagged(address + 32, lowLanes);
    high = loadTagged(address + 48, highLanes);
    const minB = minLanes(low, high);
    const secondB = maxLanes(low, high);
    low = interleaveLow(minA, minB);
    high = interleaveHigh(minA, minB);
    const minAB = minLanes(low, high);
    const secondAB = minLanes(
      maxLanes(low, high),
      minLanes(interleaveLow(secondA, secondB), interleaveHigh(secondA, secondB)),
    );

    low = loadTagged(address + 64, lowLanes);
    high = loadTagged(address + 80, highLanes);
    const minC = minLanes(low, high);
    const secondC = maxLanes(low, high);
    low = loadTagged(address + 96, lowLanes);
    high = loadTagged(address + 112, highLanes);
    const minD = minLanes(low, high);
    const secondD = maxLanes(low, high);
    low = interleaveLow(minC, minD);
    high = interleaveHigh(minC, minD);
    const minCD = minLanes(low, high);
    const secondCD = minLanes(
      maxLanes(low, high),
      minLanes(interleaveLow(secondC, secondD), interleaveHigh(secondC, secondD)),
    );

    low = concatLow(minAB, minCD);
    high = concatHigh(minAB, minCD);
    v128.store(output, minLanes(low, high));
    v128.store(
      output,
      minLanes(maxLanes(low, high), minLanes(concatLow(secondAB, secondCD), concatHigh(secondAB, secondCD))),
      16,
    );
    address += 128;
    output += 32;
  } while (output < end);
}

/** Fills `getPackedNearest()`. One fused loop would have too long a dependency chain for iterations to overlap. */
export function packGroupNearest(length: i32, firstSlot: i32, errorBound: i32): void {
  findTwoSmallest(length);
  const slots = i32x4.splat(firstSlot);
  const errorBounds = i32x4.splat(errorBound);
  const end = getPackedNearest().getAddress(length);
  let address = getPackedNearest().getAddress(0);
  do {
    const minima = v128.load(address);
    const nearest = inline.always(toDistances(minima));
    const otherBounds = i16x8.sub_sat_u(inline.always(toDistances(v128.load(address, 16))), errorBounds);
    const highWords = v128.or(i32x4.shl(nearest, 16), v128.or(v128.and(minima, i32x4.splat(7)), slots));
    const lowWords = v128.or(i32x4.shl(v128.not(otherBounds), 16), i16x8.sub_sat_u(nearest, errorBounds));
    v128.store(address, interleaveLow(lowWords, highWords));
    v128.store(address, interleaveHigh(lowWords, highWords), 16);
    address += 32;
  } while (address < end);
}
