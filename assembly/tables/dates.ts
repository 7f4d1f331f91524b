// Parses ISO 8601 dates: 2024-01-31, optionally with 10:30, then :00, then .250, and a zone such as Z or +02:00.
import { loadByte, MINUS, SPACE, ZERO } from './bytes';

const COLON: u32 = 58;
const PLUS: u32 = 43;
const POINT: u32 = 46;
const LETTER_T: u32 = 84;
const LETTER_Z: u32 = 90;
const DAYS_BEFORE_MONTH = memory.data<u16>([0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365]);

/** The value of two digits, or 10,000 for other bytes, which is out of range for every field. */
function parseTwoDigits(address: usize): u32 {
  const tens = loadByte(address) - ZERO;
  const ones = loadByte(address + 1) - ZERO;
  return max(tens, ones) < 10 ? 10 * tens + ones : 10_000;
}

/** The count of days in the year before `month` (1 to 13). */
function countDaysBefore(month: u32, isLeap: bool): u32 {
  return u32(load<u16>(usize(2 * month - 2), DAYS_BEFORE_MONTH)) + u32(isLeap && month > 2);
}

/** The UTC offset in minutes for an empty text, Z, +02, +0200 or +02:00. Otherwise NaN. */
function parseZone(address: usize, end: usize): f64 {
  const length = end - address;
  if (length == 0 || (length == 1 && loadByte(address) == LETTER_Z)) return 0;
  const isValidLength = length == 3 || length == 5 || (length == 6 && loadByte(address + 3) == COLON);
  if (!isValidLength || (loadByte(address) != PLUS && loadByte(address) != MINUS)) return NaN;
  const minutes: u32 = 60 * parseTwoDigits(address + 1) + (length == 3 ? 0 : parseTwoDigits(end - 2));
  if (minutes > 24 * 60) return NaN;
  return loadByte(address) == MINUS ? -f64(minutes) : f64(minutes);
}

/** Milliseconds since midnight in UTC, or NaN. */
function parseTime(start: usize, end: usize): f64 {
  const hour = parseTwoDigits(start);
  const minute = parseTwoDigits(start + 3);
  if (end - start < 5 || loadByte(start + 2) != COLON || hour > 23 || minute > 59) return NaN;
  let address = start + 5;
  let digits: f64 = 0;
  let divisor: f64 = 1;
  if (address < end && loadByte(address) == COLON) {
    digits = f64(parseTwoDigits(address + 1));
    if (digits > 59) return NaN;
    address += 3;
    if (loadByte(address) == POINT && loadByte(address + 1) - ZERO < 10) {
      for (address++; loadByte(address) - ZERO < 10 && divisor < 1e9; address++, divisor *= 10)
        digits = 10 * digits + f64(loadByte(address) - ZERO);
    }
  }
  return 60_000 * (f64(60 * hour + minute) - parseZone(address, end)) + floor(1000 * (digits / divisor) + 0.5);
}

/** Milliseconds since 1970 in UTC, or NaN for any other text. */
export function parseIsoDate(start: usize, end: usize): f64 {
  if (end - start < 10) return NaN;
  const year: u32 = 100 * parseTwoDigits(start) + parseTwoDigits(start + 2);
  const month = parseTwoDigits(start + 5);
  if (year - 1000 >= 2000 || month - 1 >= 12 || loadByte(start + 4) != MINUS || loadByte(start + 7) != MINUS)
    return NaN;
  const isLeap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  const day = parseTwoDigits(start + 8) - 1;
  if (day >= countDaysBefore(month + 1, isLeap) - countDaysBefore(month, isLeap)) return NaN;
  const years = year - 1;
  const days =
    i32(365 * years + years / 4 - years / 100 + years / 400 + countDaysBefore(month, isLeap) + day) - 719_162;
  if (end - start == 10) return 86_400_000 * f64(days);
  const hasTime = loadByte(start + 10) == LETTER_T || loadByte(start + 10) == SPACE;
  return hasTime ? 86_400_000 * f64(days) + parseTime(start + 11, end) : NaN;
}
