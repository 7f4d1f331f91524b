import type { ColumnKind } from '../column-kind.ts';
import type { Grid } from '../grid.ts';
import type { DateFieldOrder } from '../parsers/date-pattern.ts';
import type { DateOrder, DecimalMark } from '../read-settings.ts';
import type { Dialect } from './splitter.ts';

/** Delimited text as UTF-8 blocks of complete records, starting at the file's first row. */
export interface StoredText {
  readonly dialect: Dialect;
  readonly blocks: readonly Uint8Array[];
}

/** A column's properties in the format's schema, besides its kind. */
export interface ColumnSchema {
  /** Every non-empty cell is a value, and is compared exactly. */
  readonly isString?: boolean;
  /** The numbers are stored in single precision. */
  readonly isSingle?: boolean;
  /** The order of day and month in the declared date pattern. */
  readonly dateOrder?: DateOrder;
  /** As in `Column`. */
  readonly dateFieldOrder?: DateFieldOrder;
  /** The cells that don't match the declared date pattern. */
  readonly invalidDates?: ReadonlySet<string>;
  /** Why the cells can't be decoded. It follows "The column NAME ". */
  readonly error?: string;
}

/** The result of a format's reader, before kind inference. */
export interface RawTable {
  readonly grid: Grid;
  /** The header's cells, if there is a header. */
  readonly headings?: readonly string[];
  /** Whether the format has no schema, so that it may contain empty rows, units, totals and footnotes. */
  readonly isFreeForm: boolean;
  /** For a free-form format, the count of file rows before the first data row. */
  readonly leadingRowCount?: number;
  /** The units in a workbook's number formats, by column. */
  readonly units?: readonly (string | undefined)[];
  /** Kinds that the file declares. */
  readonly kinds?: readonly (ColumnKind | undefined)[];
  /** Categories that the file declares, by column. They are distinct, and none is missing, not even NA. */
  readonly declaredCategories?: readonly (readonly string[] | undefined)[];
  readonly schemas?: readonly (ColumnSchema | undefined)[];
  /** Set for an array of objects, whose rows may have different conventions. */
  readonly isObjectArray?: boolean;
  /** The default mark for a number such as 1.234. Absent if the file implies none. */
  readonly decimal?: DecimalMark;
  /** Set if `decimal` was detected in the file's numbers, as opposed to implied by its format. */
  readonly isDecimalDetected?: boolean;
  /** By row index, the cell counts of rows with too few or too many cells. At most the first 1,000 are listed. */
  readonly raggedRows?: ReadonlyMap<number, number>;
  readonly text?: StoredText;
}
