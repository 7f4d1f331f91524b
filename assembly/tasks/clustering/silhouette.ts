// Silhouettes (Rousseeuw 1987). Rows are sorted by cluster, and cluster c is the rows from starts[c] to starts[c + 1].
import { ArrayView, asArrayView } from './arrays';
import { GROUP_SIZE } from './partition';
import { Points } from './points';
import { computeFullPanel, getPanelBytes, listAllRows, writePanelLane } from './products';
import { BLOCK_ROWS, getListedRows, getPanelHalfSquares } from './thread-scratch';

/** An estimate requires mean distances of at least this multiple of `errorBound`. */
const MIN_MEAN_TO_ERROR_RATIO: f64 = 100;

/**
 * `sums[c * stride]` is the sum of distances from `row` to cluster c. Returns NaN if both means are below `minMean`.
 */
function computeSilhouetteFromSums(
  row: i32,
  starts: ArrayView<i32>,
  k: i32,
  sums: ArrayView<f64>,
  stride: i32,
  minMean: f64,
): f64 {
  let meanIntraDistance: f64 = -1;
  let meanNearestDistance = Infinity;
  for (let cluster = 0; cluster < k; cluster++) {
    const size = starts[cluster + 1] - starts[cluster];
    const isAssigned = starts[cluster] <= row && row < starts[cluster + 1];
    if (isAssigned && size > 1) meanIntraDistance = sums[cluster * stride] / f64(size - 1);
    else if (!isAssigned && size > 0)
      meanNearestDistance = min(meanNearestDistance, sums[cluster * stride] / f64(size));
  }
  // The silhouette is 0 in a singleton cluster, or if there is no other cluster.
  if (meanIntraDistance < 0 || meanNearestDistance == Infinity) return 0;
  if (max(meanNearestDistance, meanIntraDistance) < minMean) return NaN;
  return meanNearestDistance == meanIntraDistance
    ? 0
    : (meanNearestDistance - meanIntraDistance) / max(meanNearestDistance, meanIntraDistance);
}

/**
 * The silhouette of `row`.
 * @param points IN
 * @param starts IN i32[k + 1]
 * @param sums SCRATCH f64[k]
 */
export function computeExactSilhouette(
  points: Points,
  starts: ArrayView<i32>,
  k: i32,
  row: i32,
  sums: ArrayView<f64>,
): f64 {
  const values = points.getRowAddress(row);
  for (let cluster = 0; cluster < k; cluster++) {
    let sum: f64 = 0;
    for (let other = starts[cluster], end = starts[cluster + 1]; other < end; other++) {
      sum += sqrt(points.computeSquaredDistance(values, points.getRowAddress(other)));
    }
    sums[cluster] = sum;
  }
  return computeSilhouetteFromSums(row, starts, k, sums, 1, 0);
}

function toFloatDistances(halfSquares: v128): v128 {
  const halves = f32x4.convert_i32x4_s(i32x4.max_s(halfSquares, i32x4.splat(0)));
  return f32x4.sqrt(f32x4.add(halves, halves));
}

/**
 * Adds to `sums` the quantized distances from the block's unclipped rows to each query row in `panel`.
 * @param points IN
 * @param panel IN i32[pairCount + 1][8]
 * @param sums INOUT f64[8]
 */
export function addDistances(points: Points, panel: usize, firstRow: i32, rowCount: i32, sums: ArrayView<f64>): void {
  computeFullPanel(points, panel, firstRow, getListedRows(), rowCount);
  let low = f32x4.splat(0);
  let high = low;
  const halfSquares = getPanelHalfSquares();
  for (let row = 0; row < rowCount; row++) {
    if (points.halfNorms[firstRow + row] >= points.clipHalfNorm) continue;
    low = f32x4.add(low, toFloatDistances(v128.load(halfSquares + (usize(row) << 5))));
    high = f32x4.add(high, toFloatDistances(v128.load(halfSquares + (usize(row) << 5), 16)));
  }
  v128.store(halfSquares, low);
  v128.store(halfSquares, high, 16);
  for (let lane = 0; lane < GROUP_SIZE; lane++) sums[lane] += asArrayView<f32>(halfSquares)[lane];
}

/**
 * The sum of the silhouettes of `queryCount` rows (at most eight) at intervals of `step`, from quantized distances
 * where those are precise enough.
 * @param points INOUT
 * @param starts IN i32[k + 1]
 * @param scratch SCRATCH f64[9 * k], followed by two panels
 */
export function estimateSilhouettes(
  points: Points,
  starts: ArrayView<i32>,
  k: i32,
  firstRow: i32,
  queryCount: i32,
  step: i32,
  scratch: usize,
): f64 {
  const distanceSums = asArrayView<f64>(scratch);
  const exactSums = asArrayView<f64>(distanceSums.getAddress(GROUP_SIZE * k));
  const panel = exactSums.getAddress(k);
  memory.fill(scratch, 0, panel + 2 * getPanelBytes(points) - scratch);
  for (let lane = 0; lane < queryCount; lane++) {
    writePanelLane(points, points.getRowAddress(firstRow + lane * step), panel + getPanelBytes(points), panel, lane);
  }
  for (let cluster = 0; cluster < k; cluster++) {
    const sums = asArrayView<f64>(distanceSums.getAddress(GROUP_SIZE * cluster));
    const end = starts[cluster + 1];
    for (let start = starts[cluster]; start < end; start += BLOCK_ROWS) {
      listAllRows(getListedRows(), min(BLOCK_ROWS, end - start));
      addDistances(points, panel, start, min(BLOCK_ROWS, end - start), sums);
    }
    for (let row = starts[cluster]; row < end; row++) {
      if (points.halfNorms[row] < points.clipHalfNorm) continue;
      for (let lane = 0; lane < queryCount; lane++) {
        sums[lane] +=
          points.scale *
          sqrt(points.computeSquaredDistance(points.getRowAddress(row), points.getRowAddress(firstRow + lane * step)));
      }
    }
  }
  let total: f64 = 0;
  for (let lane = 0, row = firstRow; lane < queryCount; lane++, row += step) {
    const minMean =
      points.halfNorms[row] < points.clipHalfNorm ? MIN_MEAN_TO_ERROR_RATIO * f64(points.errorBound) : Infinity;
    const estimate = computeSilhouetteFromSums(
      row,
      starts,
      k,
      asArrayView<f64>(distanceSums.getAddress(lane)),
      GROUP_SIZE,
      minMean,
    );
    total += isNaN(estimate) ? computeExactSilhouette(points, starts, k, row, exactSums) : estimate;
  }
  return total;
}
