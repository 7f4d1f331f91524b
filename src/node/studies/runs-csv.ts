// runs.csv: one row per run, for spreadsheets and other tools. It is derived from records.jsonl and never read back.
import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import type { RunRecord } from '../../studies/record.ts';
import { formatCsvCell } from '../../tables/write-csv.ts';
import { writeFileAtomically } from '../files.ts';

const HEADER = 'algorithm,problem,dimensions,instance,run,seed,cost,error,evaluations,seconds,stopReason\n';
const CHUNK_BYTES = 1 << 16;

function formatRow(record: RunRecord): string {
  const { algorithm, problem, dimensions, instance, run, seed, cost, error = '', evaluations, seconds } = record;
  const labels = `${formatCsvCell(algorithm)},${formatCsvCell(problem)}`;
  return `${labels},${dimensions},${instance},${run},${seed},${formatCsvCell(cost)},${error},${evaluations},${seconds},${record.stopReason ?? ''}\n`;
}

/**
 * Appends rows as runs finish, and sorts them by position on close. Memory holds only row offsets and lengths.
 */
export class RunsCsv {
  private readonly file: string;
  private readonly descriptor: number;
  private readonly offsets: Float64Array;
  private readonly lengths: Uint16Array;
  private pending: string = HEADER;
  private bytes: number = HEADER.length;
  private lastPosition = -1;
  private isInOrder = true;

  constructor(file: string, runCount: number) {
    this.file = file;
    this.descriptor = openSync(file, 'w+');
    this.offsets = new Float64Array(runCount);
    this.lengths = new Uint16Array(runCount);
  }

  add(position: number, record: RunRecord): void {
    const row = formatRow(record);
    this.offsets[position] = this.bytes;
    this.lengths[position] = Buffer.byteLength(row);
    this.bytes += this.lengths[position];
    this.isInOrder &&= position > this.lastPosition;
    this.lastPosition = position;
    this.pending += row;
    if (this.pending.length >= CHUNK_BYTES) this.flush();
  }

  flush(): void {
    writeFileSync(this.descriptor, this.pending);
    this.pending = '';
  }

  async close(): Promise<void> {
    this.flush();
    if (this.isInOrder) return closeSync(this.descriptor);
    await writeFileAtomically(this.file, this.readOrderedChunks());
  }

  /** Rows that are adjacent both in the file and by position are read in one call. */
  private *readOrderedChunks(): Generator<string> {
    let chunk = '';
    let [start, end] = [0, HEADER.length];
    const read = (): string => {
      const buffer = Buffer.allocUnsafe(end - start);
      return buffer.toString('utf8', 0, readSync(this.descriptor, buffer, 0, buffer.length, start));
    };
    try {
      for (const [position, length] of this.lengths.entries()) {
        if (length === 0) continue;
        if (this.offsets[position] !== end || end - start >= CHUNK_BYTES) {
          chunk += read();
          start = this.offsets[position];
        }
        end = this.offsets[position] + length;
        if (chunk.length < CHUNK_BYTES) continue;
        yield chunk;
        chunk = '';
      }
      yield chunk + read();
    } finally {
      closeSync(this.descriptor);
    }
  }
}
