// The strategy parameters of dd-CMA (Akimoto and Hansen, 2020), which depend only on n and lambda. Equation numbers in
// this directory are those of Hansen's "The CMA Evolution Strategy: A Tutorial", as cited by cmaes/_cma.py in
// CyberAgentAILab/cmaes. Unnumbered formulas follow Akimoto's reference program, class DdCma.
import { splat } from '../../wasm/vector/f64x2';
import { Lanes } from '../../wasm/vector/math';
import { getEntry, setEntry } from '../linear-algebra/products';

/** The learning rates of the correlation matrix C, or of the diagonal matrix D. */
@unmanaged
export class CovarianceRates {
  /** Learning rate of the rank-one update. */
  c1: f64;
  /** Learning rate of the rank-mu update. */
  cMu: f64;
  /** Cumulation rate of the evolution path. */
  cc: f64;

  initialize(degreesOfFreedom: f64, dimensions: f64, lambda: f64, muEff: f64): void {
    const dimensionFactor = sqrt((dimensions + 1) * sqrt(dimensions + 1));
    this.c1 = 1 / (2 * (degreesOfFreedom / dimensions + 1) * dimensionFactor + muEff / 2);
    this.cMu = min(1 - this.c1, this.c1 * (muEff + 1 / muEff - 2 + lambda / (2 * lambda + 10)));
    this.cc = sqrt(muEff * this.c1) / 2;
  }
}

@unmanaged
export class LearningRates {
  /** OUT f64[lambda], by rank. Positive weights sum to 1; the rest are negative if the update is active, or else 0. */
  weights: usize;
  weightSum: f64;
  /** The variance effective selection mass of the positive weights. */
  muEff: f64;
  /** Cumulation rate and damping of step-size control. */
  cSigma: f64;
  dSigma: f64;
  /** OUT: for C. */
  matrix: CovarianceRates;
  /** OUT: for D. */
  diagonal: CovarianceRates;

  initialize(dimensions: f64, lambda: i32, isActive: bool): void {
    let positiveSum: f64 = 0;
    let positiveSquareSum: f64 = 0;
    let negativeSum: f64 = 0;
    let negativeSquareSum: f64 = 0;
    for (let rank = 0; rank < lambda; rank++) {
      // Eq. 49.
      const weight = f64x2.extract_lane(Lanes.logPositive(splat(f64(lambda + 1) / f64(2 * rank + 2))), 0);
      setEntry(this.weights, rank, weight);
      if (weight > 0) {
        positiveSum += weight;
        positiveSquareSum += weight * weight;
      } else {
        negativeSum -= weight;
        negativeSquareSum += weight * weight;
      }
    }
    const muEff = (positiveSum * positiveSum) / positiveSquareSum;
    const muEffMinus = (negativeSum * negativeSum) / negativeSquareSum;
    this.matrix.initialize((dimensions * (dimensions + 1)) / 2, dimensions, lambda, muEff);
    this.diagonal.initialize(dimensions, dimensions, lambda, muEff);
    // The minimum of Eqs. 50 and 51. Correlations.applyUpdate ensures positive definiteness instead of Eq. 52.
    const alphaMinus = isActive ? 1 + min(this.matrix.c1 / this.matrix.cMu, (2 * muEffMinus) / (muEff + 2)) : 0;
    for (let rank = 0; rank < lambda; rank++) {
      const weight = getEntry(this.weights, rank);
      // Eq. 53.
      setEntry(this.weights, rank, weight > 0 ? weight / positiveSum : (weight * alphaMinus) / negativeSum);
    }
    this.weightSum = 1 - alphaMinus;
    this.muEff = muEff;
    // Eq. 55.
    this.cSigma = (muEff + 2) / (dimensions + muEff + 5);
    this.dSigma = 1 + this.cSigma + 2 * max(0, sqrt((muEff - 1) / (dimensions + 1)) - 1);
  }
}
