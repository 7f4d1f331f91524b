// A (violation, cost) score as one number, for ask-and-tell optimisers that compare costs only.
import { clamp } from '../core/arrays.ts';

/** Powers of 2, so that scaling is exact. Infeasible costs lie between 1.7e100 and 1.4e300. */
const PENALTY_SCALE = 2 ** 665;
const MAX_VIOLATION = 2 ** 332;
const COST_BITS = 20;

const scratchView = new DataView(new ArrayBuffer(8));

/** An unsigned integer of COST_BITS bits that is monotonic in `cost`: its float32 sign, exponent and leading bits. */
function getCostKey(cost: number): number {
  scratchView.setFloat32(0, cost + 0);
  const word = scratchView.getInt32(0);
  return (word < 0 ? ~word : word ^ 0x80000000) >>> (32 - COST_BITS);
}

/**
 * Orders points as the runner does: feasible ones by cost, then infeasible ones by violation (to 32 bits), and equal
 * violations by cost (to 12 bits). It depends on no other point, so values from different generations are comparable.
 */
export function getPenalizedCost(cost: number, violation: number): number {
  if (violation <= 0) return cost;
  if (violation === Infinity) return Infinity;
  const costKey = getCostKey(cost);
  scratchView.setFloat64(0, PENALTY_SCALE * clamp(violation, 1 / MAX_VIOLATION, MAX_VIOLATION));
  scratchView.setInt32(4, (scratchView.getInt32(4) & (-1 << COST_BITS)) | costKey);
  return scratchView.getFloat64(0);
}
