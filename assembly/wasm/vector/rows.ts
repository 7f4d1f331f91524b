// A population is `count` rows of `rowBytes` (a multiple of 16, padded with zeros) and a (cost, violation) pair for each.

export function getRowAddress(rows: usize, index: i32, rowBytes: usize): usize {
  return rows + usize(index) * rowBytes;
}

export function getScoreAddress(scores: usize, index: i32): usize {
  return scores + (usize(index) << 4);
}

export function loadIndex(indices: usize, position: i32): i32 {
  return load<i32>(indices + (usize(position) << 2));
}

export function loadCost(score: usize): f64 {
  return load<f64>(score);
}

export function loadViolation(score: usize): f64 {
  return load<f64>(score, 8);
}

/**
 * Orders scores by lower violation, then by lower cost (Deb's feasibility rule).
 * @param score IN f64[2]: (cost, violation)
 * @param other IN f64[2]
 */
export function isBetter(score: usize, other: usize): bool {
  const violation = loadViolation(score);
  const otherViolation = loadViolation(other);
  // Bitwise operators, because a branch here is unpredictable.
  return bool(
    i32(violation < otherViolation) | (i32(violation == otherViolation) & i32(loadCost(score) < loadCost(other))),
  );
}

/**
 * A loop, because memory.copy calls into the host, which costs more than copying a short row.
 * @param target OUT u8[rowBytes]
 * @param source IN u8[rowBytes]
 */
export function copyRow(target: usize, source: usize, rowBytes: usize): void {
  for (let offset: usize = 0; offset < rowBytes; offset += 16) v128.store(target + offset, v128.load(source + offset));
}
