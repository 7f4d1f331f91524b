/// <reference lib="esnext.disposable" preserve="true" />
import type { Binary, Memory } from './binary.ts';
import { LinearMemory } from './linear-memory.ts';

const FIRST_SEGMENT_BYTES = 32 * 1024;

type NumberArray = Float64Array | Float32Array | Int32Array | Uint32Array | Int16Array | Uint16Array | Uint8Array;

interface ArrayType<View> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): View;
}

export function alignToVector(bytes: number): number {
  return Math.ceil(bytes / 16) * 16;
}

/** An array in a workspace. Read `values` again after any allocation: growing the memory detaches older views. */
export class Block<View extends NumberArray> {
  private readonly workspace: Workspace;
  private readonly type: ArrayType<View>;
  readonly pointer: number;
  readonly length: number;
  private view: View | undefined;

  constructor(workspace: Workspace, type: ArrayType<View>, pointer: number, length: number) {
    this.workspace = workspace;
    this.type = type;
    this.pointer = pointer;
    this.length = length;
  }

  get byteLength(): number {
    return this.length * this.type.BYTES_PER_ELEMENT;
  }

  get values(): View {
    if (this.view?.length !== this.length) this.view = new this.type(this.workspace.buffer, this.pointer, this.length);
    return this.view;
  }
}

interface Segment {
  readonly start: number;
  end: number;
}

/**
 * A stack-like arena in a WASM memory. Kernels never allocate. The only workspace of a memory is one segment,
 * which grows in place; where several use one memory, consecutive allocations need not be adjacent.
 */
export class Workspace {
  private readonly linearMemory: LinearMemory;
  readonly memory: Memory;
  /** In ascending order of address. */
  private readonly segments: Segment[];
  /** The segment that contains `top`. */
  private segment: Segment;
  private top: number;
  buffer!: ArrayBuffer;
  /** Views of the whole memory, replaced when it grows. */
  bytes!: Uint8Array;
  doubles!: Float64Array;
  /** Set by the pool (workspace-pool.ts), and called at the end of its `using` scope. */
  onDispose: (() => void) | undefined;

  constructor(linearMemory: LinearMemory = new LinearMemory()) {
    this.linearMemory = linearMemory;
    this.memory = linearMemory.memory;
    this.top = linearMemory.end;
    linearMemory.reserveUntil(this.top + 1, this.top + FIRST_SEGMENT_BYTES);
    this.segment = { start: this.top, end: linearMemory.end };
    this.segments = [this.segment];
    linearMemory.growthListeners.push(() => this.refreshViews());
    this.refreshViews();
  }

  [Symbol.dispose](): void {
    this.onDispose?.();
  }

  load<Kernels>(binary: Binary<Kernels>): Kernels {
    return this.linearMemory.load(binary);
  }

  /** Returns the address of zeroed bytes, aligned and padded to a multiple of 16. */
  allocate(bytes: number): number {
    const pointer = this.reserve(bytes);
    // Shared memory is filled one element at a time, so wide elements are faster.
    this.doubles.fill(0, pointer / 8, this.top / 8);
    return pointer;
  }

  /** As `allocate`, but uninitialised. */
  reserve(bytes: number): number {
    const pointer = this.getScratch(bytes);
    this.top += alignToVector(bytes);
    return pointer;
  }

  /** Uninitialised bytes, valid only until the next `getScratch` or allocation. */
  getScratch(bytes: number): number {
    if (this.top + bytes > this.segment.end) this.ensureCapacity(alignToVector(bytes));
    return this.top;
  }

  allocateBlock<View extends NumberArray>(
    type: ArrayType<View>,
    lengthOrValues: number | ArrayLike<number>,
  ): Block<View> {
    const length = typeof lengthOrValues === 'number' ? lengthOrValues : lengthOrValues.length;
    const allocateBlock = new Block(this, type, this.allocate(length * type.BYTES_PER_ELEMENT), length);
    if (typeof lengthOrValues !== 'number') allocateBlock.values.set(lengthOrValues);
    return allocateBlock;
  }

  float64(lengthOrValues: number | ArrayLike<number>): Block<Float64Array> {
    return this.allocateBlock<Float64Array>(Float64Array, lengthOrValues);
  }

  float32(lengthOrValues: number | ArrayLike<number>): Block<Float32Array> {
    return this.allocateBlock<Float32Array>(Float32Array, lengthOrValues);
  }

  int32(lengthOrValues: number | ArrayLike<number>): Block<Int32Array> {
    return this.allocateBlock<Int32Array>(Int32Array, lengthOrValues);
  }

  /** `release(mark())` frees everything allocated between the two calls. */
  mark(): number {
    return this.top;
  }

  release(mark: number = this.segments[0].start): void {
    this.top = mark;
    if (mark < this.segment.start) this.segment = this.segments.findLast(({ start }) => start <= mark) as Segment;
  }

  /** Runs synchronous work and frees what it allocated. */
  runScoped<Result>(work: () => Result): Result {
    const mark = this.top;
    try {
      return work();
    } finally {
      this.release(mark);
    }
  }

  /** Moves `top` to a segment with `bytes` free, extending or adding one if there is none. */
  private ensureCapacity(bytes: number): void {
    const { segments, linearMemory } = this;
    const getFreeStart = ({ start }: Segment): number => Math.max(start, this.top);
    let segment = segments.find((each) => getFreeStart(each) + bytes <= each.end);
    if (!segment) {
      const last = segments[segments.length - 1];
      segment = last.end === linearMemory.end ? last : { start: linearMemory.end, end: linearMemory.end };
      linearMemory.reserveUntil(getFreeStart(segment) + bytes, segment.start + 2 * (last.end - last.start));
      segment.end = linearMemory.end;
      if (segment !== last) segments.push(segment);
    }
    this.top = getFreeStart(segment);
    this.segment = segment;
  }

  private refreshViews(): void {
    this.buffer = this.memory.buffer as ArrayBuffer;
    this.bytes = new Uint8Array(this.buffer);
    this.doubles = new Float64Array(this.buffer);
  }
}
