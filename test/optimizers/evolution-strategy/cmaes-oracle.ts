// One generation of CMA-ES with diagonal decoding (dd-CMA), in scalar code with an explicit covariance matrix.
// assembly/optimizers/evolution-strategy/learning-rates.ts gives the source of equation numbers. "Departure" marks each
// difference of the kernels from Akimoto's reference program. The limits on sigma D and the handling of bounds are not
// modeled, so samples must be far from the bounds.
import { CholeskyDecomposition, EigenvalueDecomposition, Matrix, solve } from 'ml-matrix';
import { range, sum } from '../observe-search.ts';

const squaredNorm = (vector) => sum(vector.map((value) => value * value));
const solveVector = (matrix, vector) => solve(matrix, Matrix.columnVector(vector)).to1DArray();
const outerSquare = (vector) => Matrix.columnVector(vector).mmul(Matrix.rowVector(vector));
const sumWeighted = (weights, vectors) => vectors[0].map((_, j) => sum(vectors.map((v, i) => weights[i] * v[j])));
/** Departure 1: sigma and D grow by a factor of at most e per generation. */
const cappedExp = (exponent) => Math.exp(Math.min(exponent, 1));

function computeStrategyParameters(n, lambda, active) {
  const rawWeights = range(lambda).map((i) => Math.log((lambda + 1) / 2) - Math.log(i + 1)); // Eq. 49
  const [positive, negative] = [rawWeights.filter((w) => w > 0), rawWeights.filter((w) => w < 0)];
  const [muEff, muEffMinus] = [positive, negative].map((weights) => sum(weights) ** 2 / squaredNorm(weights));
  const [cRates, dRates] = [(n * (n + 1)) / 2, n].map((degreesOfFreedom) => {
    const c1 = 1 / (2 * (degreesOfFreedom / n + 1) * (n + 1) ** 0.75 + muEff / 2);
    const cMu = Math.min(1 - c1, (muEff + 1 / muEff - 2 + (0.5 * lambda) / (lambda + 5)) * c1);
    return { c1, cMu, cc: Math.sqrt(muEff * c1) / 2 };
  });
  // Eqs. 50, 51 and 53. Departure 2: D uses these weights too, instead of weights from its own c1 / cMu.
  const alphaMinus = active ? Math.min(1 + cRates.c1 / cRates.cMu, 1 + (2 * muEffMinus) / (muEff + 2)) : 0;
  const weights = rawWeights.map((w) => (w > 0 ? w / sum(positive) : (-alphaMinus * w) / sum(negative)));
  const cSigma = (muEff + 2) / (n + muEff + 5); // Eq. 55
  const dSigma = 1 + cSigma + 2 * Math.max(0, Math.sqrt((muEff - 1) / (n + 1)) - 1);
  return { weights, muEff, cSigma, dSigma, cRates, dRates };
}

/** Samples are distributed as mean + sigma widths D N(0, C). `widths` is upper - lower for each coordinate. */
export function createOracleState({ mean, sigma, widths, lambda, diagonal, active }) {
  const n = mean.length;
  const zeroPath = { vector: mean.map(() => 0), variance: 0 };
  return {
    parameters: { ...computeStrategyParameters(n, lambda, active), widths, diagonal: diagonal || n === 1 },
    mean,
    sigma,
    D: mean.map(() => 1),
    C: Matrix.eye(n),
    pSigma: zeroPath,
    pC: zeroPath,
    pD: zeroPath,
    deltaC: Matrix.zeros(n, n),
    pendingCount: 0,
    axes: { major: range(n).map((j) => 1 / (j + 1)), minor: range(n).map((j) => 1 / (n - j)), ratio: 1 },
  };
}

/** Eq. 45, with the variance that the path has under random selection. */
function cumulatePath({ vector, variance }, rate, hSigma, muEff, step) {
  const addedVariance = hSigma * rate * (2 - rate);
  return {
    vector: sumWeighted([1 - rate, Math.sqrt(addedVariance * muEff)], [vector, step]),
    variance: (1 - rate) ** 2 * variance + addedVariance,
  };
}

/**
 * Departure 3: the axis ratio of C is estimated by one step of perturbed power iteration, not by eigendecomposition.
 */
function estimateAxes(C, axes, noise) {
  const perturb = (axis) => sumWeighted([1, 0.1 / Math.sqrt(C.rows)], [axis, noise]);
  const major = C.mmul(Matrix.columnVector(perturb(axes.major))).to1DArray();
  const minor = solveVector(C, perturb(axes.minor));
  const [majorNorm, minorNorm] = [major, minor].map((axis) => Math.hypot(...axis));
  return {
    major: major.map((value) => value / majorNorm),
    minor: minor.map((value) => value / minorNorm),
    ratio: Math.sqrt(majorNorm * minorNorm),
  };
}

/** Adds `deltaC` to C, and moves the resulting standard deviations into D. */
function applyCovarianceUpdate(state, noise) {
  const { C, D, deltaC } = state;
  const getMinEigenvalue = (matrix) =>
    Math.min(...new EigenvalueDecomposition(matrix, { assumeSymmetric: true }).realEigenvalues);
  // No variance may fall by more than 75%. Departure 4: the multiplier is found by backtracking, not in closed form.
  let multiplier = 1;
  while (getMinEigenvalue(Matrix.mul(C, 0.75).add(Matrix.mul(deltaC, multiplier))) <= 0) multiplier *= 0.8;
  const covariance = Matrix.mul(deltaC, multiplier).add(C);
  const deviations = covariance.diag().map(Math.sqrt);
  const correlation = Matrix.div(covariance, outerSquare(deviations));
  return {
    ...state,
    C: correlation,
    D: D.map((value, j) => value * deviations[j]),
    deltaC: Matrix.zeros(C.rows, C.rows),
    pendingCount: 0,
    axes: estimateAxes(correlation, state.axes, noise),
    multiplier,
  };
}

/** Returns the state after one generation. `order` holds the indices of `samples`, best first. */
export function updateOracleState(state, samples, order) {
  const { mean, sigma, C, D } = state;
  const { weights, muEff, cSigma, dSigma, cRates, dRates, widths, diagonal } = state.parameters;
  const n = mean.length;
  const y = order.map((index) => samples[index].map((x, j) => (x - mean[j]) / (sigma * widths[j] * D[j])));
  const positiveWeights = weights.map((w) => Math.max(w, 0));
  const yW = sumWeighted(positiveWeights, y); // Eq. 41
  const meanStep = yW.map((value, j) => D[j] * value);

  // Departure 5: whitening uses the Cholesky factor of C, not its symmetric square root. This rotates pSigma's terms.
  const symmetricC = Matrix.add(C, C.transpose()).div(2);
  const whiten = (vector) => solveVector(new CholeskyDecomposition(symmetricC).lowerTriangularMatrix, vector);
  const pSigma = cumulatePath(state.pSigma, cSigma, 1, muEff, whiten(yW));
  const chiN = Math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
  const logSigmaChange = (cSigma / dSigma) * (Math.hypot(...pSigma.vector) / chiN - Math.sqrt(pSigma.variance));
  const hSigma = squaredNorm(pSigma.vector) / pSigma.variance < (2 + 4 / (n + 1)) * n ? 1 : 0;
  const rescaledWeights = weights.map((w, i) => (w >= 0 ? w : (w * n) / squaredNorm(whiten(y[i])))); // Eq. 46
  const removeScales = ({ vector }) => vector.map((value, j) => value / D[j]);

  // Departure 6: D is updated from the squares of y and of D^-1 pD, not of their whitened values. The expected value
  // that is subtracted uses the weights before Eq. 46, as it does for C.
  const pD = cumulatePath(state.pD, dRates.cc, hSigma, muEff, meanStep);
  const beta = 1 / Math.max(1, state.axes.ratio - 1);
  const nextD = removeScales(pD).map((pathValue, j) => {
    const rankMu = sum(y.map((sample, i) => rescaledWeights[i] * sample[j] ** 2 - weights[i]));
    return D[j] * cappedExp((beta / 2) * (dRates.c1 * (pathValue ** 2 - pD.variance) + dRates.cMu * rankMu));
  });
  const next = {
    ...state,
    mean: mean.map((value, j) => value + sigma * widths[j] * meanStep[j]),
    sigma: sigma * cappedExp(logSigmaChange),
    D: nextD,
    pSigma,
    pD,
    hSigma,
  };
  if (diagonal) return next;

  // Eq. 47, minus C, with the path's variance in place of 1 - delta(hSigma).
  const { c1, cMu, cc } = cRates;
  const pC = cumulatePath(state.pC, cc, hSigma, muEff, meanStep);
  const deltaC = Matrix.mul(C, -c1 * pC.variance - cMu * sum(weights)).add(outerSquare(removeScales(pC)).mul(c1));
  for (const [i, sample] of y.entries()) deltaC.add(outerSquare(sample).mul(cMu * rescaledWeights[i]));
  const pending = { ...next, pC, deltaC: deltaC.add(state.deltaC), pendingCount: state.pendingCount + 1 };
  // Departure 7: the reference program's interval is the much shorter max(1, floor(1 / (10 n (c1 + cMu)))).
  const interval = Math.round(Math.min((10 * n) / samples.length, n / 5, 0.18 / (c1 + cMu)) - 1e-12);
  return pending.pendingCount < interval ? pending : applyCovarianceUpdate(pending, whiten(y[order.indexOf(0)]));
}
