import { getDisplayWidth, isPrintableAscii, toSingleLine } from '../text.ts';

export const FONT_SIZE = 12;
const MAX_LABEL_LENGTH = 28;

/** An overestimate in pixels, since font metrics are unavailable outside a browser. */
function estimateTextWidth(text: string): number {
  const wideCharacterCount = text.match(/[A-Zmw%@]/g)?.length ?? 0;
  return Math.ceil(FONT_SIZE * (0.6 * getDisplayWidth(text) + 0.17 * wideCharacterCount));
}

export function getMaxTextWidth(texts: readonly string[]): number {
  return texts.reduce((width, text) => Math.max(width, estimateTextWidth(text)), 0);
}

/** Replaces the middle of `text` with an ellipsis, since related names usually differ at the start or end. */
export function truncateLabel(text: string, maxLength = MAX_LABEL_LENGTH): string {
  if (text.length <= maxLength && isPrintableAscii(text)) return text;
  // XML allows neither lone surrogates nor the last two code points of a plane.
  const codePoints = [...toSingleLine(text).replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')];
  if (codePoints.length > maxLength) codePoints.splice(maxLength >> 1, codePoints.length - maxLength + 1, '…');
  return codePoints.join('');
}

/** As `truncateLabel`, but names whose labels would collide are truncated in their common prefix instead. */
export function truncateLabels(names: readonly string[]): string[] {
  const labels = names.map((name) => truncateLabel(name));
  return labels.map((label, index) => {
    const name = names[index];
    const collisions =
      label === name ? [] : names.filter((other, otherIndex) => labels[otherIndex] === label && other !== name);
    if (collisions.length === 0) return label;
    let prefixLength = 0;
    while (prefixLength < name.length && collisions.every((other) => other[prefixLength] === name[prefixLength]))
      prefixLength++;
    return truncateLabel(`…${name.slice(Math.max(0, prefixLength - MAX_LABEL_LENGTH / 4))}`);
  });
}
