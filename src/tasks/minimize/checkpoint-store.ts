/** Stores the lines of a checkpoint. `checkpointFile(path)` creates one in Node. */
export interface CheckpointStore {
  /** Shown in error messages. */
  readonly name?: string;
  read(): Iterable<string> | AsyncIterable<string>;
  /** Persists one line before it returns. */
  append(line: string): void;
  /** Persists several lines, where that is faster than calling `append` for each. */
  appendAll?(lines: readonly string[]): void;
  close?(): void;
}
