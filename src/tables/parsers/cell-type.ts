import { normalizeText } from '../names.ts';
import { parseTimestamp } from './dates.ts';
import { DIGIT, parseAmount, parseNumberLiteral } from './numbers.ts';
import { isMissingNumeric } from './tokens.ts';

export type CellType = 'missing' | 'number' | 'date' | 'string';

/** Classifies one cell for layout detection. */
export function classifyCell(cell: string | undefined = ''): CellType {
  if (!Number.isNaN(parseNumberLiteral(cell, 'point'))) return 'number';
  const text = normalizeText(cell);
  if (isMissingNumeric(text)) return 'missing';
  if (!DIGIT.test(text)) return 'string';
  if (parseAmount(text)) return 'number';
  return parseTimestamp(text) ? 'date' : 'string';
}

export function isBlank(cell: string | undefined): boolean {
  return cell === undefined || cell.trim() === '';
}
