import operatorsBinary, { type Kernels } from '#wasm/operators';
import type { Block } from '../../wasm/workspace.ts';
import type { Population } from '../population.ts';
import type { RealSpace } from '../spaces/real.ts';

/** Moves one coordinate of each member of a batch: the mutation of sa, maga and hbmo. */
export class CoordinateMoves {
  private readonly space: RealSpace;
  /** The coordinates that aren't fixed, or the first if all are. */
  readonly freeCoordinates: readonly number[];
  private readonly kernels: Kernels;
  private readonly coordinates: Block<Int32Array>;
  private readonly steps: Block<Float64Array>;

  constructor(space: RealSpace, capacity: number) {
    this.space = space;
    const { workspace, lower, upper } = space;
    const freeCoordinates = [...lower.values.keys()].filter(
      (coordinate) => lower.values[coordinate] < upper.values[coordinate],
    );
    this.freeCoordinates = freeCoordinates.length > 0 ? freeCoordinates : [0];
    this.kernels = workspace.load(operatorsBinary);
    this.coordinates = workspace.int32(capacity);
    this.steps = workspace.float64(capacity);
  }

  /** `freeIndex` indexes `freeCoordinates`, and `step` is a fraction of that coordinate's range. */
  setMove(member: number, freeIndex: number, step: number): void {
    this.coordinates.values[member] = this.freeCoordinates[freeIndex];
    this.steps.values[member] = step;
  }

  /** Copies each member to its trial row, and applies the move from `setMove`. */
  apply({ rows, size, rowBytes }: Population, members: Population): void {
    const { lower, upper } = this.space;
    this.kernels.moveCoordinates(
      rows,
      members.rows,
      size,
      rowBytes,
      lower.pointer,
      upper.pointer,
      this.coordinates.pointer,
      this.steps.pointer,
    );
  }
}
