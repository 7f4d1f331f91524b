// The recombination and mutation operators of the memetic search.
import type { Population } from '../../search/population.ts';
import type { Random } from '../../wasm/random.ts';
import type { Block } from '../../wasm/workspace.ts';
import type { CenterProblem } from './center-problem.ts';
import { Partition } from './partition.ts';

/** Merging improves quickly, but used alone it makes the population converge prematurely. */
const SPLICE_PROBABILITY = 0.8;
const LOCAL_RELOCATION_PROBABILITY = 0.5;
const MAX_TOURNAMENT_SIZE = 12;

interface Relocation {
  readonly center: number;
  readonly row: number;
}

export class VariationOperators {
  private readonly problem: CenterProblem;
  private readonly random: Random;
  private readonly rowCosts: Block<Float64Array>;
  private unionPartition: Partition | undefined;

  constructor(problem: CenterProblem, random: Random) {
    this.problem = problem;
    this.random = random;
    const { workspace, rowCount } = problem.partition.points;
    this.rowCosts = workspace.float64(rowCount);
  }

  recombine(child: Population, members: Population, first: number, second: number): void {
    if (this.random.uniform() < SPLICE_PROBABILITY) this.spliceParents(child, members, first, second);
    else this.mergeParents(child, members, first, second);
  }

  /** Takes the first parent's centers nearest to a random pivot, and the second's farthest. This preserves a region. */
  private spliceParents(child: Population, members: Population, first: number, second: number): void {
    const { space, partition } = this.problem;
    const { k, points } = partition;
    const getCenterAddress = (member: number, center: number): number =>
      members.getRowAddress(member) + 8 * points.columnCount * center;
    const pivot = getCenterAddress(first, this.random.drawIndex(k));
    const sortByPivotDistance = (member: number): number[] =>
      Array.from({ length: k }, (_, center) => getCenterAddress(member, center))
        .map((center) => ({ center, distance: points.kernels.computeSquaredDistance(points.pointer, center, pivot) }))
        .sort((a, b) => a.distance - b.distance)
        .map(({ center }) => center);
    const crossoverPoint = 1 + this.random.drawIndex(k - 1);
    const centers = [
      ...sortByPivotDistance(first).slice(0, crossoverPoint),
      ...sortByPivotDistance(second).slice(crossoverPoint),
    ];
    const bytes = 8 * points.columnCount;
    for (const [index, center] of centers.entries()) {
      space.workspace.bytes.copyWithin(child.rows + index * bytes, center, center + bytes);
    }
  }

  /** Clusters the rows around both parents' centers, then merges the cheapest pairs until k are left (after Fränti 2000). */
  private mergeParents(child: Population, members: Population, first: number, second: number): void {
    const { space, partition } = this.problem;
    this.unionPartition ??= new Partition(partition.points, 2 * partition.k);
    this.unionPartition.centers.values.set(space.coordinates(members, first));
    this.unionPartition.centers.values.set(space.coordinates(members, second), space.dimensions);
    this.unionPartition.assignRows();
    const merged = this.unionPartition.mergeClusters(partition.k);
    space.coordinates(child, 0).set(merged);
  }

  /** Relocations of a center to a row drawn with probability proportional to its cost (after Gribel and Vidal 2019). */
  drawRelocations(member: Population, count: number): Relocation[] {
    const { problem, random } = this;
    const { partition, objective } = problem;
    problem.loadCenters(member, 0);
    partition.assignRows();
    const total = partition.computeCost(objective, this.rowCosts);
    const costs = this.rowCosts.values;
    return Array.from({ length: count }, () => {
      let row = 0;
      for (let remaining = random.uniform() * total; row < costs.length - 1 && remaining >= costs[row]; row++)
        remaining -= costs[row];
      return { row, center: this.chooseCenter(row) };
    });
  }

  applyRelocation(member: Population, { row, center }: Relocation): void {
    const { rows, columnCount } = this.problem.partition.points;
    const target = rows.values.subarray(row * columnCount, (row + 1) * columnCount);
    this.problem.space.coordinates(member, 0).set(target, center * columnCount);
  }

  /** Tournament selection, by the minimum merge cost or by the distance to `row`. */
  private chooseCenter(row: number): number {
    const { random } = this;
    const { k, pointer, points, centers } = this.problem.partition;
    const bytes = 8 * points.columnCount;
    const isLocal = random.uniform() < LOCAL_RELOCATION_PROBABILITY;
    let [winner, minScore] = [0, Infinity];
    for (
      let remaining = 1 + random.drawIndex(isLocal ? k / 2 : Math.min(MAX_TOURNAMENT_SIZE, k / 2));
      remaining > 0;
      remaining--
    ) {
      const center = random.drawIndex(k);
      const score = isLocal
        ? points.kernels.computeSquaredDistance(
            points.pointer,
            points.rows.pointer + row * bytes,
            centers.pointer + center * bytes,
          )
        : points.kernels.computeMinMergeCost(pointer, center);
      if (score < minScore) [winner, minScore] = [center, score];
    }
    return winner;
  }
}
