// Summary statistics that stay accurate near 1e308, near 1e-308 and at a large offset from 0.

/** The median, by quickselect. Reorders `values`, which must contain no NaN. */
export function selectMedian(values: Float64Array): number {
  const middle = values.length >> 1;
  let [low, high] = [0, values.length - 1];
  for (let iteration = 0; low < high; iteration++) {
    // Sorting after 64 iterations avoids the quadratic worst case.
    if (iteration === 64) {
      values.subarray(low, high + 1).sort();
      break;
    }
    const pivot = values[middle];
    let [left, right] = [low, high];
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const value = values[left];
      values[left++] = values[right];
      values[right--] = value;
    }
    if (right < middle) low = left;
    if (left > middle) high = right;
  }
  if (values.length % 2 === 1) return values[middle];
  let lowerMedian = values[0];
  for (let index = 1; index < middle; index++) if (values[index] > lowerMedian) lowerMedian = values[index];
  return lowerMedian === values[middle] ? lowerMedian : lowerMedian / 2 + values[middle] / 2;
}

/** The minimum and maximum, ignoring NaN. */
export function getMinMax(values: ArrayLike<number>): [min: number, max: number] {
  let [min, max] = [Infinity, -Infinity];
  for (let index = 0; index < values.length; index++) {
    if (values[index] < min) min = values[index];
    if (values[index] > max) max = values[index];
  }
  return [min, max];
}

/** The mean and population standard deviation. Values are rescaled to [-1, 1] to avoid overflow and underflow. */
export function computeMeanAndStd(values: ArrayLike<number>): { mean: number; std: number } {
  const [min, max] = getMinMax(values);
  const [midrange, halfRange] = [min / 2 + max / 2, max / 2 - min / 2];
  if (values.length === 0) return { mean: 0, std: 0 };
  if (!Number.isFinite(midrange)) return { mean: midrange, std: Number.NaN };
  if (halfRange === 0) return { mean: values[0], std: 0 };
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += (values[index] - midrange) / halfRange;
  const offset = sum / values.length;
  let sumOfSquares = 0;
  for (let index = 0; index < values.length; index++) {
    const deviation = (values[index] - midrange) / halfRange - offset;
    sumOfSquares += deviation * deviation;
  }
  return { mean: midrange + offset * halfRange, std: Math.sqrt(sumOfSquares / values.length) * halfRange };
}
