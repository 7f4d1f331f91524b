// The build bundles this file with @stdlib, which would otherwise install hundreds of small packages.
// Tail probabilities are computed directly, because 1 - cdf rounds a small p to zero.
import incompleteGamma from '@stdlib/math-base-special-gammainc';
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import studentCdf from '@stdlib/stats-base-dists-t-cdf';

/** P(Z > z). */
export function computeNormalTail(z: number): number {
  return normalCdf(-z, 0, 1);
}

/** P(T > t). */
export function computeStudentTail(t: number, degreesOfFreedom: number): number {
  return studentCdf(-t, degreesOfFreedom);
}

/** P(X > x). */
export function computeChiSquaredTail(x: number, degreesOfFreedom: number): number {
  return x <= 0 ? 1 : incompleteGamma(x / 2, degreesOfFreedom / 2, true, true);
}
