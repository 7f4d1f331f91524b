const EXACT_POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** The shortest decimal that rounds to the single-precision number `single`: 5.1, not 5.0999999. */
export function toShortestDecimal(single: number): number {
  const magnitude = Math.floor(Math.log10(Math.abs(single)));
  for (let digits = 6; digits <= 9 && Number.isFinite(magnitude); digits++) {
    const scale = EXACT_POWERS_OF_TEN[digits - 1 - magnitude];
    const decimal = scale ? Math.round(single * scale) / scale : Number(single.toPrecision(digits));
    if (Math.fround(decimal) === single) return decimal;
  }
  return single;
}
