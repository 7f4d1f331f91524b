// The steps of `readColumns` are exported only to prevent inlining, so that V8 optimizes each separately, and sooner.
export {
  encodeTexts,
  gatherCells,
  listRegularRows,
  parseRemainingCells,
  parseShortNumbers,
  readColumns,
} from './tables/columns';
export { copyCells, copyCsv } from './tables/copy';
export { flagDuplicateHashes, hashCategoryKeys } from './tables/near-duplicates';
export { countCodes, filterNanRows, lookUpCodes, sumNumbers } from './tables/passes';
export { splitRows } from './tables/split';
export { rehashStringTable } from './tables/string-table';
