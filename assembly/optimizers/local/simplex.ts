// The Nelder-Mead operations (src/optimizers/local/nelder-mead.ts). A vertex is an unbounded offset from `origin`, in
// units of the widths. Only its evaluated copy is transformed into the bounds, so no bound makes the simplex
// degenerate.
import { copyMember } from '../../search/members';
import { rankScores } from '../../search/ranking';
import { add, sub } from '../../wasm/vector/f64x2';
import { copyRow, getRowAddress, getScoreAddress, isBetter, loadIndex } from '../../wasm/vector/rows';
import { Bounds, invertBoundsTransform, transformIntoBounds } from '../bounds';
import { beginLayout, endLayout, reserveArray } from '../layout';
import { clearRow, combineRows, getEntry, setEntry } from '../linear-algebra/products';

@unmanaged
class Simplex {
  /** IN */
  bounds: Bounds;
  vertexCount: i32 = 0;
  /** INOUT f64[n] */
  origin: usize = 0;
  /** INOUT f64[n + 1][n] */
  vertices: usize = 0;
  /** INOUT f64[n + 1][2] */
  scores: usize;
  /** INOUT i32[2][n + 1]: vertex indices, best first, then scratch for sorting. */
  order: usize = 0;
  /** INOUT f64[n]: running sum of the vertices. */
  sum: usize = 0;
  /** Replacements since `sum` was recomputed. */
  replacementCount: i32 = 0;
  /** INOUT f64[2][n] */
  trialVertices: usize = 0;
  /** OUT f64[2][n]: `trialVertices` transformed into the bounds. */
  trials: usize;
  /** IN f64[2][2] */
  trialScores: usize;

  getVertex(index: i32): usize {
    return getRowAddress(this.vertices, index, this.bounds.rowBytes);
  }

  get bestIndex(): i32 {
    return loadIndex(this.order, 0);
  }

  get worstIndex(): i32 {
    return loadIndex(this.order, this.vertexCount - 1);
  }

  isVertexWorse(rank: i32, trial: i32): bool {
    return isBetter(
      getScoreAddress(this.trialScores, trial),
      getScoreAddress(this.scores, loadIndex(this.order, rank)),
    );
  }

  writePoints(rows: usize, vertices: usize, count: i32): void {
    transformIntoBounds(changetype<usize>(this.bounds), rows, this.origin, this.bounds.widths, vertices, count);
  }
}

/**
 * See layout.ts for `buffer` and the result.
 * @param state INOUT Simplex
 */
export function layOutSimplex(state: usize, buffer: usize): f64 {
  const simplex = changetype<Simplex>(state);
  const rowBytes = simplex.bounds.rowBytes;
  beginLayout(buffer);
  simplex.vertexCount = simplex.bounds.dimensions + 1;
  simplex.origin = reserveArray(1, rowBytes);
  simplex.vertices = reserveArray(simplex.vertexCount, rowBytes);
  simplex.order = reserveArray(simplex.vertexCount, 8);
  simplex.sum = reserveArray(1, rowBytes);
  simplex.trialVertices = reserveArray(2, rowBytes);
  return endLayout();
}

/**
 * Creates one vertex at `start` and one along each axis.
 * @param state INOUT Simplex
 * @param rows OUT f64[n + 1][n]: the points to evaluate
 * @param start IN f64[n]
 */
export function buildSimplex(state: usize, rows: usize, start: usize, edgeLength: f64): void {
  const simplex = changetype<Simplex>(state);
  const bounds = simplex.bounds;
  invertBoundsTransform(bounds, simplex.origin, start);
  for (let axis = 0; axis < bounds.dimensions; axis++) {
    const width = getEntry(bounds.widths, axis);
    const isInLowerHalf = getEntry(bounds.upper, axis) - getEntry(simplex.origin, axis) > width / 2;
    const edge = max(edgeLength, getEntry(bounds.steps, axis) / width);
    setEntry(simplex.getVertex(axis + 1), axis, isInLowerHalf ? edge : -edge);
  }
  simplex.writePoints(rows, simplex.vertices, simplex.vertexCount);
}

/**
 * Moves the best vertex to index 0, and scales the others' offsets from it by `shrinkage`.
 * @param state INOUT Simplex
 * @param rows OUT f64[n][n]: the points to evaluate, for vertices 1 to n
 */
export function shrinkSimplex(state: usize, rows: usize, shrinkage: f64): void {
  const simplex = changetype<Simplex>(state);
  const rowBytes = simplex.bounds.rowBytes;
  copyRow(simplex.trialVertices, simplex.getVertex(simplex.bestIndex), rowBytes);
  copyRow(simplex.getVertex(simplex.bestIndex), simplex.vertices, rowBytes);
  copyMember(
    simplex.vertices,
    simplex.scores,
    simplex.trialVertices,
    getScoreAddress(simplex.scores, simplex.bestIndex),
    rowBytes,
  );
  for (let index = 1; index < simplex.vertexCount; index++) {
    combineRows(
      simplex.getVertex(index),
      shrinkage,
      simplex.getVertex(index),
      1 - shrinkage,
      simplex.vertices,
      rowBytes,
    );
  }
  simplex.writePoints(rows, simplex.getVertex(1), simplex.vertexCount - 1);
  simplex.replacementCount = 0;
}

/**
 * Writes trial 0: the worst vertex reflected through the centroid of the others.
 * @param state INOUT Simplex
 */
export function reflectWorst(state: usize): void {
  const simplex = changetype<Simplex>(state);
  const rowBytes = simplex.bounds.rowBytes;
  // Recompute after a rescoring, and every n + 1 replacements to limit roundoff in the running sum.
  if (simplex.replacementCount == 0) {
    rankScores(
      simplex.scores,
      simplex.vertexCount,
      simplex.order,
      getRowAddress(simplex.order, simplex.vertexCount, 4),
    );
    clearRow(simplex.sum, rowBytes);
    for (let index = 0; index < simplex.vertexCount; index++)
      combineRows(simplex.sum, 1, simplex.sum, 1, simplex.getVertex(index), rowBytes);
  }
  writeTrial(simplex, 0, 1);
}

/**
 * Writes trial 1: centroid + coefficient * (centroid - worst vertex).
 * @param state INOUT Simplex
 */
export function writeSecondTrial(state: usize, coefficient: f64): void {
  writeTrial(changetype<Simplex>(state), 1, coefficient);
}

function writeTrial(simplex: Simplex, trial: i32, coefficient: f64): void {
  const rowBytes = simplex.bounds.rowBytes;
  const vertex = getRowAddress(simplex.trialVertices, trial, rowBytes);
  const sumWeight = (1 + coefficient) / simplex.bounds.dimensions;
  combineRows(
    vertex,
    sumWeight,
    simplex.sum,
    -coefficient - sumWeight,
    simplex.getVertex(simplex.worstIndex),
    rowBytes,
  );
  simplex.writePoints(getRowAddress(simplex.trials, trial, rowBytes), vertex, 1);
}

/**
 * How many of the best, second worst and worst vertices are worse than `trial`.
 * @param state IN Simplex
 */
export function countWorseVertices(state: usize, trial: i32): i32 {
  const simplex = changetype<Simplex>(state);
  const last = simplex.vertexCount - 1;
  return (
    i32(simplex.isVertexWorse(0, trial)) +
    i32(simplex.isVertexWorse(last - 1, trial)) +
    i32(simplex.isVertexWorse(last, trial))
  );
}

/**
 * Replaces the worst vertex by `trial`. Returns whether that is the new best vertex.
 * @param state INOUT Simplex
 */
export function replaceWorst(state: usize, trial: i32): bool {
  const simplex = changetype<Simplex>(state);
  const rowBytes = simplex.bounds.rowBytes;
  const vertex = getRowAddress(simplex.trialVertices, trial, rowBytes);
  const index = simplex.worstIndex;
  const worst = simplex.getVertex(index);
  for (let offset: usize = 0; offset < rowBytes; offset += 16) {
    const sum = simplex.sum + offset;
    v128.store(sum, add(sub(v128.load(sum), v128.load(worst + offset)), v128.load(vertex + offset)));
  }
  copyMember(
    worst,
    getScoreAddress(simplex.scores, index),
    vertex,
    getScoreAddress(simplex.trialScores, trial),
    rowBytes,
  );
  let rank = simplex.vertexCount - 1;
  for (; rank > 0 && simplex.isVertexWorse(rank - 1, trial); rank--) {
    store<i32>(getRowAddress(simplex.order, rank, 4), loadIndex(simplex.order, rank - 1));
  }
  store<i32>(getRowAddress(simplex.order, rank, 4), index);
  if (++simplex.replacementCount == simplex.vertexCount) simplex.replacementCount = 0;
  return rank == 0;
}
